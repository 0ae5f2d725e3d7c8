//===--- SpannerModel.cpp - The fixed list of Spanner models --------------===//

#include "checks/models/SpannerModel.h"
#include "checks/models/CommitCallbackModel.h"
#include "checks/support/Overloaded.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

ModelAttributes SpannerModel::joinAttributes(const HeapNode &LHS,
                                             const HeapNode &RHS) const {
  return joinNodeAttributes(LHS, RHS);
}

hash_code SpannerModel::computeSignature(const ProgramState &State,
                                         ArrayRef<NodeId> Nodes) const {
  return computeResourceSignature(State, Nodes);
}

bool SpannerModel::haveSameTypestate(const HeapNode &LHS,
                                     const HeapNode &RHS) const {
  return hashTypestate(LHS) == hashTypestate(RHS);
}

std::optional<ModelAttributes>
SpannerModel::joinAlternatives(const HeapNode &LHS, const HeapNode &RHS) const {
  return joinResourceAlternatives(LHS, RHS);
}

void SpannerModel::stopTracking(ProgramState &State) const {
  Model::stopTracking(State);
  for (HeapNode &Node : State.Nodes) {
    // These are the markers of options, moves, open connections and statuses.
    if (std::exchange(getNodeData(Node).MarkerTrace, nullptr))
      Node.Attributes &= ~ValueAttributes::Proven;
    Node.removeTags(tags::OptionMarker | tags::RequestStatus | tags::Untested);
  }
}

void SpannerModel::printAttributes(raw_ostream &OS,
                                   const HeapNode &Node) const {
  printNodeAttributes(OS, Node);
}

/// Evaluates the models' part of an instruction that has exactly one successor.
void SpannerModel::evalInPlace(ExecutionContext &Context, ProgramState &State) {
  Context.getInstruction().visit(Overloaded{
      [&](const ir::UseInst &Inst) { Resources.evalUse(Context, Inst, State); },
      [&](const ir::AbandonInst &Inst) {
        Resources.evalAbandon(Context, Inst, State);
      },
      [&](const ir::RecommitInst &) { ResourceModel::evalRecommit(State); },
      [&](const ir::WaitInst &Inst) {
        Resources.evalWait(Context, Inst, State);
      },
      [&](const ir::SuspendInst &Inst) {
        LazyRangeModel::evalSuspend(Inst, State);
      },
      [&](const ir::ResumeInst &Inst) {
        LazyRanges.resumeRange(Context, Inst.Range, State);
      },
      // Any method of a generator may start it.
      [&](const ir::CallInst &Inst) {
        LazyRanges.resumeRange(Context, Inst.Object, State);
      },
      [&](const ir::BeginInst &Inst) {
        RowStreams.evalBegin(Context, Inst, State);
      },
      [&](const ir::YieldInst &Inst) {
        RowStreamModel::evalYield(Context, Inst, State);
      },
      [&](const ir::StartCallInst &Inst) {
        Contexts.evalStartCall(Context, Inst, State);
      },
      [&](const ir::RequireInst &Inst) {
        Modes.evalRequire(Context, Inst, State);
      },
      [&](const ir::ReplayInst &Inst) {
        Modes.evalReplay(Context, Inst, State);
      },
      [&](const ir::CancelInst &Inst) {
        RowStreamModel::evalCancel(Inst, State);
      },
      [&](const ir::EnqueueInst &Inst) {
        Queues.evalEnqueue(Context, Inst, State);
      },
      [&](const ir::RepeatInst &Inst) {
        RowStreams.checkRepeat(Context, Inst, State);
      },
      [&](const ir::AppendInst &Inst) {
        CommitCallbackModel::evalAppend(Context, Inst, State);
      },
      [&](const ir::QueryInst &Inst) {
        if (!Inst.Client)
          return;
        const NodeId Client = State.resolvePath(Inst.Client);
        Connections.checkQuery(Context, State, Client);
        CommitCallbackModel::checkQuery(Context, Inst, State, Client);
      },
      [&](const ir::ConfigureInst &Inst) {
        Options.evalConfigure(Context, Inst, State);
      },
      [&](const ir::DiscardOptionsInst &Inst) {
        Options.recordSnapshot(Context, State, Inst.Options);
      },
      [&](const auto &) {
        CommitCallbackModel::checkAssignment(Context, State);
        Connections.checkAssignment(Context, State);
      }});
}

