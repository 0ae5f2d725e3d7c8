//===--- ConnectionCache.h - Calls that miss a connection cache -*- C++ -*-===//
//
// A connection cache compares most options by value, policies and some
// credentials by address, and the remaining options not at all.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_CONNECTIONCACHE_H
#define SPANNER_TIDY_CHECKS_FRONTEND_CONNECTIONCACHE_H

#include "checks/frontend/RuleMatcher.h"
#include "clang/AST/Expr.h"

namespace spanner_tidy {

/// Returns true if the options in the last argument of \p Call make each call
/// miss the cache: one of them cannot be compared, or is an object that is
/// created for this call. \p Definition contains \p Call. The result is false
/// for options whose source is not visible.
bool alwaysMissesConnectionCache(const clang::Expr &Call,
                                 const clang::NamedDecl &Definition,
                                 RuleMatcher &Rules);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_CONNECTIONCACHE_H
