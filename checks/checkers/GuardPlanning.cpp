//===--- GuardPlanning.cpp - Whether a scope guard fixes a leak -----------===//

#include "checks/checkers/GuardPlanning.h"
#include "checks/analysis/ReleaseQueries.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spanner_tidy {

bool isMixedExit(const Program &Prog, const ResourceHistory &History,
                 const Event &Leak) {
  SmallVector<ProgramPoint> Releases;
  for (const auto &Release : History.getEvents<ReleasedEvent>())
    Releases.push_back(Release.Trace->CallSite);
  return isReachableFromRelease(Prog, Leak.getTrace()->CallSite,
                                History.getAcquisitionPoint(), Releases) ||
         any_of(History.getEndEvents(), [&](const Event *End) {
           const Resource &Subject = End->getSubject();
           return End->getTrace() == Leak.getTrace() &&
                  !Subject.requiresRelease() &&
                  Subject.State != Typestate::Unused;
         });
}

static bool mayOutliveFunction(const ResourceHistory &History) {
  return History.outlivesFunction() ||
         History.hasFlagAtAnyEvent(ResourceFlags::Escaped);
}

/// Returns true if \p Call also releases another resource of the kind of
/// \p History, as when a variable is reassigned.
static bool releasesOtherResource(const AnalysisManager &Analyses,
                                  const ResourceHistory &History,
                                  ProgramPoint Call) {
  return any_of(Analyses.getHistoriesReleasedAt(Call),
                [&](const ResourceHistory *Other) {
                  return Other != &History && Other->Kind == History.Kind;
                });
}

/// Returns true if the call at \p Point reaches that instruction only on a
/// branch of its own rule, as `and_then` reaches its callback.
static bool isConditionalWithinCall(const Program &Prog, ProgramPoint Point) {
  const ir::Function &Body = Point.Function->Body;
  return Point.getInstruction().is<ir::InvokeInst>() &&
         any_of(Prog.getCFG(*Point.Function)
                    .getPredecessors(Prog.getBlockIndex(Point)),
                [&](uint32_t Index) {
                  return Body.Blocks[Index].Condition &&
                         Body.Blocks[Index].Loc == Point.getInstruction().Loc;
                });
}

/// Returns true if the resource cannot leak after the guard has been disarmed
/// at \p Release.
static bool canDisarmGuardAt(const Program &Prog,
                             const ResourceHistory &History,
                             const ResourceEvent &Release,
                             ArrayRef<const Event *> Leaks) {
  const ProgramPoint Point = Release.Trace->CallSite;
  if (Point.isExit() || isConditionalWithinCall(Prog, Point) ||
      Release.Subject.hasAnyFlag(ResourceFlags::SummaryResource))
    return false;
  BitVector Reachable;
  if (!alwaysReachesEndpoint(Prog, *Release.Trace))
    Reachable = Prog.getCFG(*Point.Function)
                    .findReachableInstructions(
                        Point.Index, History.getAcquisitionPoint().Index);
  return none_of(Leaks, [&](const Event *Leak) {
    const ProgramPoint Exit = Leak->getTrace()->CallSite;
    return Exit == Point ||
           (!Reachable.empty() && (Exit.isExit() || Reachable[Exit.Index]));
  });
}

/// Returns true if the call that acquires the resource may also release it.
static bool mayBeAcquiredAsReleased(const ResourceHistory &History) {
  return any_of(History.Events, [&](const Event *Observation) {
    const Resource &Subject = Observation->getSubject();
    return Subject.isReleased() && Subject.LastTransition &&
           Subject.LastTransition->CallSite == History.getAcquisitionPoint();
  });
}

static void addPosition(std::vector<SourcePosition> &Positions,
                        ProgramPoint Point) {
  if (SourcePosition Position = Point.getPosition();
      !is_contained(Positions, Position))
    Positions.push_back(std::move(Position));
}

