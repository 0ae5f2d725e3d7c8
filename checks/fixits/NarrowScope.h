//===--- NarrowScope.h - Braces that destroy a stream early -----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_NARROWSCOPE_H
#define SPANNER_TIDY_CHECKS_FIXITS_NARROWSCOPE_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Puts braces around the declaration of a row stream and its uses, so that it
/// is destroyed before a blocking call. No reference to a variable inside the
/// braces may outlive them.
bool buildEdits(const FixContext &Context, const NarrowScopeFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_NARROWSCOPE_H
