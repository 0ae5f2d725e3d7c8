//===--- MoveContextBeforeReader.h - The order of members -------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_MOVECONTEXTBEFOREREADER_H
#define SPANNER_TIDY_CHECKS_FIXITS_MOVECONTEXTBEFOREREADER_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Moves the declaration of the reported member, and its initializers, before
/// those of its reader. For an aggregate, the fix is a suggestion.
bool buildEdits(const FixContext &Context,
                const MoveContextBeforeReaderFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_MOVECONTEXTBEFOREREADER_H