bool SpannerModel::evalInstruction(ExecutionContext &Context,
                                   ProgramState &State, StateList &Successors) {
  if (StatusModel::evalTest(Context, State, Successors))
    return true;
  Statuses.checkInstruction(Context, State);

  const ir::Instruction &Inst = Context.getInstruction();
  Forks.checkInstruction(Context, State);
  ClientContextModel::checkContainerUpdate(Inst, State);
  const size_t FirstSuccessor = Successors.size();
  if (const auto *Acquire = Inst.getIf<ir::AcquireInst>()) {
    Resources.evalAcquire(Context, *Acquire, std::move(State), Successors);
  } else if (const auto *Release = Inst.getIf<ir::ReleaseInst>()) {
    Resources.evalRelease(Context, *Release, std::move(State), Successors);
  } else if (const auto *Advance = Inst.getIf<ir::AdvanceInst>()) {
    RowStreams.evalAdvance(Context, *Advance, std::move(State), Successors);
  } else if (const auto *Dequeue = Inst.getIf<ir::DequeueInst>()) {
    CompletionQueueModel::evalDequeue(*Dequeue, std::move(State), Successors);
  } else if (const auto *Run = Inst.getIf<ir::RunTransactionInst>()) {
    CommitCallbackModel::evalRunTransaction(Context, *Run, Aborts,
                                            std::move(State), Successors);
  } else if (const auto *Fork = Inst.getIf<ir::ForkInst>()) {
    ConnectionModel::evalFork(*Fork, std::move(State), Successors);
    ForkModel::checkFork(Context, *Fork, Successors.back());
  } else if (RowContainers.evalInstruction(Context, State)) {
    Successors.push_back(std::move(State));
  } else {
    evalInPlace(Context, State);
    return false;
  }
  if (Inst.is<ir::ReleaseInst, ir::RunTransactionInst>())
    for (ProgramState &Successor : drop_begin(Successors, FirstSuccessor))
      LazyRangeModel::retainReleasedResources(Successor);
  return true;
}

bool SpannerModel::mayInvokeCallable(const ir::Instruction &Inst) const {
  return Inst.is<ir::RunTransactionInst>();
}

void SpannerModel::checkNewValue(ExecutionContext &Context, ProgramState &State,
                                 NodeId Value, ArrayRef<NodeId> Operands) {
  const ir::Instruction &Inst = Context.getInstruction();
  TransactionModeModel::checkNewValue(Context, State, Value, Operands);
  if (const auto *Set = Inst.getIf<ir::SetInst>()) {
    Connections.checkConstant(*Set, State[Value]);
    RowStreamModel::checkConstant(*Set, State[Value]);
    AbortModel::checkConstant(Context, *Set, State, Value);
    return;
  }
  if (any_of(Operands, [&](NodeId Id) { return isResource(State[Id]); }))
    State[Value].addTags(tags::DerivedFromResource);
  RowContainerModel::checkNewValue(State, Value, Operands);
  if (Inst.returnsDescriptor())
    ResourceModel::embedResourceNames(State, Value, Operands);
}

void SpannerModel::checkEquality(ExecutionContext &Context,
                                 ProgramState &State) {
  if (Context.getInstruction().get<ir::EqualInst>().TestsAborted)
    ResourceModel::assumeAborted(State);
}

void SpannerModel::checkBranch(ExecutionContext &Context, ProgramState &State,
                               const ir::BasicBlock &Block, NodeId Condition,
                               bool IsTrue) {
  ResourceModel::checkBranch(Context, State, Block, Condition, IsTrue);
  Aborts.checkBranch(Context, State, Block, IsTrue);
}

/// The exception may come from anywhere in the try block, so nothing is certain
/// about the resources that exist at its start.
void SpannerModel::checkOpaqueThrow(ProgramState &State) {
  addResourceFlags(State, ResourceFlags::SuppressLeak |
                              ResourceFlags::SuppressUseAfterRelease |
                              ResourceFlags::Used);
}

