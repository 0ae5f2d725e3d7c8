//===--- AnalysisManager.h - The inputs of the checkers ---------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_ANALYSISMANAGER_H
#define SPANNER_TIDY_CHECKS_CHECKERS_ANALYSISMANAGER_H

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/CallGraph.h"
#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/ExecutionFrequency.h"
#include "checks/analysis/GlobalWrites.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/SideEffects.h"
#include "checks/checkers/Analyze.h"
#include "checks/checkers/CreationSites.h"
#include "checks/checkers/ResourceHistory.h"
#include "checks/models/SymbolicAnalysis.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include <optional>
#include <vector>

namespace spanner_tidy {

/// Runs and owns the analyses of one program, so that the checkers share them.
class AnalysisManager {
public:
  AnalysisManager(llvm::ArrayRef<const ir::Module *> Modules,
                  AnalysisScope Scope, const AnalysisResources &Resources);
  AnalysisManager(const AnalysisManager &) = delete;
  AnalysisManager &operator=(const AnalysisManager &) = delete;

  bool isWholeProgram() const { return Scope == AnalysisScope::WholeProgram; }

  SymbolicInputs getSymbolicInputs() {
    return {Prog,   Calls,        Frequency,       Tests,
            Writes, Dependencies, isWholeProgram()};
  }

  /// Returns the events of type \p EventT, as references to that type.
  template <typename EventT> auto getEvents() const {
    return selectEvents<EventT>(Symbolic.Events);
  }

  auto getHistories() const { return llvm::make_second_range(Histories); }
  /// Returns the histories whose acquisition has the function, line and column
  /// of \p Point.
  llvm::ArrayRef<const ResourceHistory *>
  getHistoriesAcquiredAt(ProgramPoint Point) const;
  /// Returns the histories that start in the function of \p Point and have a
  /// release at it.
  llvm::ArrayRef<const ResourceHistory *>
  getHistoriesReleasedAt(ProgramPoint Point) const;
  /// Returns the history whose origin is \p Origin, or null.
  const ResourceHistory *findHistory(const CallTrace *Origin) const;

  /// Returns the classified creations of connections and sessions.
  llvm::ArrayRef<CreationSite> getCreationSites();

  // Each analysis depends only on those that are declared before it.
  const AnalysisScope Scope;
  const Program Prog;
  DependencyRecorder Dependencies;
  const CallGraph Calls;
  BranchConditions Conditions;
  SideEffectAnalysis SideEffects;
  ExecutionFrequency Frequency;
  GlobalWrites Writes;
  const TestCode Tests;
  const SymbolicResults Symbolic;

private:
  using HistoryList = llvm::SmallVector<const ResourceHistory *, 1>;
  /// A function, a line and a column.
  using LocationKey = std::tuple<const LinkedFunction *, uint32_t, uint32_t>;

  static LocationKey getLocationKey(ProgramPoint Point);

  llvm::MapVector<const CallTrace *, ResourceHistory> Histories;
  llvm::DenseMap<LocationKey, HistoryList> HistoriesByAcquisition;
  llvm::DenseMap<ProgramPoint, HistoryList> HistoriesByRelease;
  std::optional<std::vector<CreationSite>> CreationSites;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_ANALYSISMANAGER_H
