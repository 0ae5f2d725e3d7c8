//===--- UncheckedStatus.cpp - spanner-unchecked-status -------------------===//
//
// Reports a failure that can pass for success. The models find the values that
// are used before a test, and the failed rows that are skipped. That no path
// reads a status is a property of all paths, which findStatusUses decides.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/PathQueries.h"
#include "checks/analysis/StatusUses.h"
#include "checks/analysis/UseIndex.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "checks/models/SqlQuery.h"
#include "checks/support/Format.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace spanner_tidy {

namespace {

/// A status that a request, or a call that leads to one, leaves to its caller.
struct StatusResult {
  const CallTrace *Request;
  ir::AccessPath Status;
  /// See RequestInst::PartialResults.
  ir::AccessPath PartialResults;
};

/// Searches the program for statuses that no path reads. The callers of a
/// function that returns a status receive the duty to read it.
class UnreadStatusFinder {
public:
  UnreadStatusFinder(AnalysisManager &Analyses, FindingCollector &Findings)
      : Analyses(Analyses), Prog(Analyses.Prog), Findings(Findings),
        Index(Prog) {}

  void checkProgram();

private:
  void checkInstruction(ProgramPoint Point);
  void checkRows(ProgramPoint Point, const ir::AdvanceInst &Advance);
  void checkResult(const StatusResult &Result);
  void checkBatchResult(const StatusResult &Result, const StatusUses &Uses);
  void checkWrapper(const CallTrace *Request);
  void enqueueCallers(const StatusResult &Returned);

  AnalysisManager &Analyses;
  const Program &Prog;
  FindingCollector &Findings;
  UseIndex Index;
  std::vector<StatusResult> Worklist;
  /// The functions whose callers are enqueued, each with whether that is for
  /// the status of a batch.
  DenseSet<std::pair<const LinkedFunction *, unsigned>> Wrappers;
};

} // namespace

/// Adds the note that says where the request of \p Trace is sent.
static void addRequestNotes(Finding &Report, const CallTrace *Trace) {
  if (Trace->CalleeTrace)
    addCallTraceNotes(Report, Trace, "the request that may fail is here");
}

static void reportUntestedUnwrap(ProgramPoint Point, const CallTrace *Request,
                                 FindingCollector &Findings) {
  const ir::Instruction &Source = Request->CallSite.getInstruction();
  const bool IsRow =
      Source.is<ir::AdvanceInst, ir::UnwrapInst, ir::RepeatInst>();
  Finding &Report = Findings.report(
      Point, std::format("this {} is used before its status is tested",
                         IsRow ? "row" : "result"));
  addNote(Report, Request->CallSite,
          IsRow ? "a failed query arrives here as a row that holds an error"
                : getQuotedName(Request->CallSite) + " may fail here");
  addNote(Report, Point,
          "after a failure there is no value, so the behavior is undefined");
  Report.Fix = ReturnStatusFix{ReturnStatusFix::Kind::UntestedUnwrap};
}

void UnreadStatusFinder::enqueueCallers(const StatusResult &Returned) {
  const LinkedFunction &Wrapper = *Returned.Request->CallSite.Function;
  if (!Wrappers.insert({&Wrapper, Returned.PartialResults ? 1 : 0}).second)
    return;
  Analyses.Dependencies.requestReferences(Wrapper);
  for (const ProgramPoint Call : Index.findCalls(Wrapper)) {
    const auto *Inst = Call.getInstruction().getIf<ir::CallInst>();
    if (!Inst || !Inst->Dest)
      continue;
    const auto Rebase = [&](const ir::AccessPath &Path) {
      ir::AccessPath Rebased = Path ? Inst->Dest : Path;
      append_range(Rebased.Elements, Path.Elements);
      return Rebased;
    };
    Worklist.push_back({Prog.getCallTrace(Call, Returned.Request),
                        Rebase(Returned.Status),
                        Rebase(Returned.PartialResults)});
  }
}

/// Enqueues the callers of the function in which \p Request starts, if its
/// result is a status.
void UnreadStatusFinder::checkWrapper(const CallTrace *Request) {
  const ir::AccessPath Result(ir::ResultVariable);
  const ir::ResultKind Kind = Request->CallSite.Function->Body.Returns;
  // The exit code of `main` is a status too, but `main` has no caller.
  if (Kind == ir::ResultKind::Status)
    enqueueCallers({Request, Result});
  else if (Kind == ir::ResultKind::StatusWrapper)
    enqueueCallers({Request, Result / ir::PathElement::ErrorCode});
}

