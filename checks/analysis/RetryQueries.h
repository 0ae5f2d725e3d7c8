//===--- RetryQueries.h - Writes that are safe to repeat --------*- C++ -*-===//
//
// Recognizes the idioms by which a callback that may be retried protects a
// write that is not idempotent.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_RETRYQUERIES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_RETRYQUERIES_H

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/Program.h"

namespace spanner_tidy {

/// Returns true if the destination of \p Write is reset earlier in its function
/// whenever a reset is needed, as in `if (!ids.empty()) ids.clear();` or
/// `if (attempt > 1) ids.clear();`.
bool isResetOnRetry(BranchConditions &Conditions, ProgramPoint Write);

/// Returns true if \p Write modifies an element of a container, and an earlier
/// loop of its function assigns a constant to each element.
bool isResetByLoop(const Program &Prog, DependencyRecorder &Dependencies,
                   ProgramPoint Write);

/// Returns true if \p Write runs only when a counter of calls has one value, as
/// in `if (++attempt == 1) ...`.
bool runsInOneAttempt(const Program &Prog, ProgramPoint Write);

/// Returns true if only the first call of a lambda or a method reaches
/// \p Write, as in `if (first) { first = false; ... }`.
bool runsOnlyOnFirstCall(const Program &Prog, BranchConditions &Conditions,
                         ProgramPoint Write);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_RETRYQUERIES_H
