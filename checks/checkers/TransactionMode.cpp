//===--- TransactionMode.cpp - spanner-transaction-mode -------------------===//
//
// Reports a request that the mode of its transaction rejects, and partitioned
// DML that is not idempotent. syntactic/LiteralDmlCheck.cpp reports the
// statements that are literals or constants.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "checks/diagnostics/StatementMessages.h"
#include "checks/support/Format.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns true if every path to \p Use passes \p Origin. Otherwise the choice
/// is made at run time, and a condition that the analysis cannot evaluate may
/// keep the two apart.
static bool isFixedBefore(const Program &Prog, const CallTrace *Origin,
                          const CallTrace *Use) {
  return Prog.getDominatorTree(*Use->CallSite.Function)
      .dominates(Prog.getBlockIndex(Origin->CallSite),
                 Prog.getBlockIndex(Use->CallSite));
}

/// Returns true if the call that creates \p Subject can yield either mode.
static bool hasVaryingMode(const AnalysisManager &Analyses,
                           const Resource &Subject) {
  const ir::ResourceKind OtherKind = Subject.Kind == ir::ResourceKind::Snapshot
                                         ? ir::ResourceKind::Transaction
                                         : ir::ResourceKind::Snapshot;
  return any_of(Analyses.getHistoriesAcquiredAt(Subject.Origin->CallSite),
                [&](const ResourceHistory *History) {
                  return History->Kind == OtherKind;
                });
}

static void reportModeMismatch(const ModeMismatchEvent &Use,
                               FindingCollector &Findings) {
  const CallTrace *Trace = getTraceInCallback(Use.Trace);
  const bool IsReadOnly = Use.Subject.Kind == ir::ResourceKind::Snapshot;
  const std::string Name = getQuotedName(Trace->Endpoint);
  const bool IsQuery =
      Trace->Endpoint.getInstruction().get<ir::RequireInst>().IsOnlyForDml;
  Finding &Report = Findings.report(
      Trace->CallSite, std::format("Spanner rejects {} in a {} transaction",
                                   IsQuery ? "DML" : Name,
                                   IsReadOnly ? "read-only" : "read-write"));
  addNote(Report, Use.Subject.Origin->Endpoint,
          IsReadOnly ? "the transaction is created here, as read-only"
                     : "the transaction is created here, as read-write");
  addCallTraceNotes(Report, Trace, "the request is sent here");
  addNote(Report, Trace->CallSite,
          IsReadOnly ? "use a read-write transaction to write; a read-only one "
                       "needs no commit and no rollback"
                     : "only a read-only transaction can be partitioned");
}

static void reportUnsuitableStatement(const UnsuitableStatementEvent &Use,
                                      FindingCollector &Findings) {
  const StatementMessages &Messages =
      Use.Trace->Endpoint.getInstruction().is<ir::ReplayInst>()
          ? NonIdempotentDmlMessages
          : ReadOnlyDmlMessages;
  const ProgramPoint Point = Use.Trace->CallSite;
  Finding &Report = Findings.report(Point, Messages.Defect);
  addNote(Report, Use.Marker->Endpoint, Messages.Statement);
  addCallTraceNotes(Report, Use.Trace, "the statement is sent here");
  addNote(Report, Point, Messages.Advice);
}

void checkTransactionMode(AnalysisManager &Analyses,
                          FindingCollector &Findings) {
  // Such a request fails on every run, so a test that has one expects it to.
  const auto ShouldReport = [&](const CallTrace *Origin, const CallTrace *Use) {
    return !Analyses.Tests.isTestCode(*Use->CallSite.Function) &&
           isFixedBefore(Analyses.Prog, Origin, Use);
  };
  for (const auto &Use : Analyses.getEvents<ModeMismatchEvent>())
    if (ShouldReport(Use.Subject.Origin, Use.Trace) &&
        !hasVaryingMode(Analyses, Use.Subject))
      reportModeMismatch(Use, Findings);
  for (const auto &Use : Analyses.getEvents<UnsuitableStatementEvent>())
    if (ShouldReport(Use.Marker, Use.Trace))
      reportUnsuitableStatement(Use, Findings);
}

} // namespace spanner_tidy
