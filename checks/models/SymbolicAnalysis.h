//===--- SymbolicAnalysis.h - The engine run with the models ----*- C++ -*-===//
//
// This is the entry point of checks/models. It executes every relevant function
// symbolically, with the Spanner models, and returns what they observed.
//
// The relevant functions of one source file form a batch. They share their
// summaries with each other and with no other batch, so the result of a batch
// depends only on the digests of its functions. Batches are therefore cached
// separately, and run on several threads.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_SYMBOLICANALYSIS_H
#define SPANNER_TIDY_CHECKS_MODELS_SYMBOLICANALYSIS_H

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/ExecutionFrequency.h"
#include "checks/analysis/GlobalWrites.h"
#include "checks/analysis/ResultCache.h"
#include "checks/analysis/TestCode.h"
#include "checks/models/SymbolicResults.h"
#include <vector>

namespace spanner_tidy {

/// The analyses on which symbolic execution builds.
struct SymbolicInputs {
  const Program &Prog;
  const CallGraph &Calls;
  const ExecutionFrequency &Frequency;
  const TestCode &Tests;
  GlobalWrites &Writes;
  DependencyRecorder &Dependencies;
  bool IsWholeProgram;
};

/// Analyzes each relevant function as an entry function.
SymbolicResults runSymbolicAnalysis(const SymbolicInputs &Inputs,
                                    const AnalysisResources &Resources = {});

/// Analyzes every function as an entry function, and returns the instructions
/// that some feasible path reaches. Tests compare them with real executions.
std::vector<ProgramPoint> findReachedInstructions(const SymbolicInputs &Inputs);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_SYMBOLICANALYSIS_H
