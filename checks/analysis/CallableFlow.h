//===--- CallableFlow.h - Data flow of callable values ----------*- C++ -*-===//
//
// A flow-insensitive analysis that follows a lambda or a function pointer from
// its creation to its invocations, through local variables, parameters, return
// values, captures, members and containers.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_CALLABLEFLOW_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_CALLABLEFLOW_H

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/UseIndex.h"
#include <vector>

namespace spanner_tidy {

/// Appends to \p Edges each way in which the callable that is created at
/// \p CreationPoint runs \p Callee. Unless \p FollowsStores is true, it omits
/// those that lead through a member or a container.
void addCallableEdges(const Program &Prog, UseIndex &Uses,
                      DependencyRecorder &Dependencies,
                      ProgramPoint CreationPoint, const LinkedFunction &Callee,
                      bool FollowsStores, std::vector<CallEdge> &Edges);

/// Returns the lambda that the InvokeInst at \p Point runs, if that is the only
/// callable which its function stores in the invoked local variable or
/// container. Otherwise returns null.
const LinkedFunction *findInvokedLambda(const Program &Prog, UseIndex &Uses,
                                        ProgramPoint Point);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_CALLABLEFLOW_H