static void addEndPositions(std::vector<SourcePosition> &Positions,
                            const ResourceHistory &History) {
  for (const Event *End : History.getEndEvents())
    addPosition(Positions, End->getTrace()->CallSite);
}

/// Adds to \p Positions the points at which the streams and transactions that
/// were started on the resource end.
/// \returns false if one may outlive the function, since a guard would then end
/// it while it is in use.
static bool addDependentEnds(const AnalysisManager &Analyses,
                             const ResourceHistory &History,
                             std::vector<SourcePosition> &Positions) {
  SmallSetVector<const ResourceHistory *, 4> Dependents;
  Dependents.insert(&History);
  for (size_t Index = 0; Index != Dependents.size(); ++Index)
    for (const auto &Use : Dependents[Index]->getEvents<UsedEvent>())
      for (const auto *Other :
           Analyses.getHistoriesAcquiredAt(Use.Trace->CallSite))
        if (!isConnection(Other->Kind))
          Dependents.insert(Other);
  for (const ResourceHistory *Dependent : drop_begin(Dependents)) {
    if (mayOutliveFunction(*Dependent) || Dependent->hasEvent<UnownedEvent>())
      return false;
    addEndPositions(Positions, *Dependent);
  }
  return true;
}

/// Adds to \p Positions the points at which the resource of \p History must
/// still be open.
/// \returns false if one may lie outside the function.
static bool addUses(const AnalysisManager &Analyses,
                    const ResourceHistory &History,
                    std::vector<SourcePosition> &Positions) {
  for (const auto &Use : History.getEvents<UsedEvent>())
    addPosition(Positions, Use.Trace->CallSite);
  // A string that contains the resource's name may be used in untracked ways.
  if (History.hasFlagAtAnyEvent(ResourceFlags::NameEmbedded))
    addEndPositions(Positions, History);
  return addDependentEnds(Analyses, History, Positions);
}

/// Returns true if \p Release is by a guard of the function that owns the
/// resource, as opposed to a guard in a callee.
static bool isByOwnGuard(const ReleasedByDestructorEvent &Release) {
  return !Release.Trace->CallSite.getInstruction()
              .is<ir::CallInst, ir::InvokeInst>();
}

static bool hasOwnGuard(const ResourceHistory &History) {
  return any_of(History.getEvents<ReleasedByDestructorEvent>(), isByOwnGuard);
}

/// Returns the releases of \p History by calls.
static SmallVector<const ResourceEvent *>
getReleasesByCalls(const ResourceHistory &History) {
  SmallVector<const ResourceEvent *> Releases;
  for (const auto &Release : History.getEvents<ReleasedEvent>())
    Releases.push_back(&Release);
  for (const auto &Release : History.getEvents<ReleasedByDestructorEvent>())
    if (!isByOwnGuard(Release))
      Releases.push_back(&Release);
  return Releases;
}

/// Adds the releases of \p History to \p Fix.
/// \returns false if the resource would still leak after one of them.
static bool addReleases(const AnalysisManager &Analyses,
                        const ResourceHistory &History,
                        ArrayRef<const Event *> Leaks, AddGuardFix &Fix) {
  for (const ResourceEvent *Release : getReleasesByCalls(History)) {
    if (!canDisarmGuardAt(Analyses.Prog, History, *Release, Leaks))
      return false;
    const ProgramPoint Point = Release->Trace->CallSite;
    Fix.IsComplete &= !releasesOtherResource(Analyses, History, Point);
    addPosition(Fix.Releases, Point);
  }
  return true;
}

