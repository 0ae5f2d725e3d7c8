//===--- BorrowSession.h - Borrows a session from a pool --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_BORROWSESSION_H
#define SPANNER_TIDY_CHECKS_FIXITS_BORROWSESSION_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Replaces the calls that create and delete a session with a lease from the
/// pool that the `session_pool` key names:
/// \code
///   auto lease = shop::GetSessionPool().Borrow();
/// \endcode
bool buildEdits(const FixContext &Context, const BorrowSessionFix &Request);

/// Returns true if buildEdits would succeed. This makes no edit.
bool canBorrowSession(const FixContext &Context,
                      const BorrowSessionFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_BORROWSESSION_H
