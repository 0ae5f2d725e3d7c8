//===--- RemoveMove.h - A copy in place of a move ---------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_REMOVEMOVE_H
#define SPANNER_TIDY_CHECKS_FIXITS_REMOVEMOVE_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Replaces `std::move(x)` in a transaction callback with `x`, if the receiver
/// then copies it and only a retry of the transaction could observe the move.
bool buildEdits(const FixContext &Context, const RemoveMoveFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_REMOVEMOVE_H
