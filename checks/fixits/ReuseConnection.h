//===--- ReuseConnection.h - Reuses an earlier connection -------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_REUSECONNECTION_H
#define SPANNER_TIDY_CHECKS_FIXITS_REUSECONNECTION_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Replaces the second of two creations that have equal arguments with the
/// variable that holds the first, which is declared if necessary.
bool buildEdits(const FixContext &Context, const ReuseConnectionFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_REUSECONNECTION_H
