//===--- AbortModel.cpp - Failures within a transaction -------------------===//

#include "checks/models/AbortModel.h"
#include "checks/analysis/FailurePaths.h"
#include "checks/analysis/PathQueries.h"
#include "checks/models/CommitCallbackModel.h"
#include "checks/models/NodeAttributes.h"
#include "checks/symbolic/ValueRange.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// The canonical code of an abort, which all status types share.
constexpr int64_t AbortedCode = 10;

namespace {

struct AbortLabels {
  /// These lead to the attempt: the second from the status of a commit, and the
  /// first from any other node.
  EdgeLabel Attempt = EdgeLabel::getNamedWeak(ir::hashName("attempt"));
  EdgeLabel Commit = EdgeLabel::getNamedWeak(ir::hashName("attempt of commit"));
  /// These lead from the attempt to its latest failure, and to a copy of that
  /// from the time of the latest `throw`.
  EdgeLabel Failure = EdgeLabel::getNamedWeak(ir::hashName("failure"));
  EdgeLabel Thrown = EdgeLabel::getNamedWeak(ir::hashName("thrown failure"));
};

} // namespace

static const AbortLabels &getAbortLabels() {
  static const AbortLabels Labels;
  return Labels;
}

/// Returns the attempt to which \p Id belongs, or NoNode. \p Id may be NoNode.
static NodeId findAttempt(const ProgramState &State, NodeId Id) {
  if (Id == NoNode)
    return NoNode;
  const NodeId Attempt = State[Id].findEdgeTarget(getAbortLabels().Attempt);
  return Attempt != NoNode ? Attempt
                           : State[Id].findEdgeTarget(getAbortLabels().Commit);
}

/// Returns the target of the edge \p Label of \p Attempt, if that is a failure
/// which may be an abort. Otherwise returns null.
static const HeapNode *findPossibleAbort(const ProgramState &State,
                                         NodeId Attempt, EdgeLabel Label) {
  const NodeId Id = State[Attempt].findEdgeTarget(Label);
  return Id != NoNode && State[Id].hasAnyTag(tags::RequestStatus) ? &State[Id]
                                                                  : nullptr;
}

bool AbortModel::isAbortExcluded(const HeapNode &Status) {
  return Status.isInteger() ? Status.Data != AbortedCode
                            : Status.hasEdge(getDisequalityLabel(AbortedCode));
}

void AbortModel::linkRow(ProgramState &State, NodeId Stream, NodeId Status) {
  if (const NodeId Attempt = findAttempt(State, Stream); Attempt != NoNode)
    State.setEdge(Status, getAbortLabels().Attempt, Attempt);
}

void AbortModel::recordFailure(ProgramState &State, NodeId Status) {
  if (const NodeId Attempt = findAttempt(State, Status); Attempt != NoNode)
    State.setEdge(Attempt, getAbortLabels().Failure, Status);
}

void AbortModel::unlinkStatus(ProgramState &State, NodeId Status) {
  const AbortLabels &Labels = getAbortLabels();
  if (const NodeId Attempt = findAttempt(State, Status);
      Attempt != NoNode && State[Status].isZero() &&
      State[Attempt].findEdgeTarget(Labels.Failure) == Status)
    State.removeEdge(Attempt, Labels.Failure);
  State.removeEdge(Status, Labels.Attempt);
  State.removeEdge(Status, Labels.Commit);
}

/// Returns the value of the transaction of \p Inst, if that is known to be a
/// read-write transaction, and otherwise NoNode.
static NodeId findAbortableTransaction(const ir::RequestInst &Inst,
                                       ProgramState &State) {
  const NodeId Location = State.resolvePath(Inst.Transaction);
  if (const NodeId Id = findResource(State, Location); Id != NoNode)
    return getResource(State[Id]).Kind == ir::ResourceKind::Transaction
               ? Id
               : NoNode;
  const NodeId Value = State.getOrCreateValue(Location);
  return Inst.IsWrite && !State[Value].isConstant() &&
                 !State[Location].hasAnyAttribute(ValueAttributes::SummaryNode)
             ? Value
             : NoNode;
}

