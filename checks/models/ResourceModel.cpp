//===--- ResourceModel.cpp - Acquisition, use and release -----------------===//

#include "checks/models/ResourceModel.h"
#include "checks/models/TransactionOptions.h"
#include "checks/symbolic/CallEvaluator.h"
#include "checks/symbolic/Constraints.h"
#include "checks/symbolic/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::ResourceKind;
using enum ResourceFlags;

/// Returns true if the acquisition of a user-defined resource adds nothing to
/// what the acquiring function and the destructors do.
static bool isAcquisitionRedundant(const ExecutionContext &Context,
                                   const ir::AcquireInst &Inst,
                                   ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  const HeapNode *Value = State.findValue(Dest);
  if (findResource(State, Dest, Inst.Kind) != NoNode ||
      (Inst.IsPointer && Value && Value->isZero()))
    return true;
  const ir::Class *Class = Inst.IsDeclaredByRule
                               ? nullptr
                               : Context.getProgram().findClass(Inst.Class);
  if (!Class)
    return false;
  SymbolicExecutor &Executor = Context.getExecutor();
  return any_of(Class->Destructors, [&](ir::FunctionId Id) {
    Executor.getDependencies().requestDefinition(Id);
    const LinkedFunction *Destructor = Context.resolveFunction(Id);
    return !Destructor || Executor.getSideEffects().findEffectIn(
                              *Destructor, SideEffect::StopIterator);
  });
}

/// Returns the value of the request field \p Field, which is 0 unless it is
/// set.
static NodeId readRequestField(ProgramState &State, ir::AccessPath Field) {
  const ir::PathElement Name = Field.Elements.empty()
                                   ? ir::PathElement()
                                   : Field.Elements.pop_back_val();
  const NodeId Location = State[State.resolvePath(Field)].findEdgeTarget(Name);
  return Location == NoNode ? State.addInteger(0)
                            : State.getOrCreateValue(Location);
}

void ResourceModel::evalAcquire(ExecutionContext &Context,
                                const ir::AcquireInst &Inst, ProgramState State,
                                StateList &Successors) {
  if (Inst.IsUserDefined && isAcquisitionRedundant(Context, Inst, State))
    return Successors.push_back(std::move(State));
  if (Inst.Condition == ir::AcquireCondition::Always)
    return attemptAcquisition(Context, Inst, std::move(State), None,
                              Successors);

  const NodeId Field = readRequestField(State, Inst.getConditionField());
  const bool IsKnown = State[Field].Kind != ValueKind::Unknown;
  assumeZero(std::move(State), Field,
             [&](ProgramState BranchState, bool IsUnset) {
               if (Inst.Condition == ir::AcquireCondition::UnlessSet)
                 attemptAcquisition(Context, Inst, std::move(BranchState),
                                    IsUnset ? None : SuppressLeak, Successors);
               else if (IsKnown && !IsUnset)
                 attemptAcquisition(Context, Inst, std::move(BranchState), None,
                                    Successors);
               else
                 Successors.push_back(std::move(BranchState));
             });
}

/// Splits \p State on the status of the acquisition, if it has one.
void ResourceModel::attemptAcquisition(ExecutionContext &Context,
                                       const ir::AcquireInst &Inst,
                                       ProgramState State, ResourceFlags Flags,
                                       StateList &Successors) {
  if (!Inst.Status) {
    createResource(Context, Inst, State, Flags);
    return Successors.push_back(std::move(State));
  }
  const NodeId StatusLocation = State.resolvePath(Inst.Status);
  // The call of a user-defined acquisition has already assigned the status.
  if (!Inst.IsUserDefined)
    State.setValue(StatusLocation, State.addNode());
  const NodeId Status = State.getOrCreateValue(StatusLocation);
  State[Status].addTags(tags::ResultStatus);
  assumeZero(std::move(State), Status,
             [&](ProgramState BranchState, bool IsSuccess) {
               if (IsSuccess)
                 createResource(Context, Inst, BranchState, Flags);
               else if (Inst.IsUserDefined)
                 writeValue(BranchState, Inst.Dest, BranchState.addInteger(0));
               Successors.push_back(std::move(BranchState));
             });
}

