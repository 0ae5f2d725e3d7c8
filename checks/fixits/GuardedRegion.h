//===--- GuardedRegion.h - Where an acquisition has succeeded ---*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_GUARDEDREGION_H
#define SPANNER_TIDY_CHECKS_FIXITS_GUARDEDREGION_H

#include "checks/fixits/ReleasePlan.h"

namespace spanner_tidy {

/// Returns true if \p Statement is an `if` without an `else` that jumps if the
/// variable \p Status holds a failure.
bool jumpsOnFailure(const FunctionBodyIndex &Function,
                    const clang::Stmt &Statement, const clang::VarDecl &Status);

/// Returns the variable that receives the result of \p Call, in a declaration
/// or in `status = Call`, or null.
const clang::VarDecl *getStatusVariable(const FunctionBodyIndex &Function,
                                        const clang::Expr &Call);

/// Finds the region in which an acquisition is known to have succeeded, and
/// stores it in \p Plan. \p Value is the acquisition, or the expression that
/// passes its result to the variable. \p Status is the variable that holds the
/// status of the acquisition, or null. If \p MayFail is false, the region
/// starts directly after \p Value.
/// \returns false if there is no such region.
bool findGuardedRegion(const FunctionBodyIndex &Function,
                       const clang::Expr &Value, const clang::VarDecl *Status,
                       bool MayFail, ReleasePlan &Plan);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_GUARDEDREGION_H
