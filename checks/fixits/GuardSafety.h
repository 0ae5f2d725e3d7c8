//===--- GuardSafety.h - A guard can run at every exit ----------*- C++ -*-===//
//
// The symbolic analysis proves that a guard releases its resource exactly once.
// This file proves that the release itself works wherever the guard runs: the
// objects that it uses are alive, not moved from and not null, and it cannot
// deadlock or throw.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_GUARDSAFETY_H
#define SPANNER_TIDY_CHECKS_FIXITS_GUARDSAFETY_H

#include "checks/fixits/ReleasePlan.h"

namespace spanner_tidy {

/// Returns true if the statements of \p Plan can run at every exit of its
/// guarded region.
bool isReleaseSafeAtExits(const FunctionBodyIndex &Function,
                          const ReleasePlan &Plan);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_GUARDSAFETY_H
