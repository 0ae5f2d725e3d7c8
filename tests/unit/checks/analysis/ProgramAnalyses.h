//===--- ProgramAnalyses.h - Analyses for a test ----------------*- C++ -*-===//

#ifndef SPANNER_TIDY_TESTS_UNIT_CHECKS_ANALYSIS_PROGRAMANALYSES_H
#define SPANNER_TIDY_TESTS_UNIT_CHECKS_ANALYSIS_PROGRAMANALYSES_H

#include "checks/analysis/ExecutionFrequency.h"
#include "checks/analysis/SideEffects.h"

namespace spanner_tidy {

/// The analyses without symbolic state. Unlike AnalysisManager, it makes no
/// query of its own, so a test controls the order of queries.
struct ProgramAnalyses {
  explicit ProgramAnalyses(llvm::ArrayRef<const ir::Module *> Modules)
      : Prog(Modules) {}

  const Program Prog;
  DependencyRecorder Dependencies{Prog};
  const CallGraph Calls{Prog, Dependencies};
  BranchConditions Conditions{Prog, Dependencies};
  SideEffectAnalysis SideEffects{Prog, Conditions, Dependencies,
                                 /*IsWholeProgram=*/true};
  ExecutionFrequency Frequency{Prog, Calls, Conditions};
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_TESTS_UNIT_CHECKS_ANALYSIS_PROGRAMANALYSES_H
