//===--- RetryUnsafe.cpp - spanner-retry-unsafe ---------------------------===//
//
// Reports a Commit callback that modifies outer state in a way that gives a
// wrong result when the callback is retried.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/AttemptCounters.h"
#include "checks/analysis/RetryQueries.h"
#include "checks/analysis/StaleAssignments.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"

namespace spanner_tidy {

/// Reports \p Write, with the notes that lead from the Commit to it.
static Finding &reportWrite(const NonIdempotentWriteEvent &Write,
                            std::string Message, FindingCollector &Findings) {
  Finding &Report = Findings.report(Write.Trace->Endpoint, std::move(Message));
  addNote(Report, Write.Commit->CallSite,
          "the callback is run here, and again each time that Spanner aborts "
          "it");
  if (const CallTrace *Trace = getTraceInCallback(Write.Trace);
      Trace->CalleeTrace) {
    const LinkedFunction &Callee = *Trace->CalleeTrace->CallSite.Function;
    addNote(Report, Trace->CallSite,
            std::format("it calls {} here", Callee.getDisplayName()));
    // The endpoint is the position of the finding, so it needs no message.
    addCallTraceNotes(Report, Trace, "");
  }
  return Report;
}

static void checkAssignment(AnalysisManager &Analyses,
                            const NonIdempotentWriteEvent &Write,
                            FindingCollector &Findings) {
  const ProgramPoint Point = Write.Trace->Endpoint;
  const ir::BasicBlock *Branch = findBranchAroundAssignment(
      Analyses.Prog, getTraceInCallback(Write.Trace));
  if (!Branch)
    return;
  Finding &Report = reportWrite(
      Write,
      "a Commit callback assigns an outer variable on only some paths, so an "
      "aborted attempt's value can survive",
      Findings);
  if (Branch->Begin != Branch->End)
    addNote(Report, {Point.Function, Branch->End - 1},
            "the next attempt may read other data, and skip the assignment "
            "here");
  addNote(Report, Point,
          "reset it at the top of the callback, or assign it on every path");
}

/// Checks a compound assignment other than an addition, such as `|=`.
static void checkAccumulation(const NonIdempotentWriteEvent &Write,
                              FindingCollector &Findings) {
  if (!accumulatesResult(getTraceInCallback(Write.Trace)))
    return;
  Finding &Report =
      reportWrite(Write,
                  "a Commit callback merges a result into an outer variable, "
                  "so an aborted attempt's value can survive",
                  Findings);
  addNote(Report, Write.Trace->Endpoint, "reset it at the top of the callback");
}

static void checkUpdate(AnalysisManager &Analyses,
                        const NonIdempotentWriteEvent &Write,
                        const ir::AppendInst &Update,
                        FindingCollector &Findings) {
  const ProgramPoint Point = Write.Trace->Endpoint;
  if (isResetOnRetry(Analyses.Conditions, Point) ||
      isResetByLoop(Analyses.Prog, Analyses.Dependencies, Point) ||
      runsInOneAttempt(Analyses.Prog, Point) ||
      runsOnlyOnFirstCall(Analyses.Prog, Analyses.Conditions, Point))
    return;
  if (Update.IsIrreversible) {
    Finding &Report = reportWrite(
        Write,
        std::format("a Commit callback calls {}, which must happen only once",
                    getQuotedName(Point)),
        Findings);
    return addNote(Report, Point,
                   "it takes effect even if the attempt is aborted; call it "
                   "after Commit has returned");
  }
  const bool IsCounter =
      countsAttempts(Analyses.Prog, Analyses.Conditions, Analyses.SideEffects,
                     getTraceInCallback(Write.Trace));
  if (IsCounter && !flowsIntoRequest(Analyses.Prog, Analyses.Dependencies,
                                     Write.Trace->CalleeTrace))
    return;

  const bool HasName = !Point.getInstruction().DisplayName.empty();
  Finding &Report = reportWrite(
      Write,
      std::format("a Commit callback {} {}, which outlives the attempt",
                  Update.IsConsuming ? "moves from" : "adds to",
                  HasName ? getQuotedName(Point) : "state"),
      Findings);
  if (Update.IsConsuming) {
    addNote(Report, Point, "the next attempt finds it empty; copy it");
    Report.Fix = RemoveMoveFix{};
  } else {
    addNote(Report, Point,
            IsCounter ? "its value is sent to Spanner, and each attempt sends "
                        "another; compute it before the Commit"
                      : "each attempt adds again; reset it at the top of the "
                        "callback, or assign it");
  }
}

void checkRetryUnsafe(AnalysisManager &Analyses, FindingCollector &Findings) {
  for (const auto &Write : Analyses.getEvents<NonIdempotentWriteEvent>()) {
    const ir::Instruction &Inst = Write.Trace->Endpoint.getInstruction();
    if (const auto *Update = Inst.getIf<ir::AppendInst>())
      checkUpdate(Analyses, Write, *Update, Findings);
    else if (Inst.is<ir::ComputeInst>())
      checkAccumulation(Write, Findings);
    else
      checkAssignment(Analyses, Write, Findings);
  }
}

} // namespace spanner_tidy
