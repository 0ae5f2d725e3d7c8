//===--- ShareConnection.h - One connection for the process -----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_SHARECONNECTION_H
#define SPANNER_TIDY_CHECKS_FIXITS_SHARECONNECTION_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Uses a connection that the code already has, or the project's connection
/// cache. Otherwise stores the connection in a static variable, if its
/// arguments never change:
/// \code
///   static absl::NoDestructor const connection(MakeConnection(Database()));
/// \endcode
bool buildEdits(const FixContext &Context, const ShareConnectionFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_SHARECONNECTION_H
