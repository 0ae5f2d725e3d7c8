//===--- ReleasePlanner.h - Plans the release of a resource -----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_RELEASEPLANNER_H
#define SPANNER_TIDY_CHECKS_FIXITS_RELEASEPLANNER_H

#include "checks/fixits/FixContext.h"
#include "checks/fixits/ReleasePlan.h"
#include <optional>

namespace spanner_tidy {

/// Returns a plan for the resource that is acquired at \p Position, if its
/// release can be spelled and is proven safe at every exit of its region. The
/// plan's cancel statement is valid only if \p NeedsCancel is true.
std::optional<ReleasePlan> planRelease(const FixContext &Context,
                                       const SourcePosition &Position,
                                       bool NeedsCancel = false);

/// Like planRelease, for the resource of the finding that has the request
/// \p Leak. The plan has the transitions of the resource's variable.
std::optional<ReleasePlan> planLeakRepair(const FixContext &Context,
                                          const AddGuardFix &Leak);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_RELEASEPLANNER_H