/// Adds \p Leaks to \p Fix.
static void addLeaks(const Program &Prog, const ResourceHistory &History,
                     ArrayRef<const Event *> Leaks, AddGuardFix &Fix) {
  for (const Event *Leak : Leaks) {
    const CallTrace &Trace = *Leak->getTrace();
    if (Leak->is<OverwrittenEvent>()) {
      addPosition(Fix.Overwrites, Trace.CallSite);
      continue;
    }
    addPosition(Fix.LeakingExits, Trace.CallSite);
    Fix.AlwaysLeaksAtExits &=
        (Leak->is<DroppedEvent>() ||
         Trace.CallSite.getInstruction().is<ir::ThrowInst>()) &&
        !isMixedExit(Prog, History, *Leak);
  }
}

std::optional<AddGuardFix> planGuard(const AnalysisManager &Analyses,
                                     const ResourceHistory &History,
                                     ArrayRef<const Event *> Leaks) {
  const LinkedFunction *Function = History.getAcquisitionPoint().Function;
  // The guard of a call that begins a transaction inline is that of its reader.
  if (const auto *Acquire =
          History.Origin->Endpoint.getInstruction().getIf<ir::AcquireInst>();
      Acquire && Acquire->IsLazy &&
      Acquire->Condition == ir::AcquireCondition::IfSet)
    return std::nullopt;

  AddGuardFix Fix{.IsTransferred = mayOutliveFunction(History),
                  .HasGuard = hasOwnGuard(History)};
  // The fix must be correct even if a block was wrongly considered unreachable.
  Fix.IsComplete = !Fix.IsTransferred &&
                   !Analyses.Symbolic.InexactFunctions.contains(Function);
  if (mayBeAcquiredAsReleased(History) ||
      !addReleases(Analyses, History, Leaks, Fix) ||
      !addUses(Analyses, History, Fix.Uses))
    return std::nullopt;
  addLeaks(Analyses.Prog, History, Leaks, Fix);
  for (const ResourceHistory &Other : Analyses.getHistories())
    if (Other.getAcquisitionPoint().Function == Function &&
        Other.Kind == History.Kind &&
        !Other.hasFlagAtAnyEvent(ResourceFlags::Borrowed) &&
        !mayBeAcquiredAsReleased(Other))
      addPosition(Fix.Acquisitions, Other.getAcquisitionPoint());
  for (std::vector<SourcePosition> *Positions :
       {&Fix.Releases, &Fix.LeakingExits, &Fix.Uses, &Fix.Overwrites,
        &Fix.Acquisitions})
    sort(*Positions);
  return Fix;
}

std::optional<ReleaseInDestructorFix>
planReleaseInDestructor(const AnalysisManager &Analyses,
                        const ResourceHistory &History) {
  const CallTrace *InCallee = History.Origin->CalleeTrace;
  if (!InCallee)
    return std::nullopt;
  const LinkedFunction &Callee = *InCallee->CallSite.Function;
  std::vector<SourcePosition> Uses;
  if (Callee.Body.Kind != ir::FunctionKind::Constructor ||
      History.hasEvent<ReleasedByDestructorEvent, UnownedEvent>() ||
      mayOutliveFunction(History) || !addUses(Analyses, History, Uses))
    return std::nullopt;
  return ReleaseInDestructorFix{.Acquisition = InCallee->CallSite.getPosition(),
                                .ConstructorEnd =
                                    Callee.getPosition(Callee.Body.EndLoc)};
}

std::optional<BorrowSessionFix> planBorrowing(const AnalysisManager &Analyses,
                                              const ResourceHistory &History) {
  BorrowSessionFix Fix{.HasGuard = hasOwnGuard(History)};
  if (History.Origin->CalleeTrace || mayOutliveFunction(History) ||
      Analyses.Symbolic.InexactFunctions.contains(
          History.getAcquisitionPoint().Function) ||
      !addUses(Analyses, History, Fix.Uses))
    return std::nullopt;
  for (const ResourceEvent *Release : getReleasesByCalls(History))
    addPosition(Fix.Releases, Release->Trace->CallSite);
  sort(Fix.Releases);
  sort(Fix.Uses);
  return Fix;
}

} // namespace spanner_tidy
