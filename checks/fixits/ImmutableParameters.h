//===--- ImmutableParameters.h - Immutable referents ------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_IMMUTABLEPARAMETERS_H
#define SPANNER_TIDY_CHECKS_FIXITS_IMMUTABLEPARAMETERS_H

#include "checks/fixits/SyntaxIndex.h"

namespace spanner_tidy {

/// Returns true if every caller binds the const reference \p Parameter to an
/// object that nothing can modify during the call. This can be proven only for
/// a function with internal linkage, whose callers are all visible.
bool isBoundToImmutables(SyntaxIndex &Index,
                         const clang::ParmVarDecl &Parameter);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_IMMUTABLEPARAMETERS_H
