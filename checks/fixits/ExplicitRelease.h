//===--- ExplicitRelease.h - Releases without a scope guard -----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_EXPLICITRELEASE_H
#define SPANNER_TIDY_CHECKS_FIXITS_EXPLICITRELEASE_H

#include "checks/fixits/FixContext.h"
#include "checks/fixits/ReleasePlan.h"
#include <string>

namespace spanner_tidy {

/// Returns the statements of \p Plan, to run only if \p Condition and the
/// presence test of the plan are true. Either may be empty.
std::string spellRelease(const FixContext &Context, const ReleasePlan &Plan,
                         llvm::StringRef Condition = "");

/// Returns \p Plan as it applies immediately before \p Assignment. It needs no
/// presence test if that assigns through the variable, as `*rows = Scan()`
/// does.
ReleasePlan getPlanBefore(RuleMatcher &Rules, ReleasePlan Plan,
                          const OwnershipTransition &Assignment);

/// Inserts the release before each exit at which the resource leaks.
/// \returns false, without editing, if that is not possible for one of them.
bool releaseAtExits(const FixContext &Context, const ReleasePlan &Plan,
                    const AddGuardFix &Leak);

/// Returns true if each overwrite of \p Leak is an assignment of \p Plan.
bool coversOverwrites(const FunctionBodyIndex &Function,
                      const ReleasePlan &Plan, const AddGuardFix &Leak);

/// Returns true if \p Assignment is a statement of the form `variable =
/// value;`, which other statements can precede and follow.
bool isWholeStatement(const FunctionBodyIndex &Function,
                      const OwnershipTransition &Assignment);

/// Checks whether an exception in \p Assignment could reach a guard or a catch
/// clause that uses the old resource, which an edit has just released. If so,
/// adds an assumption, or fails the edit if the code expects that exception.
void checkReleaseBeforeAssignment(const FixContext &Context,
                                  const ReleasePlan &Plan,
                                  const OwnershipTransition &Assignment);

/// Inserts the release before each assignment at which the resource leaks.
/// \returns false, without editing, unless it is open on all paths to them.
bool releaseAtAssignments(const FixContext &Context, const ReleasePlan &Plan,
                          const AddGuardFix &Leak);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_EXPLICITRELEASE_H