/// Returns true if \p Earlier is another request of the current function, and
/// sends the statement variable that \p Inst sends.
static bool repeatsStatement(const ExecutionContext &Context,
                             const ir::RequestInst &Inst,
                             const CallTrace *Earlier) {
  if (!Earlier || Earlier->CalleeTrace ||
      Earlier->CallSite == Context.getPoint())
    return false;
  const auto *Request =
      Earlier->CallSite.getInstruction().getIf<ir::RequestInst>();
  if (!Request || !Request->Statement || !Inst.Statement)
    return false;
  const auto Statement = findOriginalValue(Context.getBody(), Inst.Statement);
  return Statement.second &&
         Statement == findOriginalValue(Context.getBody(), Request->Statement);
}

void AbortModel::checkRequest(const ExecutionContext &Context,
                              const ir::RequestInst &Inst, ProgramState &State,
                              NodeId Result) {
  if (!Inst.Transaction)
    return;
  if (const NodeId Cursor = findResource(
          State, State.resolvePath(Inst.Transaction), ir::ResourceKind::Cursor);
      Cursor != NoNode)
    return linkRow(State, State[Cursor].findEdgeTarget(EdgeLabel::Referent),
                   Result);
  const NodeId Transaction = findAbortableTransaction(Inst, State);
  if (Transaction == NoNode)
    return;

  const AbortLabels &Labels = getAbortLabels();
  const NodeId Attempt =
      State.getOrCreateEdgeTarget(Transaction, Labels.Attempt);
  if (const HeapNode *Failure =
          findPossibleAbort(State, Attempt, Labels.Failure)) {
    const RetryInTransactionEvent Retry{Context.getTrace()};
    if (repeatsStatement(Context, Inst, getNodeData(*Failure).MarkerTrace))
      Recorder.recordEvent(Retry);
    else
      Recorder.reportEvent(Context, State, Retry, Transaction);
  }
  // In an aborted transaction, this request fails with the same code.
  State.removeEdge(Attempt, Labels.Failure);
  State.removeEdge(Attempt, Labels.Thrown);
  if (!State[Result].isZero())
    State.setEdge(Result, Inst.IsCommit ? Labels.Commit : Labels.Attempt,
                  Attempt);
}

void AbortModel::checkBranch(const ExecutionContext &Context,
                             const ProgramState &State,
                             const ir::BasicBlock &Block, bool IsTrue) {
  const uint32_t Target = Block.Successors[!IsTrue];
  if (!Context.isEntryFunction() || !Block.testsStatus() ||
      Block.Begin == Block.End || Target == ir::NoIndex)
    return;
  const Program &Prog = Context.getProgram();
  const Loop *RetryLoop = findRetryLoop(Prog, Context.getPoint());
  if (!RetryLoop)
    return;

  for (const NodeId Attempt : State.getNodeIds()) {
    const HeapNode *Failure =
        findPossibleAbort(State, Attempt, getAbortLabels().Failure);
    const CallTrace *Request =
        Failure ? getNodeData(*Failure).MarkerTrace : nullptr;
    if (!Request || !Prog.isInLoop(*RetryLoop, Request->CallSite))
      continue;
    const bool IsRetried =
        startsNextAttempt(Prog, Context.getFunction(), *RetryLoop, Target);
    if (IsRetried || !Context.getLoopInfo().contains(*RetryLoop, Target))
      Recorder.recordEvent(RetryDecisionEvent{
          .Trace = Context.getTrace(),
          .Request = Request,
          .LoopHeader = RetryLoop->Header,
          .IsCommit = Failure->hasEdge(getAbortLabels().Commit),
          .IsRetried = IsRetried});
  }
}

void AbortModel::checkConstant(const ExecutionContext &Context,
                               const ir::SetInst &Inst, ProgramState &State,
                               NodeId Value) {
  if (!Inst.IsErrorCode || !CommitCallbackModel::isInCallback(State))
    return;
  State[Value].Attributes |= ValueAttributes::Proven;
  getNodeData(State[Value]).MarkerTrace = Context.getTrace();
}

void AbortModel::checkPreThrow(ProgramState &State) {
  const AbortLabels &Labels = getAbortLabels();
  for (const NodeId Attempt : State.getNodeIds()) {
    State.removeEdge(Attempt, Labels.Thrown);
    if (const HeapNode *Failure =
            findPossibleAbort(State, Attempt, Labels.Failure)) {
      HeapNode Copy = *Failure;
      State.Nodes.push_back(std::move(Copy));
      State.setEdge(Attempt, Labels.Thrown, State.Nodes.size() - 1);
    }
  }
}

