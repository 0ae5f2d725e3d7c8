//===--- KeepStatusCode.h - The code of a failed request --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_KEEPSTATUSCODE_H
#define SPANNER_TIDY_CHECKS_FIXITS_KEEPSTATUSCODE_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Gives the reported status the code of the one that its `if` has tested:
/// \code
///   if (!row) return Status(row.status().code(), "cannot read the row");
/// \endcode
bool buildEdits(const FixContext &Context, const KeepStatusCodeFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_KEEPSTATUSCODE_H
