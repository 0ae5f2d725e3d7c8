//===--- SpannerModelCalls.cpp - The models at calls ----------------------===//
//
// This file implements the hooks of SpannerModel that concern calls: which
// calls to follow, what an opaque call does to resources, and how traces and
// events pass between a caller and a summary.
//
//===----------------------------------------------------------------------===//

#include "checks/models/CommitCallbackModel.h"
#include "checks/models/ConstantGetters.h"
#include "checks/models/ReleaseRequests.h"
#include "checks/models/SpannerModel.h"
#include "checks/symbolic/Constraints.h"
#include "checks/symbolic/OpaqueCallEvaluator.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

void SpannerModel::checkPreCall(ExecutionContext &Context,
                                ProgramState &State) {
  Connections.invalidateGlobals(Context, State);
}

bool SpannerModel::needsCalleeBody(const ExecutionContext &Context,
                                   const ProgramState &State,
                                   const CallArguments &Arguments) const {
  const ir::Instruction &Inst = Context.getInstruction();
  const CallGraph &Calls = Context.getExecutor().getCallGraph();
  // The callee may test a status. In a Commit callback, it may also modify an
  // object that outlives an attempt, or create the error that ends one.
  const auto *Call = Inst.getIf<ir::CallInst>();
  if (Inst.takesStatus() ||
      ((Inst.mayModifyOperands() || (Call && Call->ReturnsStatus)) &&
       CommitCallbackModel::isInCallback(State)))
    return true;

  if (ForkModel::mayEndChild(Context, State))
    return true;

  // It may build a statement, options or a database name from constants.
  const auto IsConstant = [&](NodeId Location) {
    const HeapNode *Value = State.findValue(Location);
    return Value && Value->isConstant();
  };
  if (Inst.returnsDescriptor() && Arguments.Object == NoNode &&
      Calls.isRelevant(Context.getFunction()) &&
      all_of(Arguments.Explicit, IsConstant))
    return true;

  // It may release a tracked object, collect a row, or call a relevant
  // function.
  const bool MayCollectRow =
      Inst.mayModifyOperands() || Inst.is<ir::InvokeInst, ir::RepeatInst>();
  const BitVector Reachable = State.computeReachableSet(Arguments.getInputs());
  // No override has to release a connection that its object holds, and a whole
  // program may implement a method such as Stop.
  const bool IsUnresolved = Call && Call->IsVirtual &&
                            Arguments.Object != NoNode &&
                            !State[Arguments.Object].Class;
  return any_of(Reachable.set_bits(), [&](NodeId Id) {
    const HeapNode &Node = State[Id];
    if (IsUnresolved && isResource(Node) &&
        isConnection(getResource(Node).Kind))
      return State.computeReachableSet(Arguments.Explicit).test(Id);
    const LinkedFunction *Callable =
        Node.Kind == ValueKind::Function
            ? Context.resolveFunction(Node.getFunction())
            : nullptr;
    return (Node.isTracked(getTagPolicy()) &&
            !Node.hasAnyTag(tags::HoldsLock)) ||
           Node.hasAnyTag(tags::ResultStatus) ||
           (MayCollectRow && Node.hasAnyTag(tags::RowData)) ||
           (Callable && Calls.isRelevant(*Callable));
  });
}

CallImportance SpannerModel::getImportance(const ProgramState &Input) const {
  const auto IsTracked = [](const HeapNode &Node) {
    return Node.hasAnyTag(tags::ResultStatus) ||
           (isResource(Node) &&
            !getResource(Node).hasAnyFlag(ResourceFlags::Borrowed));
  };
  return CommitCallbackModel::isInCallback(Input) ||
                 any_of(Input.Nodes, IsTracked)
             ? CallImportance::Essential
             : CallImportance::Optional;
}

static size_t countOpenResources(const ProgramState &State) {
  return count_if(State.Nodes, [](const HeapNode &Node) {
    return getResource(Node).requiresRelease();
  });
}

bool SpannerModel::needsExceptionPath(const ProgramState &State) const {
  return hasPathFlag(State, path_flags::CallerHasOpenResource) ||
         countOpenResources(State) != 0;
}

//===----------------------------------------------------------------------===//
// Opaque calls
//===----------------------------------------------------------------------===//

namespace {

class SpannerOpaqueCallEvaluator final : public OpaqueCallEvaluator {
public:
  SpannerOpaqueCallEvaluator(ExecutionContext &Context,
                             const CallArguments &Arguments,
                             ResourceModel &Resources,
                             const ConnectionModel &Connections)
      : OpaqueCallEvaluator(Context, Arguments), Resources(Resources),
        Connections(Connections) {}

private:
  ModelTags checkInputs(ProgramState &State) override;
  void escapeInputs(ProgramState &State) override;
  void escapeObject(ProgramState &State) override;
  void checkOutput(ProgramState &State, NodeId Value) override;
  void returnResult(ProgramState State, NodeId Result,
                    StateList &Successors) override;

  ResourceModel &Resources;
  const ConnectionModel &Connections;
  /// The resource whose method is called, or NoNode.
  NodeId Receiver = NoNode;
};

} // namespace