void AbortModel::evalCatch(const ir::CatchInst &Inst, ProgramState &State) {
  const AbortLabels &Labels = getAbortLabels();
  for (const NodeId Attempt : State.getNodeIds()) {
    const HeapNode *Thrown = findPossibleAbort(State, Attempt, Labels.Thrown);
    const NodeId Failure = State[Attempt].findEdgeTarget(Labels.Failure);
    if (!Thrown || Failure == NoNode ||
        State[Failure].hasAnyTag(tags::RequestStatus))
      continue;
    // A variable outside the try block may still hold the original status.
    State[Failure].ModelData = Thrown->ModelData;
    State[Failure].removeTags(tags::Untested);
    State.setEdge(Failure,
                  Thrown->hasEdge(Labels.Commit) ? Labels.Commit
                                                 : Labels.Attempt,
                  Attempt);
    State.removeEdge(Attempt, Labels.Thrown);
    State.setValue(State.resolvePath(Inst.Exception), Failure);
  }
}

void AbortModel::forgetFailures(ProgramState &State) {
  const AbortLabels &Labels = getAbortLabels();
  for (const NodeId Attempt : State.getNodeIds()) {
    State.removeEdge(Attempt, Labels.Thrown);
    if (const NodeId Failure = State[Attempt].findEdgeTarget(Labels.Failure);
        Failure != NoNode)
      State[Failure].removeTags(tags::RequestStatus | tags::Untested);
  }
}

/// Returns true if \p Throw leads to a `throw` of a type that \p Inst does not
/// treat like a returned status.
static bool throwsPastRetry(const ir::RunTransactionInst &Inst,
                            const CallTrace &Throw) {
  const auto *Thrower = Throw.Endpoint.getInstruction().getIf<ir::ThrowInst>();
  return Thrower && !Thrower->Types.empty() &&
         none_of(Thrower->Types, [&](const std::string &Type) {
           return is_contained(Inst.StatusExceptions, Type);
         });
}

/// Returns the error code in the wrapper at \p Result, if the callback has
/// written it as a constant. Otherwise returns null.
static const HeapNode *findWrittenError(const ProgramState &State,
                                        NodeId Result) {
  const HeapNode *Code =
      State.findValue(State[Result].findEdgeTarget(ir::PathElement::ErrorCode));
  return Code && Code->isInteger() && !Code->isZero() &&
                 !Code->hasAnyTag(tags::RequestStatus) &&
                 getNodeData(*Code).MarkerTrace
             ? Code
             : nullptr;
}

void AbortModel::checkCallbackOutcome(const ExecutionContext &Context,
                                      const ir::RunTransactionInst &Inst,
                                      ProgramState &Outcome, NodeId Transaction,
                                      NodeId Result) {
  const AbortLabels &Labels = getAbortLabels();
  const NodeId Attempt =
      Outcome.getOrCreateEdgeTarget(Transaction, Labels.Attempt);
  Outcome.removeEdge(Transaction, Labels.Attempt);
  const auto ReportReplacement = [&](const CallTrace *Trace, EdgeLabel Label) {
    if (const HeapNode *Failure = findPossibleAbort(Outcome, Attempt, Label)) {
      const CallTrace *Request = getNodeData(*Failure).MarkerTrace;
      Recorder.recordEvent(
          LostAbortEvent{Trace, Request ? Request : Context.getTrace()});
    }
  };
  if (const CallTrace *Throw = Outcome.PendingThrow) {
    if (throwsPastRetry(Inst, *Throw))
      ReportReplacement(Throw, Labels.Thrown);
    return;
  }

  const HeapNode *Code = findWrittenError(Outcome, Result);
  if (!Code)
    return;
  const CallTrace *Trace = getNodeData(*Code).MarkerTrace;
  if (Code->Data != AbortedCode)
    return ReportReplacement(Trace, Labels.Failure);
  // After any failure, or any use of the transaction out of sight, the code may
  // pass on a real abort.
  if (!Outcome[Attempt].hasEdge(Labels.Failure) &&
      !hasPathFlag(Outcome, path_flags::SawAbort) &&
      !getResource(Outcome[Transaction]).hasAnyFlag(ResourceFlags::Escaped))
    Recorder.recordEvent(LostAbortEvent{Trace});
}

} // namespace spanner_tidy
