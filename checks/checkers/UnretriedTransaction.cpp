//===--- UnretriedTransaction.cpp - spanner-unretried-transaction ---------===//
//
// Reports code that does not run all of an aborted transaction again: a retry
// within the transaction, a retry of only its commit, or no retry at all.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/FailurePaths.h"
#include "checks/analysis/PathQueries.h"
#include "checks/analysis/StatusUses.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

static void reportRetryInTransaction(const RetryInTransactionEvent &Retry,
                                     FindingCollector &Findings) {
  const CallTrace *Trace = getTraceInCallback(Retry.Trace);
  const bool IsCommit =
      Trace->Endpoint.getInstruction().get<ir::RequestInst>().IsCommit;
  Finding &Report = Findings.report(
      Trace->CallSite,
      std::format("a failed {} is retried in the same transaction, which may "
                  "have been aborted",
                  IsCommit ? "commit" : "statement"));
  if (Trace != Retry.Trace)
    addNote(Report, Retry.Trace->CallSite, "it is retried here");
  addCallTraceNotes(Report, Trace, "the request is sent here");
  addNote(Report, Trace->CallSite,
          "after an abort every request of the transaction fails; run all of "
          "it again in a new transaction, or exclude that code first");
}

/// Reports the branches that leave a retry loop when a statement is aborted,
/// although that loop starts another attempt when its commit is.
static void reportAbandonedAttempts(AnalysisManager &Analyses,
                                    FindingCollector &Findings) {
  DenseMap<std::pair<const LinkedFunction *, uint32_t>, ProgramPoint> Commits;
  DenseSet<ProgramPoint> RetriedRequests;
  const auto GetLoop = [](const RetryDecisionEvent &Decision) {
    return std::pair(Decision.Trace->CallSite.Function, Decision.LoopHeader);
  };
  for (const auto &Decision : Analyses.getEvents<RetryDecisionEvent>())
    if (Decision.IsRetried && Decision.IsCommit)
      Commits.try_emplace(GetLoop(Decision), Decision.Trace->CallSite);
    else if (Decision.IsRetried)
      RetriedRequests.insert(Decision.Request->CallSite);

  for (const auto &Decision : Analyses.getEvents<RetryDecisionEvent>()) {
    const ProgramPoint Branch = Decision.Trace->CallSite;
    const ProgramPoint CommitBranch = Commits.lookup(GetLoop(Decision));
    if (Decision.IsCommit || !CommitBranch ||
        RetriedRequests.contains(Decision.Request->CallSite) ||
        Analyses.Tests.runsOnMocks(*Branch.Function))
      continue;
    Finding &Report = Findings.report(
        Branch, "this retry loop gives up if a statement is aborted");
    addNote(Report, Decision.Request->CallSite,
            "the transaction may be aborted here");
    addNote(Report, CommitBranch, "an aborted commit is retried here");
    addNote(Report, Branch,
            "an abort of a statement is as normal as one of the commit; start "
            "another attempt for both, or use a Commit callback");
  }
}

/// Returns the commit of \p History, if that is all that happens to a
/// transaction of the SDK's client, within one function. Otherwise returns
/// null.
static ProgramPoint findOnlyCommit(const ResourceHistory &History) {
  const auto *Acquire =
      History.getAcquisitionPoint().getInstruction().getIf<ir::AcquireInst>();
  if (History.Kind != ir::ResourceKind::Transaction || !Acquire ||
      Acquire->Condition != ir::AcquireCondition::Always ||
      History.outlivesFunction() ||
      History.hasFlagAtAnyEvent(ResourceFlags::Used | ResourceFlags::Escaped |
                                ResourceFlags::Borrowed))
    return {};
  ProgramPoint Commit;
  for (const auto &Release : History.getEvents<ReleasedEvent>()) {
    const ProgramPoint Point = Release.Trace->CallSite;
    if (Point.getInstruction().isCommit() && (!Commit || Commit == Point))
      Commit = Point;
    else if (Release.Subject.State == Typestate::Unused)
      return {};
  }
  return Commit;
}

/// Returns true if the argument for the mutations of \p Commit is `{}`.
static bool commitsNothing(ProgramPoint Commit) {
  const ir::Function &Body = Commit.Function->Body;
  const auto *Request = ProgramPoint{Commit.Function, Commit.Index + 1}
                            .getInstruction()
                            .getIf<ir::RequestInst>();
  if (!Request)
    return false;
  const auto [Path, Definition] = findOriginalValue(Body, Request->Statement);
  const auto *Size = Definition ? Definition->getIf<ir::SetInst>() : nullptr;
  return Size && Size->Integer == 0 && Path == Request->Statement;
}

/// Returns true if the function of \p Commit, or a caller, may handle an abort.
static bool mayHandleAbort(AnalysisManager &Analyses, ProgramPoint Commit) {
  const Program &Prog = Analyses.Prog;
  const LinkedFunction &Function = *Commit.Function;
  const StatusUses Uses = findStatusUses(
      Prog, Commit, Commit.getInstruction().get<ir::ReleaseInst>().Status);
  const auto MayTestCode = [](ProgramPoint Read) {
    const ir::Instruction &Inst = Read.getInstruction();
    const auto *Equal = Inst.getIf<ir::EqualInst>();
    const auto *Call = Inst.getIf<ir::CallInst>();
    return (Equal && Equal->TestsAborted) ||
           (Call && Call->IsUserCode && Call->TakesStatus && Call->Dest) ||
           Inst.is<ir::CopyInst, ir::MoveInst>();
  };
  return !Uses.Returns.empty() || any_of(Uses.Reads, MayTestCode) ||
         findRetryLoop(Prog, Commit) ||
         any_of(Analyses.Calls.getIncomingEdges(Function),
                [&](const CallEdge &Edge) {
                  return findRetryLoop(Prog, Edge.Source) ||
                         findRetryLoop(Prog, Edge.Invocation);
                });
}

static void reportSingleCommits(AnalysisManager &Analyses,
                                FindingCollector &Findings) {
  for (const ResourceHistory &History : Analyses.getHistories()) {
    const ProgramPoint Commit = findOnlyCommit(History);
    // A test has no concurrent transactions unless it starts them.
    if (!Commit || Analyses.Prog.hasTests(Commit.Function->Module) ||
        commitsNothing(Commit) || mayHandleAbort(Analyses, Commit))
      continue;
    Finding &Report = Findings.report(
        Commit, "this transaction is committed once, and is not retried if it "
                "is aborted");
    addNote(Report, History.getAcquisitionPoint(),
            "it is made here, and runs no statement");
    addNote(Report, Commit,
            "Spanner aborts transactions in normal operation; the overload "
            "that takes only the mutations retries them");
    Report.Fix = CommitMutationsFix{};
  }
}

void checkUnretriedTransaction(AnalysisManager &Analyses,
                               FindingCollector &Findings) {
  for (const auto &Retry : Analyses.getEvents<RetryInTransactionEvent>())
    if (!Analyses.Tests.runsOnMocks(*Retry.Trace->CallSite.Function))
      reportRetryInTransaction(Retry, Findings);
  reportAbandonedAttempts(Analyses, Findings);
  reportSingleCommits(Analyses, Findings);
}

} // namespace spanner_tidy
