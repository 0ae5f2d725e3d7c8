//===--- CopyClient.h - Calls a copy of a shared client ---------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_COPYCLIENT_H
#define SPANNER_TIDY_CHECKS_FIXITS_COPYCLIENT_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Makes a call on a temporary copy of a client that threads share:
/// \code
///   spanner::Client(client_).ExecuteQuery(statement);
/// \endcode
bool buildEdits(const FixContext &Context, const CopyClientFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_COPYCLIENT_H