/// Turns \p Node, which an opaque call may have returned, into a local object.
static void markAsNewObject(HeapNode &Node) {
  Node.Kind = ValueKind::NonZero;
  Node.Attributes &= ~ValueAttributes::External;
  Node.removeTags(tags::DerivedFromResource | tags::DerivedFromStatus);
}

void ResourceModel::createResource(ExecutionContext &Context,
                                   const ir::AcquireInst &Inst,
                                   ProgramState &State, ResourceFlags Flags) {
  NodeId Dest = State.resolvePath(Inst.Dest);
  if (Inst.IsPointer) {
    Dest = State.getOrCreateValue(Dest);
    markAsNewObject(State[Dest]);
  }
  NodeId Value = State.addNode();
  // An object of a user type keeps its value, and thereby its fields.
  if (const HeapNode *Existing = State.findValue(Dest);
      Inst.IsUserDefined && Existing && !Existing->isConstant() &&
      !isResource(*Existing))
    Value = State.findValueId(Dest);
  markAsNewObject(State[Value]);
  if (Inst.Kind == ResourceKind::Lock) {
    State[Value].addTags(tags::HoldsLock);
    return State.setValue(Dest, Value);
  }

  if (ir::isConnection(Inst.Kind))
    Flags |= ConnectionModel::getCreationFlags(Inst, State);
  else if (Inst.Kind == ResourceKind::Transaction)
    Flags |=
        getLockingFlags(State, Inst.getLockMode(), Inst.getIsolationLevel());
  const bool StartsUnused = Inst.IsLazy || Inst.Kind == ResourceKind::Channel ||
                            Inst.Kind == ResourceKind::RowStream;
  setResource(State[Value],
              {.Kind = Inst.Kind,
               .State = StartsUnused ? Typestate::Unused : Typestate::Open,
               .Flags = Flags,
               .Origin = Context.getTrace()});
  if (Inst.IsUserDefined &&
      !State[Dest].hasAnyAttribute(ValueAttributes::SummaryNode))
    State.setValue(Dest, Value);
  else
    writeValue(State, Dest, Value);

  reportAcquisition(Context, State, Value);
  if (ir::isConnection(Inst.Kind))
    Connections.checkCreation(Context, Inst, State, Flags);
  else
    RowStreamModel::checkCreation(Inst, State, Value);
}

void ResourceModel::reportAcquisition(const ExecutionContext &Context,
                                      const ProgramState &State, NodeId Id) {
  const Resource &Subject = getResource(State[Id]);
  if (Context.isEntryFunction() &&
      (ir::isConnection(Subject.Kind) ||
       Subject.Kind == ResourceKind::Session) &&
      !Subject.hasAnyFlag(Borrowed | AttributedToCallee))
    Recorder.reportEvent<AcquiredEvent>(Context, State, Id);
}

/// Returns true if \p Location is a transaction that was moved from. Only its
/// first use is reported.
bool ResourceModel::checkUseAfterMove(const ExecutionContext &Context,
                                      ProgramState &State, NodeId Location,
                                      ResourceKind Kind) {
  const NodeId Value = State.findValueId(Location);
  if (Kind != ResourceKind::Transaction || Value == NoNode ||
      !State[Value].hasAnyAttribute(ValueAttributes::MovedFrom))
    return false;
  Recorder.reportEvent(
      Context, State,
      UseAfterMoveEvent{.Trace = Context.getTrace(),
                        .Move = getNodeData(State[Value]).MarkerTrace},
      Value);
  State[Value].Attributes &= ~ValueAttributes::MovedFrom;
  return true;
}