ModelTags SpannerOpaqueCallEvaluator::checkInputs(ProgramState &State) {
  if (Arguments.Object != NoNode)
    Receiver = findResource(State, Arguments.Object);
  if (Call.IsUserCode)
    Resources.checkBlockingCall(Context, State, [&] {
      return Context.getExecutor().getSideEffects().findEffectAt(
          Context.getPoint(), SideEffect::Block);
    });

  TransactionModeModel::checkOpaqueCall(Context, Call, State, Operands.Values);
  ForkModel::checkOpaqueCall(Context, State);

  // Operands.Values omits the fields of an unknown object, such as its status.
  for (const NodeId Input : Inputs)
    StatusModel::checkObjectRead(State, Input);

  ModelTags OutputTags = ModelTags::None;
  for (const NodeId Id : Operands.Values) {
    HeapNode &Value = State[Id];
    if (Value.hasAnyTag(tags::ResultStatus))
      OutputTags |= tags::DerivedFromStatus;
    // A row stream cannot be copied, but the callee may read it.
    if (getResource(Value).Kind == ir::ResourceKind::RowStream)
      getResource(Value).Flags |= ResourceFlags::Used;
    else if (isResource(Value))
      OutputTags |= tags::DerivedFromResource;
  }
  return OutputTags;
}

void SpannerOpaqueCallEvaluator::escapeInputs(ProgramState &State) {
  // A recursive call retains a connection only if the execution that it is part
  // of does, so the call itself leaves connections unchanged.
  SmallVector<std::pair<NodeId, ResourceFlags>> ConnectionFlags;
  if (const LinkedFunction *Callee = Context.resolveFunction(Call.Callee);
      Callee && Context.getExecutor().isOnCallStack(*Callee))
    for (const NodeId Id : State.getNodeIds())
      if (const Resource &Subject = getResource(State[Id]);
          ir::isConnection(Subject.Kind))
        ConnectionFlags.emplace_back(Id, Subject.Flags);

  Connections.invalidateBoundVariables(
      Context, State, Inputs,
      Call.IsUserCode && Call.ModifiesObject ? Arguments.Object : NoNode);
  OpaqueCallEvaluator::escapeInputs(State);

  for (const auto &[Id, Flags] : ConnectionFlags)
    getResource(State[Id]).Flags = Flags;
}

/// A method of a resource does not release it, unless a rule says so. A method
/// of an object that holds a resource may.
void SpannerOpaqueCallEvaluator::escapeObject(ProgramState &State) {
  if (Receiver == NoNode)
    return OpaqueCallEvaluator::escapeObject(State);
  const ResourceFlags Flags = getResource(State[Receiver]).Flags;
  OpaqueCallEvaluator::escapeObject(State);
  getResource(State[Receiver]).Flags = Flags;
}

void SpannerOpaqueCallEvaluator::checkOutput(ProgramState &State,
                                             NodeId Value) {
  ResourceModel::embedResourceNames(State, Value, Operands.Values);
}

void SpannerOpaqueCallEvaluator::returnResult(ProgramState State, NodeId Result,
                                              StateList &Successors) {
  ClientContextModel::checkOpaqueResult(State, Result);
  Connections.bindVariables(Context, Call, State, Arguments, Result);
  if (!Call.IsValidityTest || Receiver == NoNode)
    return OpaqueCallEvaluator::returnResult(std::move(State), Result,
                                             Successors);
  // A resource that is not valid needs no release.
  State.setValue(Arguments.Result, Result);
  assumeZero(std::move(State), Result,
             [&](ProgramState BranchState, bool IsInvalid) {
               if (IsInvalid)
                 getResource(BranchState[Receiver]).Flags |=
                     ResourceFlags::SuppressLeak;
               Successors.push_back(std::move(BranchState));
             });
}

void SpannerModel::evalOpaqueCall(ExecutionContext &Context, ProgramState State,
                                  const CallArguments &Arguments,
                                  StateList &Successors) {
  // In a part of a program, an override may be missing.
  if (IsWholeProgram &&
      evalConstantGetter(Context, State, Arguments, Successors))
    return;
  SpannerOpaqueCallEvaluator(Context, Arguments, Resources, Connections)
      .evalCall(std::move(State), Successors);
}

/// A destructor may release what its object holds, but it retains nothing.
void SpannerModel::evalOpaqueDestructor(ExecutionContext &Context,
                                        ProgramState &State, NodeId Object) {
  Connections.invalidateBoundVariables(Context, State, Object, Object);
  addResourceFlags(State, ResourceFlags::SuppressLeak,
                   State.computeReachableSet(Object));
}

//===----------------------------------------------------------------------===//
// Summaries
//===----------------------------------------------------------------------===//

/// Returns true if the traces of \p Node start in the current function. The
/// trace of an option marker, of a container of rows or of a fork is a single
/// instruction of any function.
static bool hasRelativeTraces(const HeapNode &Node) {
  return !Node.hasAnyTag(tags::OptionMarker | tags::ElementPerRow |
                         tags::ChildProcess);
}

