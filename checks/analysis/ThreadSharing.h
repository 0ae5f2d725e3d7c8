//===--- ThreadSharing.h - Clients that several threads use -----*- C++ -*-===//
//
// The symbolic executor knows that threads share an object if one function
// starts all of them. This query covers a function that starts one thread, and
// that a loop or an algorithm calls.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_THREADSHARING_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_THREADSHARING_H

#include "checks/analysis/ExecutionFrequency.h"
#include "checks/analysis/UseIndex.h"
#include <vector>

namespace spanner_tidy {

/// Returns the other name that \p Object has from its last assignment before
/// \p Use, or an absent path if the object is stored in its variable.
ir::AccessPath findAliasedObject(UseIndex &Uses, ProgramPoint Use,
                                 const ir::AccessPath &Object);

/// Returns each QueryInst that the thread of \p Start runs without a lock, on a
/// client object that all iterations of \p Repeats have in common. \p Repeats
/// is the loop or the algorithm that reaches \p Start.
std::vector<ProgramPoint> findQueriesOnSharedClients(const Program &Prog,
                                                     const CallGraph &Calls,
                                                     UseIndex &Uses,
                                                     const Repetition &Repeats,
                                                     const CallEdge &Start);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_THREADSHARING_H
