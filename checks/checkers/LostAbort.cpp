//===--- LostAbort.cpp - spanner-lost-abort -------------------------------===//
//
// Reports a Commit callback that hides the code of an abort, or that invents
// it.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns the suffix of \p Trace that starts in the function which chooses the
/// error. A helper that neither uses Spanner nor receives a status only builds
/// the error that its caller has chosen.
static const CallTrace *findChoiceOfError(const CallGraph &Calls,
                                          const CallTrace *Trace) {
  Trace = getTraceInCallback(Trace);
  while (Trace->CalleeTrace &&
         (Trace->CallSite.getInstruction().takesStatus() ||
          Calls.isRelevant(*Trace->CalleeTrace->CallSite.Function)))
    Trace = Trace->CalleeTrace;
  return Trace;
}

static void reportInventedAbort(const LostAbortEvent &Lost,
                                const CallTrace *Error,
                                FindingCollector &Findings) {
  Finding &Report = Findings.report(
      Error->CallSite,
      "a Commit callback reports an error of its own as an abort");
  addNote(Report, Lost.Trace->CallSite, "the callback is run here");
  addCallTraceNotes(Report, Error, "the code of an abort is set here");
  addNote(Report, Error->CallSite,
          "Commit runs the callback again until its policy expires, and does "
          "not roll back the attempts; use another code");
}

static void reportHiddenAbort(const LostAbortEvent &Lost,
                              const CallTrace *Error,
                              FindingCollector &Findings) {
  const bool IsThrow = Error->Endpoint.getInstruction().is<ir::ThrowInst>();
  Finding &Report = Findings.report(
      Error->CallSite,
      IsThrow ? "a Commit callback throws for a failed request, so an aborted "
                "transaction is not retried"
              : "a Commit callback replaces the code of a failed request, so "
                "an aborted transaction is not retried");
  addNote(Report, Lost.Trace->CallSite, "the callback is run here");
  if (Lost.Request->CalleeTrace)
    addNote(Report, Lost.Request->Endpoint,
            "the transaction may be aborted here");
  addCallTraceNotes(Report, Error,
                    IsThrow ? "the exception is thrown here"
                            : "the other code is set here");
  addNote(Report, Error->CallSite,
          "Commit runs the callback again only for the code of an abort; "
          "return a status with the original code");
  if (!IsThrow && !Error->CalleeTrace)
    Report.Fix = KeepStatusCodeFix{};
}

void checkLostAbort(AnalysisManager &Analyses, FindingCollector &Findings) {
  for (const auto &Lost : Analyses.getEvents<LostAbortEvent>()) {
    const LinkedFunction &Committer = *Lost.Trace->CallSite.Function;
    const CallTrace *Error = findChoiceOfError(Analyses.Calls, Lost.Trace);
    if (Lost.Request) {
      if (!Analyses.Tests.runsOnMocks(Committer))
        reportHiddenAbort(Lost, Error, Findings);
    } else if (!Analyses.Prog.hasTests(Error->CallSite.Function->Module)) {
      // A test invents an abort in order to exercise the retry.
      reportInventedAbort(Lost, Error, Findings);
    }
  }
}

} // namespace spanner_tidy
