//===--- CommitCallbackModel.cpp - Callbacks of Client::Commit ------------===//

#include "checks/models/CommitCallbackModel.h"
#include "checks/models/EventRecorder.h"
#include "checks/models/TransactionOptions.h"
#include "checks/symbolic/CallEvaluator.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

bool CommitCallbackModel::isInCallback(const ProgramState &State) {
  return State[ProgramState::Globals].hasAnyTag(tags::OutlivesAttempt);
}

void CommitCallbackModel::evalRunTransaction(ExecutionContext &Context,
                                             const ir::RunTransactionInst &Inst,
                                             AbortModel &Aborts,
                                             ProgramState State,
                                             StateList &Successors) {
  const NodeId Client = State.resolveValue(Inst.Client);
  const NodeId Callback = State.resolvePath(Inst.Callee);
  const bool WasRunningCallback = State[Client].hasAnyTag(tags::RunsCallback);
  const bool IsNested = isInCallback(State);
  State[Client].addTags(tags::RunsCallback);
  for (HeapNode &Node : State.Nodes)
    Node.addTags(tags::OutlivesAttempt);

  const ResourceFlags Flags =
      ResourceFlags::ManagedBySDK |
      getLockingFlags(State, /*LockMode=*/{}, Inst.IsolationLevel);
  const NodeId Transaction = State.addNode();
  State[Transaction].Kind = ValueKind::NonZero;
  setResource(State[Transaction], {.Kind = ir::ResourceKind::Transaction,
                                   .State = Typestate::Unused,
                                   .Flags = Flags,
                                   .Origin = Context.getTrace()});
  const NodeId Result = State.addNode();
  CallArguments Arguments{.Result = Result, .Explicit = {State.addNode()}};
  State.setValue(Arguments.Explicit.front(), Transaction);

  const size_t FirstOutcome = Successors.size();
  CallEvaluator(Context).invokeCallable(std::move(State), Callback,
                                        std::move(Arguments),
                                        CallKind::Callback, Successors);
  for (ProgramState &Outcome : drop_begin(Successors, FirstOutcome)) {
    Aborts.checkCallbackOutcome(Context, Inst, Outcome, Transaction, Result);
    Resource &Subject = getResource(Outcome[Transaction]);
    Subject.State = Typestate::Finished;
    Subject.LastTransition = Context.getTrace();
    Outcome.Flags &= ~path_flags::SawAbort;
    if (!WasRunningCallback)
      Outcome[Client].removeTags(tags::RunsCallback);
    if (!IsNested)
      for (HeapNode &Node : Outcome.Nodes)
        Node.removeTags(tags::OutlivesAttempt);
  }
}

/// Returns true if the current AppendInst adds a callable to \p Queue on behalf
/// of a caller, as an executor does. The executor takes it out again.
static bool postsTask(const ExecutionContext &Context,
                      const ir::AccessPath &Queue, ProgramState &State) {
  const ir::Function &Body = Context.getBody();
  if (Body.Kind == ir::FunctionKind::Lambda)
    return false;
  const auto HoldsCallable = [&](NodeId Location) {
    const HeapNode *Value = State.findValue(Location);
    return Value && Value->isCallable();
  };
  for (const ir::Instruction &Store :
       drop_begin(Body.Instructions, Context.getPoint().Index)) {
    if (Store.Loc != Context.getInstruction().Loc)
      break;
    if (Store.is<ir::CopyInst, ir::MoveInst>() &&
        Store.getPrimaryOperand() == Queue / ir::PathElement::Element)
      return any_of(
          State.getSubobjects(State.resolvePath(Store.getSourceOperand(0))),
          HoldsCallable);
  }
  return false;
}

void CommitCallbackModel::evalAppend(const ExecutionContext &Context,
                                     const ir::AppendInst &Inst,
                                     ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  if (State[Dest].hasAnyTag(tags::OutlivesAttempt) &&
      !postsTask(Context, Inst.Dest, State))
    EventRecorder::deferEvent(
        Context, NonIdempotentWriteEvent{.Trace = Context.getTrace()});
  // One reset would fix the later updates too, so only the first is reported.
  State[Dest].removeTags(tags::OutlivesAttempt);
}

void CommitCallbackModel::checkAssignment(const ExecutionContext &Context,
                                          ProgramState &State) {
  const ir::Instruction &Inst = Context.getInstruction();
  if (!Inst.is<ir::SetInst, ir::CopyInst, ir::MoveInst, ir::ComputeInst>() ||
      !isInCallback(State))
    return;
  const ir::AccessPath &Path = Inst.getPrimaryOperand();
  if (!Path || Path.Root == ir::ResultVariable)
    return;
  if (const HeapNode &Dest = State[State.resolvePath(Path)];
      Dest.hasAnyTag(tags::OutlivesAttempt) &&
      !Dest.hasAnyAttribute(ValueAttributes::SummaryNode))
    EventRecorder::deferEvent(
        Context, NonIdempotentWriteEvent{.Trace = Context.getTrace()});
}

void CommitCallbackModel::checkQuery(const ExecutionContext &Context,
                                     const ir::QueryInst &Inst,
                                     ProgramState &State, NodeId Client) {
  const NodeId Transaction =
      Inst.Transaction
          ? findResource(State, State.resolvePath(Inst.Transaction))
          : NoNode;
  const bool UsesOwnTransaction =
      Transaction != NoNode &&
      getResource(State[Transaction]).hasAnyFlag(ResourceFlags::ManagedBySDK) &&
      !getResource(State[Transaction]).isReleased();
  const bool IsRunningCallback =
      State[State.getOrCreateValue(Client)].hasAnyTag(tags::RunsCallback);
  const bool IsViolation = UsesOwnTransaction
                               ? Inst.IsCommit || Inst.IsRollback
                               : isInCallback(State) && !Inst.IsDeliberate &&
                                     (Inst.IsCommit || !Inst.Transaction);
  if (IsViolation)
    EventRecorder::deferEvent(
        Context,
        NestedTransactionEvent{.Trace = Context.getTrace(),
                               .EndsOwnTransaction = UsesOwnTransaction,
                               .HasSameClient = IsRunningCallback});
}

} // namespace spanner_tidy
