//===--- RemoveOption.h - Removes an option assignment ----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_REMOVEOPTION_H
#define SPANNER_TIDY_CHECKS_FIXITS_REMOVEOPTION_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Removes the call that sets an option, either as a whole statement or from a
/// chain of setters, if its arguments have no side effects and no user code
/// reads the option.
bool buildEdits(const FixContext &Context, const RemoveOptionFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_REMOVEOPTION_H