void ResourceModel::evalUse(ExecutionContext &Context, const ir::UseInst &Inst,
                            ProgramState &State) {
  if (!Inst.Resource || Inst.Kind == ResourceKind::None)
    return;
  const NodeId Location = State.resolvePath(Inst.Resource);
  if (checkUseAfterMove(Context, State, Location, Inst.Kind))
    return;
  const NodeId Id = findResource(State, Location, Inst.Kind);
  if (Id == NoNode)
    return;
  if (Inst.Kind == ResourceKind::Cursor) {
    if (Inst.AdvancesCursor)
      RowStreamModel::addStreamFlags(State, Id, Advanced);
    return RowStreams.checkCursorUse(Context, State, Id);
  }

  Resource &Subject = getResource(State[Id]);
  if (Subject.isDefinitelyReleased() && !Inst.IsAllowedAfterRelease) {
    Recorder.reportEvent<UseAfterReleaseEvent>(Context, State, Id);
    Subject.Flags |= SuppressUseAfterRelease;
  }
  if (Subject.State == Typestate::Unused)
    Subject.State = Typestate::Open;
  if (Subject.requiresRelease() || Subject.Kind == ResourceKind::Channel)
    Recorder.reportEvent<UsedEvent>(Context, State, Id);
  Subject.Flags = (Subject.Flags | Used) & ~(Idle | UnusedByLazyRange);
  // The next wait is for the request itself, and so is not reported.
  if (Inst.IsAsynchronous)
    Subject.Flags |= Idle;
}

/// Returns the resource that \p Inst releases, or NoNode.
NodeId ResourceModel::findReleasedResource(const ExecutionContext &Context,
                                           const ir::ReleaseInst &Inst,
                                           ProgramState &State) {
  const NodeId Location = State.resolvePath(Inst.Resource);
  const NodeId Id = findResource(State, Location, Inst.Kind);
  if (checkUseAfterMove(Context, State, Location, Inst.Kind) || Id != NoNode ||
      !Inst.Resource)
    return Id;
  // The operand may be a copy that opaque code has made of any resource.
  if (State[State.getOrCreateValue(Location)].hasAnyTag(
          tags::DerivedFromResource) ||
      State[Location].hasAnyTag(tags::DerivedFromResource))
    addResourceFlagsIf(State, SuppressLeak, [&](const Resource &Candidate) {
      return Candidate.Kind == Inst.Kind;
    });
  if (Inst.IsOnlyIfTracked)
    return NoNode;
  return findOrBorrowResource(State, Location, Inst.Kind, Typestate::Open,
                              Context.getTrace());
}

void ResourceModel::evalRelease(ExecutionContext &Context,
                                const ir::ReleaseInst &Inst, ProgramState State,
                                StateList &Successors) {
  const NodeId Id = findReleasedResource(Context, Inst, State);
  if (Id == NoNode)
    return Successors.push_back(std::move(State));
  Resource &Subject = getResource(State[Id]);
  // CommitCallbackModel reports a callback that ends its own transaction.
  if (Subject.hasAnyFlag(ManagedBySDK) && !Subject.isReleased())
    return Successors.push_back(std::move(State));

  // Commit is idempotent, so one that did not succeed may be sent again.
  const bool IsRecommit = Inst.IsCommit && Subject.hasAnyFlag(MayRecommit);
  if (Subject.isDefinitelyReleased() && !IsRecommit &&
      (Inst.IsCommit ||
       (Inst.IsRollback && Subject.State == Typestate::Committed)))
    Recorder.reportEvent<UseAfterReleaseEvent>(Context, State, Id);
  RowStreams.checkFinish(Context, State, Id);
  Recorder.reportEvent<ReleasedEvent>(Context, State, Id);

  Subject.Flags &= ~(SuppressUseAfterRelease | Idle | MayRecommit);
  // An iterator that stops itself at its end may be advanced once more.
  if (Inst.IsUserDefined && Inst.Resource.isVariable(ir::ThisVariable))
    Subject.Flags |= SuppressUseAfterRelease;
  if (Subject.isReleased() && !IsRecommit && !Inst.IsUserDefined)
    return Successors.push_back(std::move(State));
  Subject.State = Typestate::Finished;
  Subject.LastTransition = Context.getTrace();
  if (!Inst.IsCommit || !Inst.Status)
    return Successors.push_back(std::move(State));

  const NodeId Status =
      State.addNode(ValueAttributes::None, tags::ResultStatus);
  State.setValue(State.resolvePath(Inst.Status), Status);
  assumeZero(std::move(State), Status,
             [&](ProgramState BranchState, bool IsSuccess) {
               Resource &Transaction = getResource(BranchState[Id]);
               if (IsSuccess)
                 Transaction.State = Typestate::Committed;
               else
                 Transaction.Flags |= MayRecommit;
               Successors.push_back(std::move(BranchState));
             });
}

