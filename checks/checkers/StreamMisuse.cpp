//===--- StreamMisuse.cpp - spanner-stream-misuse -------------------------===//
//
// Reports a row stream that is begun twice, outlived by an iterator, or never
// read.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

static void reportSecondBegin(const BegunTwiceEvent &Begin,
                              FindingCollector &Findings) {
  const ProgramPoint Point = Begin.Trace->Endpoint;
  Finding &Report = Findings.report(
      Point, "this row stream is begun a second time, which loses rows");
  if (const CallTrace *FirstBegin = Begin.Subject.LastTransition;
      FirstBegin && FirstBegin->Endpoint != Point)
    addNote(Report, FirstBegin->Endpoint,
            "it is first begun here, which takes a row from it");
  if (Begin.Trace->CalleeTrace)
    addNote(Report, Begin.Trace->CallSite, "it is passed on here");
  addNote(Report, Point,
          "a stream can be read only once; keep one iterator, or collect the "
          "rows");
}

static void reportDanglingIterator(const DanglingIteratorEvent &Use,
                                   FindingCollector &Findings) {
  const ProgramPoint Point =
      Use.IsStreamMoved ? Use.Trace->CallSite : Use.Subject.Origin->CallSite;
  Finding &Report = Findings.report(
      Point, Use.IsStreamMoved
                 ? "this iterator is used after its row stream was moved"
                 : "this view or iterator outlives its row stream");
  if (Use.Invalidation)
    addNote(Report, Use.Invalidation->CallSite,
            Use.IsStreamMoved ? "the stream is moved here"
                              : "the stream is destroyed here");
  addNote(Report, Point,
          "it points into the stream object, so its next step crashes");
}

/// Returns true if \p History is that of a row stream which no path reads.
static bool isUnreadStream(const ResourceHistory &History) {
  return History.Kind == ir::ResourceKind::RowStream &&
         !History.outlivesFunction() && !History.getEndEvents().empty() &&
         !History.hasEvent<UnownedEvent>() &&
         !History.hasFlagAtAnyEvent(ResourceFlags::Used |
                                    ResourceFlags::SuppressLeak |
                                    ResourceFlags::SummaryResource) &&
         all_of(History.Events, [](const auto *Event) {
           return Event->getSubject().State == Typestate::Unused;
         });
}

static void reportUnreadStream(const ResourceHistory &History,
                               FindingCollector &Findings) {
  const ProgramPoint Point = History.getAcquisitionPoint();
  Finding &Report = Findings.report(
      Point, "this row stream is never read, so its error is lost");
  addCallTraceNotes(Report, History.Origin, "the statement is sent here");
  addNote(Report, Point,
          "read it and test each row, or cast it to void if that is meant");
}

void checkStreamMisuse(AnalysisManager &Analyses, FindingCollector &Findings) {
  for (const auto &Begin : Analyses.getEvents<BegunTwiceEvent>())
    reportSecondBegin(Begin, Findings);
  for (const auto &Use : Analyses.getEvents<DanglingIteratorEvent>())
    reportDanglingIterator(Use, Findings);
  for (const ResourceHistory &History : Analyses.getHistories())
    if (isUnreadStream(History) &&
        !Analyses.Tests.runsOnMocks(*History.getAcquisitionPoint().Function))
      reportUnreadStream(History, Findings);
}

} // namespace spanner_tidy