void SpannerModel::checkImprobablePath(ProgramState &State) {
  addResourceFlags(State, ResourceFlags::SuppressLeak |
                              ResourceFlags::SuppressUseAfterRelease);
  addResourceFlagsIf(State, ResourceFlags::Drained,
                     [](const Resource &Subject) {
                       return Subject.Kind == ir::ResourceKind::Reader;
                     });
}

void SpannerModel::checkRepeatedCall(ExecutionContext &Context,
                                     ProgramState &State, NodeId Element) {
  StatusModel::trackRepeatedRow(Context, State, Element);
}

/// A new thread is not ordered with the releases of its parent. It holds none
/// of its parent's locks, and is outside any Commit callback.
void SpannerModel::checkThreadStart(ProgramState &State) {
  addResourceFlags(State, ResourceFlags::Escaped | ResourceFlags::SuppressLeak |
                              ResourceFlags::SuppressUseAfterRelease);
  for (HeapNode &Node : State.Nodes)
    Node.removeTags(tags::HoldsLock | tags::OutlivesAttempt |
                    tags::RunsCallback);
  State.Flags &=
      ~(path_flags::CallerHasOpenResource | path_flags::CallerHoldsLock);
}

void SpannerModel::checkMove(ExecutionContext &Context, ProgramState &State,
                             NodeId Dest, NodeId Value, NodeId MovedFrom) {
  if (MovedFrom != NoNode)
    getNodeData(State[MovedFrom]).MarkerTrace = Context.getTrace();
  RowStreams.checkMove(Context, Context.getInstruction().get<ir::MoveInst>(),
                       State, Dest, Value);
}

/// Calls \p Update on each resource that \p Root keeps alive.
static void updateReachableFlags(ProgramState &State, NodeId Root,
                                 function_ref<void(Resource &)> Update) {
  const BitVector Reachable = State.computeReachableSet(Root);
  for (const unsigned Id : Reachable.set_bits())
    if (isResource(State[Id]))
      Update(getResource(State[Id]));
}

void SpannerModel::checkWeakUpdate(ProgramState &State, NodeId Value) const {
  using enum ResourceFlags;
  updateReachableFlags(State, Value, [](Resource &Subject) {
    Subject.Flags = (Subject.Flags | SummaryResource) & ~InStoredClosure;
  });
  ClientContextModel::markElements(State);
}

/// A loop over the container, or a lookup, has an infeasible path that does not
/// run the closure, so its resources are inexact until it runs.
void SpannerModel::checkStoredClosure(ProgramState &State,
                                      NodeId Closure) const {
  using enum ResourceFlags;
  updateReachableFlags(State, Closure, [](Resource &Subject) {
    if (!Subject.hasAnyFlag(SummaryResource))
      Subject.Flags |= SummaryResource | InStoredClosure;
  });
}

void SpannerModel::checkFirstInvocation(ProgramState &State,
                                        NodeId Closure) const {
  using enum ResourceFlags;
  updateReachableFlags(State, Closure, [](Resource &Subject) {
    if (Subject.hasAnyFlag(InStoredClosure))
      Subject.Flags &= ~(SummaryResource | InStoredClosure);
  });
}

void SpannerModel::checkEscape(ProgramState &State, ArrayRef<NodeId> Roots,
                               const BitVector &Escaped) const {
  ResourceModel::checkEscape(State, Roots, Escaped);
  RowStreamModel::checkEscape(State, Escaped);
  StatusModel::checkEscape(State, Escaped);
  ClientContextModel::checkEscape(State, Roots, Escaped);
}

bool SpannerModel::needsCleanup(const HeapNode &Node) const {
  return (isResource(Node) && !getResource(Node).isReleased()) ||
         Node.hasAnyTag(tags::HoldsLock | tags::ReaderContext);
}

void SpannerModel::checkDeadValues(ExecutionContext &Context,
                                   ProgramState &State,
                                   const Reachability &Nodes,
                                   DeathReason Reason) {
  ClientContextModel::checkDeadValues(Context, State, Nodes, Reason);
  Resources.checkDeadValues(Context, State, Nodes, Reason);
}

void SpannerModel::checkEndFunction(ExecutionContext &Context,
                                    ProgramState &State) {
  Resources.checkEndFunction(Context, State);
  Statuses.checkEndFunction(Context, State);
}

} // namespace spanner_tidy
