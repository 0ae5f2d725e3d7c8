//===--- AttemptCounters.h - Counters of attempts ---------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_ATTEMPTCOUNTERS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_ATTEMPTCOUNTERS_H

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/SideEffects.h"

namespace spanner_tidy {

/// Returns true if the AppendInst at the end of \p Trace adds 1 for each
/// attempt, or for each failure. \p Trace starts in a Commit callback.
bool countsAttempts(const Program &Prog, BranchConditions &Conditions,
                    SideEffectAnalysis &SideEffects, const CallTrace *Trace);

/// Returns true if the counter that the end of \p Trace modifies flows into a
/// statement or a mutation. \p Trace starts in a Commit callback.
bool flowsIntoRequest(const Program &Prog, DependencyRecorder &Dependencies,
                      const CallTrace *Trace);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_ATTEMPTCOUNTERS_H
