//===--- ChangeOption.h - Changes the value of an option --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_CHANGEOPTION_H
#define SPANNER_TIDY_CHECKS_FIXITS_CHANGEOPTION_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Replaces the constant argument of the call that sets an option.
bool buildEdits(const FixContext &Context, const ChangeOptionFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_CHANGEOPTION_H