void ResourceModel::evalAbandon(ExecutionContext &Context,
                                const ir::AbandonInst &Inst,
                                ProgramState &State) {
  if (!Inst.Resource)
    return;
  const NodeId Id =
      findResource(State, State.resolvePath(Inst.Resource), Inst.Kind);
  if (Id == NoNode)
    return;
  Resource &Subject = getResource(State[Id]);
  if (Subject.hasAnyFlag(Idle))
    Recorder.reportEvent<ResumedEvent>(Context, State, Id);
  Subject.Flags |= SuppressLeak;
  if (Subject.Kind == ResourceKind::Cursor)
    RowStreamModel::addStreamFlags(State, Id, Drained | Advanced);
}

void ResourceModel::evalRecommit(ProgramState &State) {
  addResourceFlagsIf(State, MayRecommit, [](const Resource &Candidate) {
    return Candidate.State == Typestate::Committed;
  });
}

/// Returns true if \p Subject holds locks or buffers rows, provably, and has
/// not been reported at an earlier blocking call.
static bool isActive(const Resource &Subject) {
  const bool HasServerState = Subject.Kind == ResourceKind::Transaction
                                  ? Subject.hasAnyFlag(Used)
                                  : Subject.Kind == ResourceKind::RowStream &&
                                        !Subject.hasAnyFlag(Drained);
  return HasServerState && Subject.State == Typestate::Open &&
         !Subject.hasAnyFlag(Borrowed | SuppressLeak | Idle | SummaryResource);
}

void ResourceModel::evalWait(const ExecutionContext &Context,
                             const ir::WaitInst &Inst, ProgramState &State) {
  const BitVector Inputs =
      State.computeReachableSet(resolvePaths(State, Inst.Inputs));
  if (any_of(Inputs.set_bits(), [&](NodeId Id) {
        return isResource(State[Id]) &&
               !isConnection(getResource(State[Id]).Kind);
      }))
    return;
  checkBlockingCall(Context, State, [&] {
    return Context.getExecutor().getSideEffects().findEffectAt(
        Context.getPoint(), SideEffect::Block);
  });
}

void ResourceModel::checkBlockingCall(
    const ExecutionContext &Context, ProgramState &State,
    function_ref<const CallTrace *()> FindBlockingCall,
    ArrayRef<NodeId> Excluded) {
  for (const NodeId Id : State.getNodeIds()) {
    Resource &Subject = getResource(State[Id]);
    if (!isActive(Subject) || is_contained(Excluded, Id))
      continue;
    const CallTrace *BlockingCall = FindBlockingCall();
    if (!BlockingCall)
      return;
    Recorder.reportEvent<HeldAcrossBlockingCallEvent>(Context, State, Id,
                                                      BlockingCall);
    Subject.Flags |= Idle;
    Subject.LastTransition = BlockingCall;
  }
}

} // namespace spanner_tidy
