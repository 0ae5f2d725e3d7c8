//===--- MoveContextIntoLoop.h - A context for each call --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_MOVECONTEXTINTOLOOP_H
#define SPANNER_TIDY_CHECKS_FIXITS_MOVECONTEXTINTOLOOP_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Moves the declaration of the reported call's context, and the statements
/// that configure it, to the start of the loop that repeats the call. The fix
/// is a suggestion if those statements may then compute other values.
bool buildEdits(const FixContext &Context,
                const MoveContextIntoLoopFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_MOVECONTEXTINTOLOOP_H
