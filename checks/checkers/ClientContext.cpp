//===--- ClientContext.cpp - spanner-client-context -----------------------===//
//
// Reports the context of an RPC that is used for a second one, or destroyed
// while its reader is in use. syntactic/MemberOrderCheck.cpp reports a class
// that destroys the two in the wrong order.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ElementContexts.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

constexpr const char *ReusedContextMessage =
    "this client context has been used for another call, so gRPC aborts the "
    "process";
constexpr const char *NewContextAdvice = "create a new context for each call";

static void reportReusedContext(const ContextReusedEvent &Reuse,
                                FindingCollector &Findings) {
  const CallTrace *Trace = getTraceInCallback(Reuse.Trace);
  const ProgramPoint Point = Trace->CallSite;
  Finding &Report = Findings.report(Point, ReusedContextMessage);
  if (Reuse.Marker->CallSite != Reuse.Trace->CallSite) {
    addNote(Report, Reuse.Marker->CallSite, "it is first used here");
  } else {
    addNote(Report, Reuse.Marker->CallSite,
            "it is first used by an earlier run of this call");
    if (!Reuse.IsElement)
      Report.Fix = MoveContextIntoLoopFix{};
  }
  addCallTraceNotes(Report, Trace, "the second call starts here");
  addNote(Report, Point, NewContextAdvice);
}

/// Returns true if the StartCallInst at \p Point receives the address of a
/// global or static variable, which the function does not construct again.
static bool usesGlobalContext(ProgramPoint Point) {
  const ir::AccessPath &Context = Point.getInstruction().getPrimaryOperand();
  const auto &Instructions = Point.Function->Body.Instructions;
  const auto IsDestruction = [&](const ir::Instruction &Inst) {
    return Inst.is<ir::DestroyInst>() && Inst.getPrimaryOperand() == Context;
  };
  return Context.Root == ir::GlobalsVariable &&
         all_of(Context.Elements,
                [](ir::PathElement Element) {
                  return Element.isMember() ||
                         Element == ir::PathElement::ThreadLocals;
                }) &&
         none_of(Instructions, IsDestruction);
}

/// The engine executes a handler once, so it does not see the next request.
static void reportGlobalContexts(AnalysisManager &Analyses,
                                 FindingCollector &Findings) {
  for (const ProgramPoint Point :
       make_first_range(Analyses.Symbolic.CallSites)) {
    if (!Point.getInstruction().is<ir::StartCallInst>() ||
        !usesGlobalContext(Point))
      continue;
    const std::optional<Repetition> Repeats =
        Analyses.Frequency.findRepetition(Point);
    if (!Repeats)
      continue;
    Finding &Report = Findings.report(Point, ReusedContextMessage);
    addRepetitionNotes(Report, *Repeats);
    addNote(Report, Point, NewContextAdvice);
  }
}

/// Returns true if \p Observation shows that its reader is used, or handed to
/// the caller, after the function of the event has destroyed its context.
static bool outlivesContext(const Event &Observation) {
  const Resource &Reader = Observation.getSubject();
  // If one call does both, the callee has its own finding.
  if (!Reader.hasAnyFlag(ResourceFlags::ContextDestroyed) ||
      Reader.hasAnyFlag(ResourceFlags::Escaped) || Reader.isReleased() ||
      !Reader.LastTransition ||
      Reader.LastTransition->CallSite == Reader.Origin->CallSite)
    return false;
  return Observation.is<UsedEvent, ReleasedEvent, ReleasedByDestructorEvent,
                        EscapedToCallerEvent, EscapedToGlobalEvent>();
}

static void reportDestroyedContext(const Event &Observation,
                                   FindingCollector &Findings) {
  const Resource &Reader = Observation.getSubject();
  const ProgramPoint Point = Reader.Origin->CallSite;
  Finding &Report = Findings.report(
      Point, "this reader outlives the client context that it points to");
  addCallTraceNotes(Report, Reader.Origin, "the call starts here");
  addNote(Report, Reader.LastTransition->Endpoint,
          "the context is destroyed here, which frees the call");
  if (!Observation.isEscape())
    addNote(Report, Observation.getTrace()->CallSite,
            "the reader is used here");
  addNote(Report, Point,
          "keep the context alive with the reader, and declare it first");
}

void checkClientContext(AnalysisManager &Analyses, FindingCollector &Findings) {
  // A mock does not use its context.
  const auto IsRealCall = [&](const CallTrace *Trace) {
    return !Analyses.Tests.runsOnMocks(*Trace->CallSite.Function);
  };
  UseIndex Uses(Analyses.Prog);
  for (const auto &Reuse : Analyses.getEvents<ContextReusedEvent>())
    if (IsRealCall(getTraceInCallback(Reuse.Trace)) &&
        (!Reuse.IsElement ||
         startsWithSameElement(Analyses.Prog, Uses, *Reuse.Marker,
                               *Reuse.Trace)))
      reportReusedContext(Reuse, Findings);
  reportGlobalContexts(Analyses, Findings);
  for (const ResourceHistory &History : Analyses.getHistories())
    for (const Event *Observation : History.Events)
      if (outlivesContext(*Observation) && IsRealCall(History.Origin))
        reportDestroyedContext(*Observation, Findings);
}

} // namespace spanner_tidy
