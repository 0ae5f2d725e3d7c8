//===--- NestedTransaction.cpp - spanner-nested-transaction ---------------===//
//
// Reports a Commit callback that commits, or that reads outside its
// transaction.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ClientIdentity.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"

namespace spanner_tidy {

namespace {

struct Wording {
  const char *Message;
  const char *Consequence;
};

} // namespace

constexpr Wording OwnTransactionEnded{
    "a Commit callback ends its own transaction, which is for the SDK to do",
    "the outer Commit may then report success and drop the mutations; return "
    "them, or an error"};

constexpr Wording OutsideRead{
    "this read is outside the transaction of its Commit callback",
    "it takes no locks and misses the transaction's own writes"};

constexpr Wording SecondCommit{
    "a second transaction is committed inside a Commit callback",
    "it is repeated by each retry, survives a rollback, and may wait for the "
    "outer one's locks"};

/// Returns true if the request of \p Nested goes to the database of its Commit.
static bool isOnSameDatabase(AnalysisManager &Analyses, UseIndex &Uses,
                             const NestedTransactionEvent &Nested) {
  const ClientRelation Relation =
      compareClients(Analyses.Prog, Analyses.Calls, Uses, Analyses.Dependencies,
                     *Nested.Trace);
  // The executor has one value for all elements of a container.
  return Relation == ClientRelation::Same ||
         (Relation == ClientRelation::Unknown && Nested.HasSameClient);
}

void checkNestedTransaction(AnalysisManager &Analyses,
                            FindingCollector &Findings) {
  UseIndex Uses(Analyses.Prog);
  for (const auto &Nested : Analyses.getEvents<NestedTransactionEvent>()) {
    if (!Nested.EndsOwnTransaction && !isOnSameDatabase(Analyses, Uses, Nested))
      continue;
    const CallTrace *Trace = getTraceInCallback(Nested.Trace);
    const bool IsRead = !Nested.EndsOwnTransaction &&
                        !Trace->Endpoint.getInstruction().isCommit();
    const Wording &Text = Nested.EndsOwnTransaction ? OwnTransactionEnded
                          : IsRead                  ? OutsideRead
                                                    : SecondCommit;
    Finding &Report = Findings.report(Trace->CallSite, Text.Message);
    addNote(Report, Nested.Commit->CallSite, "the callback is run here");
    addCallTraceNotes(Report, Trace,
                      getQuotedName(Trace->Endpoint) + " is called here");
    addNote(Report, Trace->CallSite, Text.Consequence);
    // A transaction is valid only on the connection that has begun it.
    if (IsRead && !Trace->CalleeTrace && Nested.HasSameClient)
      Report.Fix = PassTransactionFix{};
  }
}

} // namespace spanner_tidy
