//===--- TransactionModeModel.cpp - The mode of a transaction -------------===//

#include "checks/models/TransactionModeModel.h"
#include "checks/models/Markers.h"
#include "checks/support/SqlText.h"

using namespace llvm;

namespace spanner_tidy {

/// These lead from a string to a marker, whose trace is the literal.
static const EdgeLabel DmlLabel = EdgeLabel::getNamedWeak(ir::hashName("DML"));
static const EdgeLabel NonIdempotentLabel =
    EdgeLabel::getNamedWeak(ir::hashName("non-idempotent DML"));

/// Returns the marker that the text of \p Statement has at \p Label, or NoNode.
static NodeId findSqlMarker(const ProgramState &State,
                            const ir::AccessPath &Statement, EdgeLabel Label) {
  const HeapNode *Text = State.findValue(State.findPath(Statement));
  const NodeId Marker = Text ? Text->findEdgeTarget(Label) : NoNode;
  return isMarker(State, Marker) ? Marker : NoNode;
}

void TransactionModeModel::checkNewValue(const ExecutionContext &Context,
                                         ProgramState &State, NodeId Value,
                                         ArrayRef<NodeId> Operands) {
  const ir::Instruction &Inst = Context.getInstruction();
  if (const auto *Set = Inst.getIf<ir::SetInst>(); Set && isDml(Set->String)) {
    const NodeId Marker = addMarker(State, Context.getTrace());
    State.setEdge(Value, DmlLabel, Marker);
    if (isNonIdempotentDml(Set->String))
      State.setEdge(Value, NonIdempotentLabel, Marker);
  } else if (Inst.returnsDescriptor() && !Operands.empty()) {
    // The remainder may be a condition that makes the statement idempotent.
    if (const NodeId Marker = State[Operands.front()].findEdgeTarget(DmlLabel);
        Marker != NoNode)
      State.setEdge(Value, DmlLabel, Marker);
  }
}

void TransactionModeModel::checkOpaqueCall(const ExecutionContext &Context,
                                           const ir::CallInst &Call,
                                           ProgramState &State,
                                           ArrayRef<NodeId> Operands) {
  const bool IsOutput =
      Call.IsRetrySafe || (!Call.Dest && !Call.mayModifyOperands()) ||
      Context.getInstruction().DisplayName.ends_with("operator<<");
  if (IsOutput)
    return;
  for (const NodeId Text : Operands) {
    State.removeEdge(Text, DmlLabel);
    State.removeEdge(Text, NonIdempotentLabel);
  }
}

void TransactionModeModel::reportStatement(const ExecutionContext &Context,
                                           const ProgramState &State,
                                           NodeId Marker) {
  Recorder.reportEvent(
      Context, State,
      UnsuitableStatementEvent{
          {Context.getTrace(), getNodeData(State[Marker]).MarkerTrace}},
      Marker);
}

static bool isSingleUse(const ir::RequireInst &Inst,
                        const ProgramState &State) {
  if (!Inst.Selector)
    return !Inst.Transaction;
  if (const HeapNode *Flag =
          State.findValue(State.findPath(Inst.SingleUseFlag)))
    return Flag->isInteger() && Flag->Data == 1;
  // A request that opaque code may have filled in does not have the value 0.
  ir::AccessPath Request = Inst.Selector;
  if (!Request.Elements.empty())
    Request.Elements.pop_back();
  const HeapNode *RequestValue = State.findValue(State.findPath(Request));
  return RequestValue && RequestValue->isZero() &&
         State.findPath(Inst.Selector) == NoNode;
}

/// Returns the transaction of \p Inst if it is known to have the wrong mode.
static NodeId findUnsuitableTransaction(const ir::RequireInst &Inst,
                                        const ProgramState &State) {
  const NodeId Id = findResource(State, State.findPath(Inst.Transaction),
                                 Inst.IsReadOnly ? ir::ResourceKind::Transaction
                                                 : ir::ResourceKind::Snapshot);
  // Opaque code may have replaced a transaction that has escaped.
  return Id == NoNode || getResource(State[Id]).hasAnyFlag(
                             ResourceFlags::Borrowed | ResourceFlags::Escaped |
                             ResourceFlags::SummaryResource |
                             ResourceFlags::SuppressUseAfterRelease)
             ? NoNode
             : Id;
}

void TransactionModeModel::evalRequire(const ExecutionContext &Context,
                                       const ir::RequireInst &Inst,
                                       const ProgramState &State) {
  const NodeId Marker = findSqlMarker(State, Inst.Statement, DmlLabel);
  if (Inst.IsOnlyForDml && Marker == NoNode)
    return;
  const NodeId Transaction = findUnsuitableTransaction(Inst, State);
  if (Transaction == NoNode) {
    if (Marker != NoNode && isSingleUse(Inst, State))
      reportStatement(Context, State, Marker);
    return;
  }
  // The event belongs to the function that knows both the mode and the text.
  if (Marker != NoNode && getResource(State[Transaction]).Origin &&
      !getNodeData(State[Marker]).MarkerTrace)
    reportStatement(Context, State, Marker);
  else
    Recorder.reportEvent<ModeMismatchEvent>(Context, State, Transaction);
}

void TransactionModeModel::evalReplay(const ExecutionContext &Context,
                                      const ir::ReplayInst &Inst,
                                      const ProgramState &State) {
  if (const NodeId Marker =
          findSqlMarker(State, Inst.Statement, NonIdempotentLabel);
      Marker != NoNode)
    reportStatement(Context, State, Marker);
}

} // namespace spanner_tidy