/// Returns true if \p Point compares two values, other than to end a loop.
static bool isComparison(const Program &Prog, ProgramPoint Point) {
  const ir::Instruction &Inst = Point.getInstruction();
  const auto *Compute = Inst.getIf<ir::ComputeInst>();
  const Loop *EnclosingLoop = Prog.getLoopFor(Point);
  return (Inst.is<ir::EqualInst>() ||
          (Compute && Compute->Operator >= ir::BinaryOperator::Less)) &&
         (!EnclosingLoop || EnclosingLoop->Header != Prog.getBlockIndex(Point));
}

void UnreadStatusFinder::checkBatchResult(const StatusResult &Result,
                                          const StatusUses &Uses) {
  const ProgramPoint Point = Result.Request->CallSite;
  if (!Uses.Reads.empty() ||
      any_of(findStatusUses(Prog, Point, Result.PartialResults).Reads,
             [&](ProgramPoint Read) { return isComparison(Prog, Read); }))
    return;
  if (!Uses.Returns.empty()) {
    if (Uses.Returns.front().Elements == Result.Status.Elements)
      enqueueCallers(Result);
    return;
  }
  // A test expects the call itself to fail, or verifies what the batch has
  // changed. A callback or a helper that returns a result does neither.
  if (Analyses.Tests.isTestCode(*Point.Function) &&
      Point.Function->Body.Returns == ir::ResultKind::Void)
    return;
  Finding &Report = Findings.report(
      Point, "the status inside the result of this batch is never read");
  addRequestNotes(Report, Result.Request);
  addNote(Report, Point,
          "the call succeeds even if a statement fails; the earlier statements "
          "are then committed without the rest");
  Report.Fix = ReturnStatusFix{ReturnStatusFix::Kind::UnreadBatchStatus};
}

static bool isWrite(const CallTrace *Request) {
  const auto *Inst =
      Request->Endpoint.getInstruction().getIf<ir::RequestInst>();
  return Inst && Inst->IsWrite;
}

/// Returns true if a failure of \p Request loses nothing that its caller needs:
/// it reads metadata that is not used, or it is a best-effort deletion.
static bool isFailureHarmless(const CallTrace *Request) {
  const auto *Inst =
      Request->Endpoint.getInstruction().getIf<ir::RequestInst>();
  if (!Inst || Inst->Transaction)
    return false;
  // Outside a transaction, only a deletion returns nothing but its status.
  const ir::Function &Caller = Request->CallSite.Function->Body;
  return !Inst->IsWrite || (Inst->Status.Elements.empty() &&
                            (Caller.Kind == ir::FunctionKind::Destructor ||
                             Caller.HasCleanupName));
}

void UnreadStatusFinder::checkResult(const StatusResult &Result) {
  const ProgramPoint Point = Result.Request->CallSite;
  if (Analyses.Tests.runsOnMocks(*Point.Function))
    return;
  const StatusUses Uses = findStatusUses(Prog, Point, Result.Status);
  if (Result.PartialResults)
    return checkBatchResult(Result, Uses);
  if (!Uses.isIgnored()) {
    if (!Uses.IsReported)
      checkWrapper(Result.Request);
    return;
  }
  if (Uses.Unwrap) {
    // A test that compares what it has read fails if the read has failed.
    if (!Analyses.Tests.isTestCode(*Point.Function) || isWrite(Result.Request))
      reportUntestedUnwrap(Uses.Unwrap, Result.Request, Findings);
    return;
  }
  if (isFailureHarmless(Result.Request))
    return;

  Finding &Report = Findings.report(
      Point, std::format("the status of {} is {}", getQuotedName(Point),
                         Uses.IsStored ? "never read" : "discarded"));
  addRequestNotes(Report, Result.Request);
  addNote(Report, Point,
          "a failure passes for success; test the status, or cast the result "
          "to void if that is meant");
  Report.Fix = ReturnStatusFix{ReturnStatusFix::Kind::UnreadResult};
}

