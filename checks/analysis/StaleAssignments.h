//===--- StaleAssignments.h - Values that survive a retry -------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_STALEASSIGNMENTS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_STALEASSIGNMENTS_H

#include "checks/analysis/Program.h"

namespace spanner_tidy {

/// \p Trace leads from a Commit callback to the first assignment of a variable
/// that outlives the attempt. If the data that an attempt reads decides whether
/// it assigns the variable, and it may commit in both cases, returns the block
/// of the deciding branch. Returns null otherwise.
const ir::BasicBlock *findBranchAroundAssignment(const Program &Prog,
                                                 const CallTrace *Trace);

/// Returns true if the ComputeInst at the end of \p Trace merges data that the
/// attempt reads into its destination, as `changed |= row_count != 0` does.
bool accumulatesResult(const CallTrace *Trace);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_STALEASSIGNMENTS_H
