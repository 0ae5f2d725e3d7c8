//===--- SideEffects.h - Transitive side effects of calls -------*- C++ -*-===//
//
// Finds a chain of calls from an instruction to a side effect, such as a throw
// or a blocking call, regardless of the arguments. The analysis is
// demand-driven: it visits only the functions that a query needs, and stops at
// the first match.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_SIDEEFFECTS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_SIDEEFFECTS_H

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/UseIndex.h"
#include "llvm/ADT/DenseMap.h"
#include <utility>

namespace spanner_tidy {

enum class SideEffect : uint8_t {
  /// An exception propagates out of the code.
  Throw,
  /// The code blocks its thread.
  Block,
  /// The code sends a statement or a commit, other than on a rare condition.
  Query,
  /// The code sends a statement from inside a loop.
  QueryInLoop,
  /// The code runs until the process shuts down.
  RunUntilShutdown,
  /// The code stops an iterator, or calls an opaque function that may.
  StopIterator,
};

class SideEffectAnalysis {
public:
  SideEffectAnalysis(const Program &Prog, BranchConditions &Conditions,
                     DependencyRecorder &Dependencies, bool IsWholeProgram)
      : Prog(Prog), Conditions(Conditions), Dependencies(Dependencies),
        IsWholeProgram(IsWholeProgram) {}

  /// Returns a trace from \p Point to an instruction with \p Effect, or null.
  const CallTrace *findEffectAt(ProgramPoint Point, SideEffect Effect);
  /// Returns a trace from an instruction of \p Function to an instruction with
  /// \p Effect, or null.
  const CallTrace *findEffectIn(const LinkedFunction &Function,
                                SideEffect Effect);

private:
  class Solver;

  /// Asks whether a function has an effect.
  using Goal = std::pair<const LinkedFunction *, SideEffect>;
  struct Solution {
    const CallTrace *Trace = nullptr;
    /// False while a call cycle that may still provide a trace is being solved.
    bool IsFinal = false;
  };

  const Program &Prog;
  BranchConditions &Conditions;
  DependencyRecorder &Dependencies;
  const bool IsWholeProgram;
  UseIndex Uses{Prog};
  llvm::DenseMap<Goal, Solution> Solutions;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_SIDEEFFECTS_H