void UnreadStatusFinder::checkRows(ProgramPoint Point,
                                   const ir::AdvanceInst &Advance) {
  // Either operand of the comparison may be the end.
  bool IsUnused = true;
  for (const ir::AccessPath &Cursor : {Advance.Resource, Advance.OtherCursor}) {
    const StatusUses Uses = findStatusUses(Prog, Point,
                                           Cursor / ir::PathElement::Deref /
                                               ir::PathElement::ErrorCode);
    if (!Uses.isIgnored() && !Uses.IsReported)
      checkWrapper(Prog.getCallTrace(Point));
    IsUnused &= Uses.isIgnored() && !Uses.Unwrap &&
                Cursor.Root >= Point.Function->Body.getFirstLocal();
  }
  const Loop *RowLoop = Prog.getLoopFor(Point);
  if (!IsUnused || !RowLoop || RowLoop->Header != Prog.getBlockIndex(Point) ||
      Analyses.Tests.runsOnMocks(*Point.Function))
    return;
  Finding &Report =
      Findings.report(Point, "this loop never reads the status of its rows");
  addNote(Report, Point,
          "a failed query arrives as a row that holds an error, and passes for "
          "one more row; test each row");
}

void UnreadStatusFinder::checkInstruction(ProgramPoint Point) {
  const ir::Instruction &Inst = Point.getInstruction();
  if (const auto *Request = Inst.getIf<ir::RequestInst>();
      Request && Request->Kind == ir::ResourceKind::None) {
    checkResult(
        {Prog.getCallTrace(Point), Request->Status, Request->PartialResults});
  } else if (const auto *Advance = Inst.getIf<ir::AdvanceInst>();
             Advance && Advance->Kind == ir::ResourceKind::Cursor &&
             !Advance->IsOnlyIfTracked) {
    checkRows(Point, *Advance);
  }
}

void UnreadStatusFinder::checkProgram() {
  for (const LinkedFunction &Function : Prog.getFunctions())
    for (const uint32_t Position :
         seq<uint32_t>(Function.Body.Instructions.size()))
      checkInstruction({&Function, Position});
  // A check appends to the list, so it needs a copy of the element.
  size_t CheckedCount = 0;
  while (CheckedCount != Worklist.size())
    checkResult(StatusResult(Worklist[CheckedCount++]));
}

/// Returns true if the row stream that \p Acquisition creates is visibly that
/// of a read or a query that may have no rows.
static bool mayHaveNoRows(ProgramPoint Acquisition) {
  const auto *Request =
      ProgramPoint{Acquisition.Function, Acquisition.Index + 1}
          .getInstruction()
          .getIf<ir::RequestInst>();
  if (!Request || !Request->Statement)
    return Request != nullptr;
  const ir::Instruction *Definition =
      findOriginalValue(Acquisition.Function->Body, Request->Statement).second;
  const auto *Text = Definition ? Definition->getIf<ir::SetInst>() : nullptr;
  return Text && maySelectNoRows(Text->String);
}

static void reportUntestedCursor(const UntestedCursorEvent &Access,
                                 FindingCollector &Findings) {
  const ProgramPoint Point = Access.Trace->Endpoint;
  Finding &Report = Findings.report(
      Point, "this row iterator is dereferenced before it is compared with "
             "the end");
  addNote(Report, Access.Subject.Origin->Endpoint,
          "the result of this request may have no rows");
  addNote(Report, Point,
          "the iterator is then at the end, and does not refer to a row");
}

static void reportSkippedFailure(ProgramPoint Test,
                                 FindingCollector &Findings) {
  Finding &Report = Findings.report(
      Test, "a failed row is skipped, and the function goes on to report "
            "success");
  addNote(Report, Test,
          "an error ends the stream, so the caller takes a part of the rows "
          "for all of them; return the status of the row");
  Report.Fix = ReturnStatusFix{ReturnStatusFix::Kind::SkippedRow};
}

void checkUncheckedStatus(AnalysisManager &Analyses,
                          FindingCollector &Findings) {
  // In a test, UnreadStatusFinder reports the untested result of a write.
  for (const auto &Unwrap : Analyses.getEvents<UntestedUnwrapEvent>())
    if (!Analyses.Tests.isTestCode(*Unwrap.Trace->CallSite.Function))
      reportUntestedUnwrap(Unwrap.Trace->Endpoint, Unwrap.Request, Findings);
  // A test knows the rows that it has written.
  for (const auto &Access : Analyses.getEvents<UntestedCursorEvent>())
    if (!Analyses.Prog.hasTests(Access.Trace->CallSite.Function->Module) &&
        mayHaveNoRows(Access.Subject.Origin->Endpoint))
      reportUntestedCursor(Access, Findings);
  // It also notices a missing row, when it compares those that it has read.
  for (const auto &Skip : Analyses.getEvents<SkippedFailureEvent>())
    if (!Analyses.Prog.hasTests(Skip.Trace->CallSite.Function->Module))
      reportSkippedFailure(Skip.Trace->CallSite, Findings);
  UnreadStatusFinder(Analyses, Findings).checkProgram();
}

} // namespace spanner_tidy
