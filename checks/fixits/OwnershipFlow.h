//===--- OwnershipFlow.h - Where a variable owns its resource ---*- C++ -*-===//
//
// This is a forward data-flow analysis on Clang's control-flow graph. It
// ignores the values of conditions, and assumes that anything in a try block
// may throw, so its result holds on every path.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_OWNERSHIPFLOW_H
#define SPANNER_TIDY_CHECKS_FIXITS_OWNERSHIPFLOW_H

#include "checks/fixits/ReleasePlan.h"

namespace spanner_tidy {

/// Computes the states before each transition of \p Plan, and its final states.
/// \returns false if a transition is not in the function's control-flow graph.
bool computeOwnership(const FunctionBodyIndex &Function, ReleasePlan &Plan);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_OWNERSHIPFLOW_H
