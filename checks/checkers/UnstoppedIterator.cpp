//===--- UnstoppedIterator.cpp - spanner-unstopped-iterator ---------------===//
//
// Reports an iterator, a reader or a row stream whose RPC is left running, and
// a Finish() call that may hang.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ContainerQueries.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/LeakReport.h"
#include "checks/checkers/Notes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

constexpr LeakWording IteratorWording{
    .Noun = "iterator",
    .Participle = "stopped",
    .Advice = "its destructor does not stop it, so its call keeps running; "
              "stop it from a guard"};

constexpr LeakWording ReaderWording{
    .Noun = "reader",
    .Participle = "finished",
    .Advice = "without Finish() its status is lost, so an error looks like a "
              "short result"};

/// Returns true if any code may read or remove the streams in \p Container.
static bool mayBeDrained(AnalysisManager &Analyses, ir::PathElement Container) {
  if (!Analyses.isWholeProgram() && !Container.isFileLocal())
    return true;
  SmallVector<ProgramPoint> Appends;
  for (const auto &Append : Analyses.getEvents<AppendedToMemberEvent>())
    Appends.push_back(Append.Trace->Endpoint);
  return mayAccessElements(Analyses.Prog, Analyses.Dependencies, Container,
                           Appends);
}

/// Returns true if an iterator leaks at \p Point. Its finding also covers the
/// stream that it contains.
static bool leaksIteratorAt(const AnalysisManager &Analyses,
                            ProgramPoint Point) {
  return any_of(Analyses.Symbolic.Events, [&](const Event &End) {
    return End.endsLifetime() &&
           End.getSubject().Kind == ir::ResourceKind::Iterator &&
           End.getSubject().requiresRelease() &&
           End.getTrace()->CallSite == Point;
  });
}

/// Reports \p StreamEvent if it leaves the row stream of \p History running.
/// \returns the finding, or null.
static Finding *checkStreamEvent(AnalysisManager &Analyses,
                                 const ResourceHistory &History,
                                 const Event &StreamEvent,
                                 FindingCollector &Findings) {
  const ProgramPoint Acquisition = History.getAcquisitionPoint();
  const CallTrace &Trace = *StreamEvent.getTrace();
  if (StreamEvent.getSubject().hasAnyFlag(ResourceFlags::Drained |
                                          ResourceFlags::SuppressLeak))
    return nullptr;

  if (StreamEvent.is<UnownedEvent>() &&
      !leaksIteratorAt(Analyses, Trace.CallSite)) {
    Finding &Report = Findings.report(
        Acquisition,
        "this row stream is leaked before it has been read to its end");
    addExitNotes(Report, Analyses.Prog, StreamEvent);
    return &Report;
  }
  if (const auto *Append = StreamEvent.getIf<AppendedToMemberEvent>();
      Append && !mayBeDrained(Analyses, Append->Container)) {
    Finding &Report = Findings.report(
        Acquisition,
        "this row stream is appended to a container that nothing drains");
    addNote(Report, Trace.Endpoint, "it is added here");
    return &Report;
  }
  if (const auto *Wait = StreamEvent.getIf<HeldAcrossBlockingCallEvent>();
      Wait && !History.isResumedAfter(*Wait) && !History.outlivesFunction()) {
    Finding &Report = Findings.report(
        Acquisition,
        "this row stream is left early, and then kept alive across a wait");
    addNote(Report, Trace.CallSite, "the thread waits here");
    Report.Fix = NarrowScopeFix{Trace.CallSite.getPosition()};
    return &Report;
  }
  return nullptr;
}

static void checkRowStream(AnalysisManager &Analyses,
                           const ResourceHistory &History,
                           FindingCollector &Findings) {
  for (const Event *StreamEvent : History.Events)
    if (Finding *Report =
            checkStreamEvent(Analyses, History, *StreamEvent, Findings))
      return addNote(*Report, History.getAcquisitionPoint(),
                     "its call stays open, and its buffered rows stay in "
                     "memory, until it is destroyed");
}

static void reportEarlyFinish(const FinishBeforeDrainEvent &Finish,
                              FindingCollector &Findings) {
  const ProgramPoint Point = Finish.Trace->Endpoint;
  const CallTrace &Origin = *Finish.Subject.Origin;
  Finding &Report = Findings.report(
      Point, "Finish() hangs here if a message is still unread");
  addNote(Report, Origin.CallSite,
          "this reader may be left before Read() returns false");
  addNote(Report, Point, "call TryCancel() on its context first");
  if (!Finish.Trace->CalleeTrace && !Origin.CalleeTrace)
    Report.Fix = CancelFirstFix{Origin.CallSite.getPosition()};
}

void checkUnstoppedIterator(AnalysisManager &Analyses,
                            FindingCollector &Findings) {
  // An iterator and the reader inside it are one defect at one position. The
  // first finding at a position is kept, so iterators come first.
  for (const ResourceHistory &History : Analyses.getHistories())
    if (History.Kind == ir::ResourceKind::Iterator)
      reportIfLeaked(Analyses, History, IteratorWording, Findings);
  for (const ResourceHistory &History : Analyses.getHistories()) {
    if (History.Kind == ir::ResourceKind::RowStream)
      checkRowStream(Analyses, History, Findings);
    else if (History.Kind == ir::ResourceKind::Reader)
      reportIfLeaked(Analyses, History, ReaderWording, Findings);
  }
  for (const auto &Finish : Analyses.getEvents<FinishBeforeDrainEvent>())
    reportEarlyFinish(Finish, Findings);
}

} // namespace spanner_tidy
