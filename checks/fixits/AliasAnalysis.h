//===--- AliasAnalysis.h - Uses that retain a reference ---------*- C++ -*-===//
//
// These functions decide whether a use of an object leaves behind a pointer, a
// reference, a view or a closure through which the object can be reached later.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_ALIASANALYSIS_H
#define SPANNER_TIDY_CHECKS_FIXITS_ALIASANALYSIS_H

#include "checks/fixits/SyntaxIndex.h"

namespace spanner_tidy {

/// Returns true if \p Object gives no mutable access to what it designates or
/// points to.
bool isReadOnly(const clang::Expr &Object);

/// Returns true if \p Call has a mutable operand, other than \p Object, in
/// which it could store a reference to \p Object.
bool hasRetainingOperand(RuleMatcher &Rules, const CallParts &Call,
                         const clang::Expr &Object);

/// Returns true if this use of \p Object may create an alias through which it
/// can be read later. If \p ScopeStart is valid, a local variable that is
/// declared after it counts only if that variable is itself aliased.
bool mayBeAliased(SyntaxIndex &Index, const clang::Expr &Object,
                  clang::SourceLocation ScopeStart = {});

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_ALIASANALYSIS_H
