//===--- MoveGuard.h - Moves a guard that comes too late --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_MOVEGUARD_H
#define SPANNER_TIDY_CHECKS_FIXITS_MOVEGUARD_H

#include "checks/fixits/ReleasePlan.h"

namespace spanner_tidy {

/// Returns true if the existing guard of \p Plan can be declared at the start
/// of the guarded region, which only adds releases to the exits before it.
bool canMoveGuard(const FunctionBodyIndex &Function, const ReleasePlan &Plan);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_MOVEGUARD_H
