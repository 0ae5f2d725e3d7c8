//===--- LongTransaction.cpp - spanner-long-transaction -------------------===//
//
// Reports a transaction that is held across a blocking call, stored in a
// global, or used to collect a whole table.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ContainerQueries.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"

namespace spanner_tidy {

static void checkBlockingCalls(const ResourceHistory &History,
                               FindingCollector &Findings) {
  for (const auto &Wait : History.getEvents<HeldAcrossBlockingCallEvent>()) {
    // A backoff before a retry is not a defect.
    if (History.isResumedAfter(Wait))
      continue;
    const CallTrace *Trace =
        Wait.Subject.hasAnyFlag(ResourceFlags::ManagedBySDK)
            ? getTraceInCallback(Wait.Trace)
            : Wait.Trace;
    const bool IsOptimistic =
        Wait.Subject.hasAnyFlag(ResourceFlags::Optimistic);
    Finding &Report = Findings.report(
        Trace->CallSite,
        IsOptimistic
            ? "an optimistic transaction stays open while the thread waits"
            : "a read-write transaction holds its locks while the thread "
              "waits");
    addNote(Report, History.getAcquisitionPoint(),
            "the transaction starts here");
    addCallTraceNotes(Report, Trace,
                      getQuotedName(Trace->Endpoint) + " blocks here");
    addNote(Report, Trace->CallSite,
            std::format("{}, and Spanner may abort it after 10 idle seconds; "
                        "wait before its first statement, or after its end",
                        IsOptimistic
                            ? "a conflicting write in the meantime aborts it"
                            : "other writers wait or abort"));
  }
}

static void checkGlobalStorage(const ResourceHistory &History,
                               FindingCollector &Findings) {
  const auto Escapes = History.getEvents<EscapedToGlobalEvent>();
  if (Escapes.empty())
    return;
  const Resource &Subject = (*Escapes.begin()).Subject;
  if (Subject.isReleased() ||
      Subject.hasAnyFlag(ResourceFlags::SummaryResource))
    return;
  // A read-write transaction of the SDK is acquired lazily.
  const bool IsSnapshot = History.Kind == ir::ResourceKind::Snapshot;
  const auto *Acquire =
      History.Origin->Endpoint.getInstruction().getIf<ir::AcquireInst>();
  if (!IsSnapshot &&
      (History.Kind != ir::ResourceKind::Transaction || !Acquire ||
       !Acquire->IsLazy || Acquire->Condition != ir::AcquireCondition::Always))
    return;

  const ProgramPoint Point = History.getAcquisitionPoint();
  Finding &Report = Findings.report(
      Point, "this transaction is kept in a static or global variable");
  addCallTraceNotes(Report, History.Origin, "it is made here");
  addNote(Report, Point,
          IsSnapshot ? "every read sees the same old snapshot, and fails once "
                       "that has expired"
                     : "it holds its locks until it ends, and then cannot be "
                       "used again");
}

static void checkWholeTableRead(AnalysisManager &Analyses,
                                const RowLoopEvent &RowLoop,
                                FindingCollector &Findings) {
  if (!RowLoop.Subject.hasAnyFlag(ResourceFlags::ReadsWholeTable))
    return;
  const std::optional<ProgramPoint> Append = findUnboundedAppend(
      Analyses.Prog, Analyses.Conditions, RowLoop.Trace->CallSite);
  if (!Append)
    return;

  Finding &Report = Findings.report(
      *Append, "every row of a table is collected in a read-write transaction");
  if (RowLoop.WholeTableCall)
    addNote(Report, RowLoop.WholeTableCall->CallSite,
            "this call leads to a read of the whole table");
  if (RowLoop.Subject.Origin)
    addNote(Report, RowLoop.Subject.Origin->Endpoint,
            "this read has no key range, WHERE or LIMIT");
  addNote(Report, *Append,
          "the whole table is locked and held in memory; bound the read, or "
          "use a read-only transaction");
}

void checkLongTransaction(AnalysisManager &Analyses,
                          FindingCollector &Findings) {
  for (const ResourceHistory &History : Analyses.getHistories()) {
    if (History.Kind == ir::ResourceKind::Transaction)
      checkBlockingCalls(History, Findings);
    checkGlobalStorage(History, Findings);
  }
  for (const auto &RowLoop : Analyses.getEvents<RowLoopEvent>())
    checkWholeTableRead(Analyses, RowLoop, Findings);
}

} // namespace spanner_tidy
