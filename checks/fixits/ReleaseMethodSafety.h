//===--- ReleaseMethodSafety.h - User code that a guard runs ----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_RELEASEMETHODSAFETY_H
#define SPANNER_TIDY_CHECKS_FIXITS_RELEASEMETHODSAFETY_H

#include "checks/fixits/ReleasePlan.h"

namespace spanner_tidy {

/// Returns true if the user code that \p Plan calls can run in a destructor at
/// any exit: it does not throw or lock, uses no variable that is already
/// destroyed, and changes nothing that \p Function returns to its caller.
bool canCallReleaseMethods(const FunctionBodyIndex &Function,
                           const ReleasePlan &Plan);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_RELEASEMETHODSAFETY_H
