//===--- FailurePaths.h - Where control goes on failure ---------*- C++ -*-===//
//
// Queries on the control-flow graph around the test of a status. The models
// call them on paths on which a request has failed.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_FAILUREPATHS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_FAILUREPATHS_H

#include "checks/analysis/Program.h"

namespace spanner_tidy {

/// Returns true if the branch at the end of \p Test's block, which tests a row
/// that \p Advance has fetched, does nothing about a failure: it goes on to the
/// next row, or to the code after the last row, or returns a status at once.
bool skipsFailedRow(const Program &Prog, ProgramPoint Advance,
                    ProgramPoint Test);

/// Returns the outermost loop around \p Point that runs it again only after a
/// failure, or null.
const Loop *findRetryLoop(const Program &Prog, ProgramPoint Point);

/// Returns true if a path from the block \p Start of \p Function reaches the
/// header of \p RetryLoop without testing another status.
bool startsNextAttempt(const Program &Prog, const LinkedFunction &Function,
                       const Loop &RetryLoop, uint32_t Start);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_FAILUREPATHS_H