void SpannerModel::abstractCalleeInput(const ExecutionContext &Context,
                                       const ProgramState &CallerState,
                                       ProgramState &Input) const {
  for (HeapNode &Node : Input.Nodes)
    if (hasRelativeTraces(Node)) {
      NodeData &Data = getNodeData(Node);
      Data.ResourceState.Origin = Data.ResourceState.LastTransition =
          Data.MarkerTrace = nullptr;
    }

  LazyRangeModel::abstractCalleeInput(Context, Input);

  // The callee sees the open resources that it receives. The flag stands for
  // the others, and for all of them if the caller may catch the exception. The
  // transaction of a Commit callback counts then too.
  const size_t OpenCount = countOpenResources(CallerState);
  const bool IsInTryBlock = Context.getInstruction().TryIndex != ir::NoIndex;
  if (hasPathFlag(CallerState, path_flags::CallerHasOpenResource) ||
      (IsInTryBlock && CommitCallbackModel::isInCallback(CallerState)) ||
      (OpenCount != 0 &&
       (IsInTryBlock || OpenCount != countOpenResources(Input))))
    Input.Flags |= path_flags::CallerHasOpenResource;
  if (isLockHeld(CallerState))
    Input.Flags |= path_flags::CallerHoldsLock;
}

/// Returns a trace from the current instruction to a blocking call in the
/// blocks of \p Callee that \p CalleeSummary reaches, or null.
static const CallTrace *findBlockingCall(const ExecutionContext &Context,
                                         const LinkedFunction &Callee,
                                         const Summary &CalleeSummary) {
  SideEffectAnalysis &SideEffects = Context.getExecutor().getSideEffects();
  if (!SideEffects.findEffectIn(Callee, SideEffect::Block))
    return nullptr;
  for (const unsigned BlockIndex : CalleeSummary.ReachedBlocks.set_bits()) {
    const ir::BasicBlock &Block = Callee.Body.Blocks[BlockIndex];
    for (const uint32_t Index : seq(Block.Begin, Block.End))
      if (const CallTrace *Trace =
              SideEffects.findEffectAt({&Callee, Index}, SideEffect::Block))
        return Context.getTrace(Trace);
  }
  return nullptr;
}

void SpannerModel::applySummary(ExecutionContext &Context,
                                ProgramState &CallerState,
                                const Summary &CalleeSummary,
                                const Footprint &Call, CallKind Kind) {
  Recorder.propagateCalleeEvents(Context, CallerState, CalleeSummary, Call,
                                 Kind);
  // The summary itself covers the resources that the callee receives.
  if (Kind == CallKind::Ordinary)
    Resources.checkBlockingCall(
        Context, CallerState,
        [&] { return findBlockingCall(Context, Call.Callee, CalleeSummary); },
        /*Excluded=*/Call.CallerNodes);
}

/// Translates the traces of \p Node from a callee to the current function. A
/// trace that the callee has not set is taken from \p OldData.
static void rebaseTraces(const ExecutionContext &Context, HeapNode &Node,
                         const NodeData &OldData) {
  if (!hasRelativeTraces(Node))
    return;
  auto &[Subject, MarkerTrace] = getNodeData(Node);
  Subject.Origin =
      Context.rebaseTrace(Subject.Origin, OldData.ResourceState.Origin);
  Subject.LastTransition = Context.rebaseTrace(
      Subject.LastTransition, OldData.ResourceState.LastTransition);
  MarkerTrace = Context.rebaseTrace(MarkerTrace, OldData.MarkerTrace);
}

void SpannerModel::applyOutcome(ExecutionContext &Context,
                                const ProgramState &CallerState,
                                const Summary &CalleeSummary,
                                const ProgramState &Outcome,
                                const Footprint &Call, ProgramState &Result) {
  for (const NodeId Id : Call.CallerNodes)
    if (hasRelativeTraces(CallerState[Id]))
      rebaseTraces(Context, Result[Id], getNodeData(CallerState[Id]));
  for (const NodeId Id :
       seq<NodeId>(CallerState.Nodes.size(), Result.Nodes.size())) {
    // A returned status has no trace, and is attributed to the call.
    rebaseTraces(Context, Result[Id],
                 {.MarkerTrace = Result[Id].hasAnyTag(tags::RequestStatus)
                                     ? Context.getTrace()
                                     : nullptr});
    Resources.reportAcquisition(Context, Result, Id);
  }
  // The callee may have created the alternatives of one of its inputs.
  if (Outcome.MayHaveAlternatives)
    for (const NodeId Id : Call.CallerNodes)
      for (const HeapEdge &Edge : Result[Id].getAlternatives())
        if (isResource(Result[Edge.Target]) &&
            !getResource(Result[Edge.Target]).Origin)
          getResource(Result[Edge.Target]).Origin =
              getResource(Result[Id]).Origin;
  checkFailedRelease(Context, CalleeSummary, Call, Result);
  ClientContextModel::markElements(Result);
  LazyRangeModel::applyOutcome(Context, CallerState, Call, Result);
  if (hasPathFlag(Outcome, path_flags::SawAbort))
    ResourceModel::assumeAborted(Result);
}

} // namespace spanner_tidy
