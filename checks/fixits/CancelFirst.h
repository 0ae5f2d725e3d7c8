//===--- CancelFirst.h - Cancels a reader before Finish() -------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_CANCELFIRST_H
#define SPANNER_TIDY_CHECKS_FIXITS_CANCELFIRST_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Inserts the cancel statement of the reader's rule before each `break` out of
/// a read loop that precedes the reported call:
/// \code
///   while (reader->Read(&row))
///     if (IsLast(row)) {
///       context.TryCancel();
///       break;
///     }
/// \endcode
bool buildEdits(const FixContext &Context, const CancelFirstFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_CANCELFIRST_H
