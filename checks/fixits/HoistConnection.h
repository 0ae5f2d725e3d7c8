//===--- HoistConnection.h - One connection for a loop ----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_HOISTCONNECTION_H
#define SPANNER_TIDY_CHECKS_FIXITS_HOISTCONNECTION_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Declares a variable for the connection before the outermost loop, if the
/// arguments do not change in that loop. The call moves there too if the loop
/// always starts with it, and otherwise runs in the first iteration that
/// reaches it. If neither is possible, the request is treated as a
/// ShareConnectionFix.
bool buildEdits(const FixContext &Context, const HoistConnectionFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_HOISTCONNECTION_H
