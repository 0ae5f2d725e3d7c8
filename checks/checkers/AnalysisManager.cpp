//===--- AnalysisManager.cpp - The inputs of the checkers -----------------===//

#include "checks/checkers/AnalysisManager.h"

using namespace llvm;

namespace spanner_tidy {

AnalysisManager::AnalysisManager(ArrayRef<const ir::Module *> Modules,
                                 AnalysisScope Scope,
                                 const AnalysisResources &Resources)
    : Scope(Scope), Prog(Modules), Dependencies(Prog),
      Calls(Prog, Dependencies), Conditions(Prog, Dependencies),
      SideEffects(Prog, Conditions, Dependencies, isWholeProgram()),
      Frequency(Prog, Calls, Conditions),
      Writes(Prog, Calls, Dependencies, isWholeProgram()), Tests(Prog, Writes),
      Symbolic(runSymbolicAnalysis(getSymbolicInputs(), Resources)) {
  for (const auto &Event : Symbolic.Events) {
    const Resource *Subject = Event.findSubject();
    if (!Subject || !Subject->Origin || Subject->Kind == ir::ResourceKind::None)
      continue;
    ResourceHistory &History = Histories[Subject->Origin];
    History.Origin = Subject->Origin;
    History.Kind = Subject->Kind;
    History.Events.push_back(&Event);
  }
  for (const ResourceHistory &History : getHistories()) {
    const ProgramPoint Acquisition = History.getAcquisitionPoint();
    HistoriesByAcquisition[getLocationKey(Acquisition)].push_back(&History);
    for (const auto &Release : History.getEvents<ReleasedEvent>())
      if (Release.Trace->CallSite.Function == Acquisition.Function)
        HistoriesByRelease[Release.Trace->CallSite].push_back(&History);
  }
}

AnalysisManager::LocationKey
AnalysisManager::getLocationKey(ProgramPoint Point) {
  const ir::DebugLoc Loc = Point.getInstruction().Loc;
  return {Point.Function, Loc.Line, Loc.Column};
}

/// Returns the list that \p Index has for \p Key, or an empty one.
static ArrayRef<const ResourceHistory *> lookUpHistories(const auto &Index,
                                                         const auto &Key) {
  const auto Entry = Index.find(Key);
  if (Entry == Index.end())
    return {};
  return Entry->second;
}

ArrayRef<const ResourceHistory *>
AnalysisManager::getHistoriesAcquiredAt(ProgramPoint Point) const {
  return lookUpHistories(HistoriesByAcquisition, getLocationKey(Point));
}

ArrayRef<const ResourceHistory *>
AnalysisManager::getHistoriesReleasedAt(ProgramPoint Point) const {
  return lookUpHistories(HistoriesByRelease, Point);
}

const ResourceHistory *
AnalysisManager::findHistory(const CallTrace *Origin) const {
  const auto *Entry = Histories.find(Origin);
  return Entry == Histories.end() ? nullptr : &Entry->second;
}

ArrayRef<CreationSite> AnalysisManager::getCreationSites() {
  if (!CreationSites)
    CreationSites = classifyCreationSites(*this);
  return *CreationSites;
}

} // namespace spanner_tidy
