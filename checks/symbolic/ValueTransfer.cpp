//===--- ValueTransfer.cpp - Assignments and function results -------------===//

#include "checks/symbolic/Destructors.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "checks/symbolic/TransferFunctions.h"

namespace spanner_tidy {

using ir::PathElement;
using enum ValueAttributes;

void evalSet(ExecutionContext &Context, const ir::SetInst &Inst,
             ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  const NodeId Value = State.addConstant(
      Inst.String.empty() ? ConstantValue::getInteger(Inst.Integer)
                          : ConstantValue::getString(Inst.String));
  Context.getModel().checkNewValue(Context, State, Value, {});
  writeValue(State, Dest, Value);
}

void evalInvalidate(const ir::InvalidateInst &Inst, ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  if (Inst.Kind == ir::InvalidationKind::Deep)
    return invalidateLocation(State, Dest, {.IsLoopVariant = true});
  const NodeId Value = State.addNode(External | LoopVariant);
  if (Inst.Kind == ir::InvalidationKind::NonZero)
    State[Value].Kind = ValueKind::NonZero;
  State.setValue(Dest, Value);
}

void evalCopy(const ir::CopyInst &Inst, ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  writeObject(State, Dest, readObject(State, State.resolvePath(Inst.Source)));
}

void evalSwap(const ir::SwapInst &Inst, ProgramState &State) {
  const NodeId LHS = State.resolvePath(Inst.LHS);
  const NodeId RHS = State.resolvePath(Inst.RHS);
  const ObjectSnapshot OldRHS = readObject(State, RHS);
  writeObject(State, RHS, readObject(State, LHS));
  writeObject(State, LHS, OldRHS);
}

/// Empties \p Source, and returns the value that marks it as moved from.
static NodeId markMovedFrom(ProgramState &State, NodeId Source) {
  // An optional that was moved from still tells whether it has a value.
  const NodeId ErrorCode =
      State.findValueId(State[Source].findEdgeTarget(PathElement::ErrorCode));
  clearLocation(State, Source);
  const NodeId Marker = State.addInteger(0);
  State[Marker].Attributes = MovedFrom;
  State.setValue(Source, Marker);
  if (ErrorCode != NoNode)
    State.setValue(State.getOrCreateEdgeTarget(Source, PathElement::ErrorCode),
                   ErrorCode);
  return Marker;
}

void evalMove(ExecutionContext &Context, const ir::MoveInst &Inst,
              ProgramState &State) {
  const NodeId Source = State.resolvePath(Inst.Source);
  const NodeId Dest = State.resolvePath(Inst.Dest);
  if (Source == Dest)
    return;
  const ObjectSnapshot Object = readObject(State, Source);
  const NodeId Marker = State[Source].hasAnyAttribute(SummaryNode)
                            ? NoNode
                            : markMovedFrom(State, Source);
  // Constructing an object over another destroys the old one. A copy of it in
  // an unreachable location makes its destructor run.
  if (Inst.IsElided && !State[Dest].hasAnyAttribute(SummaryNode) &&
      hasDestructor(Context.getProgram(), State[Dest])) {
    const NodeId Unreachable = State.addNode();
    writeObject(State, Unreachable, readObject(State, Dest));
  }
  // A pointer through which a tracked object is stored is not null.
  if (State[Dest].isZero() && Object.Value != NoNode &&
      State[Object.Value].isTracked(State.getTagPolicy()))
    State[Dest].Kind = ValueKind::NonZero;
  writeObject(State, Dest, Object, /*IsRelocation=*/Inst.IsElided);
  Context.getModel().checkMove(Context, State, Dest, Object.Value, Marker);
}

void evalAddressOf(const ir::AddressOfInst &Inst, ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  writeValue(State, Dest, takeAddress(State, Inst.Source));
}

void evalBind(const ir::BindInst &Inst, ProgramState &State) {
  if (Inst.Dest)
    State.bindVariable(Inst.Dest.Root, Inst.Source.Elements.empty()
                                           ? State.resolvePath(Inst.Source)
                                           : takeAddress(State, Inst.Source));
}

/// Discards what tests have shown about the element that \p Elements last stood
/// for, unless \p Key is the key that selected that element.
static void selectElement(ProgramState &State, NodeId Elements, NodeId Key) {
  static const EdgeLabel KeyLabel =
      EdgeLabel::getNamedWeak(ir::hashName("selected key"));
  const NodeId OldKey = State[Elements].findEdgeTarget(KeyLabel);
  if (OldKey == Key ||
      (OldKey != NoNode && State[Key].isConstant() &&
       State[OldKey].getConstant() == State[Key].getConstant()))
    return;
  State.setEdge(Elements, KeyLabel, Key);
  for (const NodeId Field : State.getSubobjects(Elements))
    if (const HeapNode *Value = State.findValue(Field);
        Value && !hasIdentity(State, *Value) &&
        State[Field].hasAnyAttribute(SummaryNode))
      State.setValue(
          Field, State.addNode(External | LoopVariant, Value->ModelData.Tags));
}

/// Evaluates \p Inst as a lookup if its first argument has elements.
/// A lookup without a key, such as
/// `front()`, is identified by its function.
static void evalLookup(const ir::ApplyInst &Inst, ProgramState &State) {
  if (Inst.IsDeterministic || Inst.Arguments.empty() ||
      Inst.Arguments.size() > 2)
    return;
  const NodeId Elements =
      State[State.resolvePath(Inst.Arguments.front())].findEdgeTarget(
          PathElement::Element);
  if (Elements == NoNode)
    return;
  const NodeId Key = Inst.Arguments.size() == 2
                         ? State.resolveValue(Inst.Arguments.back())
                         : State.addConstant(ConstantValue::getInteger(
                               Inst.Function.getValue()));
  selectElement(State, Elements, Key);
}

/// Returns the integer in \p Location if it is known, and only the analyzed
/// code of this thread can reach it. Otherwise returns NoNode.
static NodeId findUnsharedInteger(const ProgramState &State, NodeId Location) {
  const NodeId Value = State.findValueId(Location);
  if (Value == NoNode || !State[Value].isInteger())
    return NoNode;
  const BitVector Shared = State.computeReachableSet(
      to_vector(make_filter_range(State.getNodeIds(), [&](NodeId Id) {
        using enum ValueAttributes;
        return State[Id].hasAnyAttribute(External | AddressEscaped |
                                         StoresEscape | ThreadShared |
                                         SummaryNode);
      })));
  return Shared[Location] ? NoNode : Value;
}

void evalApply(ExecutionContext &Context, const ir::ApplyInst &Inst,
               ProgramState &State) {
  if (Inst.IsAtomicLoad && !Inst.Arguments.empty())
    if (const NodeId Value =
            findUnsharedInteger(State, State.findPath(Inst.Arguments.front()));
        Value != NoNode)
      return writeValue(State, Inst.Dest, Value);
  evalLookup(Inst, State);
  FlattenedOperands Operands{.Hash = Inst.Function.getValue()};
  for (const ir::AccessPath &Argument : Inst.Arguments) {
    const NodeId Location = State.resolvePath(Argument);
    // The size of a container depends on its own value, not on its elements.
    if (State[Location].hasEdge(PathElement::Element))
      Operands.Values.push_back(State.getOrCreateValue(Location));
    else
      Operands.appendObject(State, Location);
  }
  if (Inst.ReadsProcessInputs)
    Operands.appendProcessState(State, PathElement::ProcessInputs);

  const NodeId Result =
      Inst.IsDeterministic ? State.applyFunction(Operands.Hash, Operands.Values)
                           : State.addNode(External);
  for (const NodeId Value : Operands.Values)
    State[Result].Attributes |= State[Value].Attributes & LoopVariant;
  Context.getModel().checkNewValue(Context, State, Result, Operands.Values);
  writeValue(State, Inst.Dest, Result);
}

void evalSelect(const ir::SelectInst &Inst, ProgramState &State) {
  const NodeId Element = State.resolvePath(Inst.Element);
  ObjectSnapshot Object = readObject(State, Element);
  // Reading an element that has no identity yields a new value each time. With
  // a constant key it is the same element, so it is a function of the
  // container.
  if (Object.Value != State.findValueId(Element)) {
    const NodeId Container =
        readObject(State, State.resolvePath(Inst.Container)).Value;
    const NodeId Key = State.resolveValue(Inst.Key);
    const ModelTags Tags =
        State[Object.Value].getTags(State.getTagPolicy().SharedByElements);
    Object.Value = State.applyFunction(ir::hashName("[]"), {Container, Key});
    State[Object.Value].addTags(Tags);
  }
  writeObject(State, State.resolvePath(Inst.Dest), Object);
}

} // namespace spanner_tidy
