//===--- UseAfterFinish.cpp - spanner-use-after-finish --------------------===//
//
// Reports a transaction, a session or an iterator that is used after its
// release, and a transaction that is used after a move.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace spanner_tidy {

using TraceSet = DenseSet<const CallTrace *>;

static const char *getMessage(const Resource &Subject) {
  if (Subject.Kind == ir::ResourceKind::Session)
    return "this session is used after it was deleted";
  if (Subject.Kind == ir::ResourceKind::Iterator)
    return "this iterator is advanced after it was stopped";
  if (Subject.hasAnyFlag(ResourceFlags::ManagedBySDK))
    return "this transaction is used after its Commit callback has returned";
  if (Subject.LastTransition &&
      Subject.LastTransition->Endpoint.getInstruction().isRollback())
    return "this transaction is used after it was rolled back";
  return "this transaction is used after it was committed";
}

/// Returns true if one call contains both \p End and \p Use, and the callee has
/// its own entry in \p InvalidUses.
static bool isReportedInCallee(const CallTrace *Use, const CallTrace *End,
                               const TraceSet &InvalidUses) {
  if (!End || End->CallSite != Use->CallSite)
    return false;
  for (const CallTrace *Suffix = Use->CalleeTrace; Suffix;
       Suffix = Suffix->CalleeTrace)
    if (InvalidUses.contains(Suffix))
      return true;
  return false;
}

/// Returns the suffix of \p Use that starts where the late use is written. A
/// lambda that a library calls at once, as `and_then` does, is part of the
/// function.
static const CallTrace *skipContinuations(const CallTrace *Use) {
  while (Use->CalleeTrace &&
         Use->CallSite.getInstruction().is<ir::InvokeInst>() &&
         Use->CalleeTrace->CallSite.Function->Body.Kind ==
             ir::FunctionKind::Lambda)
    Use = Use->CalleeTrace;
  return Use;
}

static void reportUseAfterRelease(const UseAfterReleaseEvent &Use,
                                  FindingCollector &Findings) {
  const CallTrace *Trace = skipContinuations(Use.Trace);
  const ProgramPoint Point = Trace->CallSite;
  Finding &Report = Findings.report(Point, getMessage(Use.Subject));
  if (const CallTrace *Release = Use.Subject.LastTransition)
    addNote(Report, Release->CallSite, "it ends here");
  addCallTraceNotes(Report, Trace, "it is used here");
  if (Use.Subject.State == Typestate::Committed &&
      Use.Trace->Endpoint.getInstruction().isCommit())
    addNote(Report, Point,
            "a second Commit may report success and drop its mutations");
}

static void reportUseAfterMove(const UseAfterMoveEvent &Use,
                               FindingCollector &Findings) {
  Finding &Report = Findings.report(
      Use.Trace->CallSite, "this transaction is used after it was moved from");
  if (Use.Move)
    addNote(Report, Use.Move->CallSite, "it is moved from here");
  addCallTraceNotes(Report, Use.Trace, "it is used here");
}

void checkUseAfterFinish(AnalysisManager &Analyses,
                         FindingCollector &Findings) {
  TraceSet InvalidUses;
  for (const auto &Use : Analyses.getEvents<UseAfterReleaseEvent>())
    InvalidUses.insert(Use.Trace);

  for (const auto &Use : Analyses.getEvents<UseAfterReleaseEvent>()) {
    // The leak checks report a scope guard that is an unnamed temporary.
    if (const ResourceHistory *History =
            Analyses.findHistory(Use.Subject.Origin);
        History && History->findReleaseByUnnamedGuard())
      continue;
    if (!isReportedInCallee(Use.Trace, Use.Subject.LastTransition, InvalidUses))
      reportUseAfterRelease(Use, Findings);
  }
  for (const auto &Use : Analyses.getEvents<UseAfterMoveEvent>())
    if (!isReportedInCallee(Use.Trace, Use.Move, InvalidUses))
      reportUseAfterMove(Use, Findings);
}

} // namespace spanner_tidy
