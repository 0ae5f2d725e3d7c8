//===--- LeakReport.cpp - Findings for leaked resources -------------------===//

#include "checks/checkers/LeakReport.h"
#include "checks/checkers/GuardPlanning.h"
#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spanner_tidy {

static SourcePosition getPosition(const Event *Leak) {
  return Leak->getTrace()->CallSite.getPosition();
}

/// Returns true if the exception that \p Thrower throws at \p Point has a
/// handler in the function of \p Point or in one of its transitive callers.
static bool isCaught(const CallGraph &Calls, ProgramPoint Point,
                     const ir::Instruction &Thrower) {
  SetVector<ProgramPoint> Points;
  Points.insert(Point);
  for (size_t Index = 0; Index != Points.size(); ++Index) {
    const ProgramPoint Current = Points[Index];
    const ir::Function &Body = Current.Function->Body;
    if (Body.findExceptionHandler(Current.getInstruction().TryIndex, Thrower)
            .Try)
      return true;
    if (!Body.IsNoexcept)
      for (const CallEdge &Edge : Calls.getIncomingEdges(*Current.Function))
        if (Edge.Invocation.getInstruction()
                .is<ir::CallInst, ir::InvokeInst, ir::RepeatInst>())
          Points.insert(Edge.Invocation);
  }
  return false;
}

/// Returns true if \p End is caused by a library's exception that no code
/// catches, and that therefore terminates the process.
static bool isFatalException(const CallGraph &Calls, const Event &End) {
  const CallTrace &Trace = *End.getTrace();
  return End.is<UnwoundEvent>() &&
         Trace.Endpoint.getInstruction().is<ir::ThrowIfInst>() &&
         !isCaught(Calls, Trace.CallSite, Trace.Endpoint.getInstruction());
}

/// Returns true if an asynchronous call acquires the resource, and no path uses
/// it or passes it on. Whether or not the code waits for the call, it then
/// drops the only name by which the resource could be released.
static bool isNeverUsed(const ResourceHistory &History) {
  const auto *Acquire =
      History.Origin->Endpoint.getInstruction().getIf<ir::AcquireInst>();
  return Acquire && Acquire->IsLazy && Acquire->Status &&
         all_of(History.Events, [](const Event *Observation) {
           const Resource &Subject = Observation->getSubject();
           return Observation->is<AcquiredEvent, DroppedEvent, OverwrittenEvent,
                                  UnwoundEvent>() &&
                  Subject.State == Typestate::Unused &&
                  !Subject.hasAnyFlag(ResourceFlags::SuppressLeak);
         });
}

/// Returns the events that leak the resource, sorted by position.
static SmallVector<const Event *> findLeaks(const AnalysisManager &Analyses,
                                            const ResourceHistory &History) {
  const bool IsTransferred =
      History.hasEvent<EscapedToGlobalEvent, EscapedToCallerEvent>();
  const bool IsNeverUsed = isNeverUsed(History);
  SmallVector<const Event *> Leaks;
  for (const Event *End : History.getEndEvents()) {
    Resource Subject = End->getSubject();
    if (IsNeverUsed)
      Subject.State = Typestate::Open;
    if (!Subject.requiresRelease() || isFatalException(Analyses.Calls, *End))
      continue;
    // A loop that releases or transfers each element of a container has an
    // infeasible path with no iterations.
    if (Subject.hasAnyFlag(ResourceFlags::SummaryResource) &&
        (IsTransferred || isMixedExit(Analyses.Prog, History, *End)))
      continue;
    Leaks.push_back(End);
  }
  stable_sort(Leaks, [](const Event *LHS, const Event *RHS) {
    return getPosition(LHS) < getPosition(RHS);
  });
  return Leaks;
}

/// Records each of \p Leaks in \p Report, and adds notes for the first few.
static void addLeakingExits(Finding &Report, const Program &Prog,
                            ArrayRef<const Event *> Leaks) {
  constexpr size_t MaxDescribedExits = 4;
  size_t ExitCount = 0;
  for (const auto [Index, Leak] : enumerate(Leaks)) {
    Report.LeakingExits.push_back(describeExit(Prog, *Leak).Position);
    const bool IsNewExit =
        Index == 0 || getPosition(Leak) != getPosition(Leaks[Index - 1]);
    if (IsNewExit && ExitCount++ < MaxDescribedExits)
      addExitNotes(Report, Prog, *Leak);
  }
}

void reportIfLeaked(const AnalysisManager &Analyses,
                    const ResourceHistory &History, const LeakWording &Wording,
                    FindingCollector &Findings) {
  const ProgramPoint Acquisition = History.getAcquisitionPoint();
  if (!History.Origin->Endpoint.getInstruction().isUserDefinedResource() &&
      Analyses.Tests.runsOnMocks(*Acquisition.Function))
    return;
  if (const auto *Release = History.findReleaseByUnnamedGuard()) {
    Finding &Report = Findings.report(
        Acquisition,
        std::format(
            "the guard of this {} is an unnamed temporary, and guards nothing",
            Wording.Noun));
    addNote(Report, Release->Trace->CallSite,
            "it is destroyed here at once, before the work that it is meant "
            "for; give it a name");
    return;
  }

  const SmallVector<const Event *> Leaks = findLeaks(Analyses, History);
  if (Leaks.empty())
    return;
  const bool LeaksOnEveryPath =
      !History.outlivesFunction() && !History.isReleasedOnAnyPath() &&
      !History.hasFlagAtAnyEvent(ResourceFlags::SuppressLeak);
  Finding &Report = Findings.report(
      Acquisition,
      LeaksOnEveryPath
          ? std::format("this {} is never {}", Wording.Noun, Wording.Participle)
          : std::format("this {} is not {} on every path", Wording.Noun,
                        Wording.Participle));
  addCallTraceNotes(Report, History.Origin, "it is acquired here");
  addLeakingExits(Report, Analyses.Prog, Leaks);
  addNote(Report, Acquisition, Wording.Advice.str());
  Report.Fix = planReleaseInDestructor(Analyses, History);
  if (!Report.Fix)
    Report.Fix = planGuard(Analyses, History, Leaks);
}

} // namespace spanner_tidy
