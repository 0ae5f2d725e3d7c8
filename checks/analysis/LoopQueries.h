//===--- LoopQueries.h - Statements that a loop repeats ---------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_LOOPQUERIES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_LOOPQUERIES_H

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/CallGraph.h"
#include "checks/analysis/SideEffects.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// Traces to the Spanner statements that run in every iteration of a loop.
struct RepeatedStatements {
  /// These traces start in the loop.
  llvm::SmallVector<const CallTrace *> FromLoopBody;
  /// These traces start in a callable that the loop invokes.
  llvm::SmallVector<const CallTrace *> FromCallables;
};

/// Finds the statements that are repeated together with \p Iteration, which is
/// either a RepeatInst or an instruction in a loop.
RepeatedStatements findRepeatedStatements(const Program &Prog,
                                          const CallGraph &Calls,
                                          BranchConditions &Conditions,
                                          SideEffectAnalysis &SideEffects,
                                          ProgramPoint Iteration);

/// Returns true if \p Point, in \p EnclosingLoop, runs in only some iterations,
/// as the flush of a batch does.
bool runsOccasionally(BranchConditions &Conditions, ProgramPoint Point,
                      const Loop &EnclosingLoop);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_LOOPQUERIES_H
