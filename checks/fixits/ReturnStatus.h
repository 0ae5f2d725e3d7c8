//===--- ReturnStatus.h - Returns of a failed status ------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_RETURNSTATUS_H
#define SPANNER_TIDY_CHECKS_FIXITS_RETURNSTATUS_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Returns the status of the reported result or row if it has failed:
/// \code
///   auto result = client.ExecuteDml(txn, statement);
///   if (!result) return result.status();
/// \endcode
/// The return type of the function must be able to carry that status.
bool buildEdits(const FixContext &Context, const ReturnStatusFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_RETURNSTATUS_H
