//===--- CompletionQueueModel.cpp - Asynchronous readers ------------------===//

#include "checks/models/CompletionQueueModel.h"
#include "checks/symbolic/Memory.h"
#include <utility>

namespace spanner_tidy {

using enum ResourceFlags;

static ir::PathElement getOperationField() {
  return ir::PathElement::getField("$operation");
}

static ir::PathElement getTagField() {
  return ir::PathElement::getField("$tag");
}

/// Returns the latest operation in the field \p Slot of a queue, or NoNode. It
/// is open while it is pending.
static NodeId findOperation(const ProgramState &State, NodeId Slot) {
  const NodeId Value = State.findValueId(Slot);
  return Value != NoNode &&
                 getResource(State[Value]).Kind == ir::ResourceKind::Cursor
             ? Value
             : NoNode;
}

void CompletionQueueModel::evalEnqueue(const ExecutionContext &Context,
                                       const ir::EnqueueInst &Inst,
                                       ProgramState &State) {
  const NodeId Reader = findResource(State, State.resolvePath(Inst.Reader),
                                     ir::ResourceKind::Reader);
  if (Reader == NoNode)
    return;
  if (!getResource(State[Reader]).isReleased()) {
    RowStreams.reportAdvance(Context, State, Reader);
    getResource(State[Reader]).Flags |= Drained;
  }

  const NodeId Queue = State.resolvePath(Inst.Queue);
  const NodeId Slot = State.getOrCreateEdgeTarget(Queue, getOperationField());
  // The outcomes of several pending operations arrive in any order, so such an
  // operation stays pending and has no reader.
  if (const NodeId Previous = findOperation(State, Slot);
      Previous != NoNode && !getResource(State[Previous]).isReleased())
    return State.removeEdge(Previous, EdgeLabel::Referent);

  const NodeId Operation = State.addNode();
  setResource(State[Operation],
              {.Kind = ir::ResourceKind::Cursor, .State = Typestate::Open});
  State.setEdge(Operation, EdgeLabel::Referent, Reader);
  State.setValue(Slot, Operation);
  // Other code may add operations with other tags to a queue that it can reach.
  if (!State[Queue].hasAnyAttribute(ValueAttributes::External)) {
    const NodeId Tag = State.resolveValue(Inst.Tag);
    State.setValue(State.getOrCreateEdgeTarget(Operation, getTagField()), Tag);
  }
}

/// Appends \p State, in which an operation has the outcome \p Succeeded.
static void addOutcome(const ir::DequeueInst &Inst, ProgramState State,
                       bool Succeeded, StateList &Successors) {
  writeValue(State, Inst.Succeeded, State.addInteger(Succeeded));
  Successors.push_back(std::move(State));
}

/// Completes \p Operation, which is pending on \p Reader.
static void completeOperation(const ir::DequeueInst &Inst, ProgramState State,
                              NodeId Operation, NodeId Reader,
                              StateList &Successors) {
  getResource(State[Operation]).State = Typestate::Finished;
  // A queue shuts down only after its last operation.
  writeValue(State, Inst.Dest, State.addInteger(1));
  if (const NodeId Tag =
          State.findValueId(State[Operation].findEdgeTarget(getTagField()));
      Tag != NoNode)
    writeValue(State, Inst.Tag, Tag);
  State.removeEdge(Operation, getTagField());

  const Resource Rows = getResource(State[Reader]);
  if (Rows.isReleased())
    return addOutcome(Inst, std::move(State), /*Succeeded=*/true, Successors);
  if (!Rows.hasAnyFlag(Exhausted)) {
    ProgramState MessageState = State;
    getResource(MessageState[Reader]).Flags &= ~Drained;
    addOutcome(Inst, std::move(MessageState), /*Succeeded=*/true, Successors);
  }
  getResource(State[Reader]).Flags |= Exhausted;
  addOutcome(Inst, std::move(State), /*Succeeded=*/false, Successors);
}

void CompletionQueueModel::evalDequeue(const ir::DequeueInst &Inst,
                                       ProgramState State,
                                       StateList &Successors) {
  for (const ir::AccessPath *Output : {&Inst.Dest, &Inst.Tag, &Inst.Succeeded})
    writeValue(State, *Output,
               State.addNode(ValueAttributes::External |
                             ValueAttributes::LoopVariant));
  const NodeId Queue = State.resolvePath(Inst.Queue);
  const NodeId Operation =
      findOperation(State, State[Queue].findEdgeTarget(getOperationField()));
  const NodeId Reader =
      Operation == NoNode
          ? NoNode
          : State[Operation].findEdgeTarget(EdgeLabel::Referent);
  if (Reader == NoNode || !isResource(State[Reader]))
    return Successors.push_back(std::move(State));
  if (!getResource(State[Operation]).isReleased())
    return completeOperation(Inst, std::move(State), Operation, Reader,
                             Successors);
  // The outcome belongs to an operation that was not seen, so the previous
  // outcome may have belonged to that one too.
  getResource(State[Reader]).Flags |= Drained | SuppressLeak;
  Successors.push_back(std::move(State));
}

} // namespace spanner_tidy
