//===--- ConnectionInputs.cpp - Inputs that opaque code writes ------------===//
//
// This file implements the members of ConnectionModel that invalidate
// variables. After an invalidation, a later connection is no duplicate of an
// earlier one.
//
//===----------------------------------------------------------------------===//

#include "checks/models/ConnectionModel.h"
#include "checks/symbolic/CallEvaluator.h"
#include "checks/symbolic/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include <iterator>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;

/// Returns true if a branch has constrained \p Value. A later branch on the
/// same variable is assumed to agree, as it is for members.
static bool isConstrained(const ProgramState &State, const HeapNode &Value) {
  const auto IsConstraint = [&](const HeapEdge &Edge) {
    // A proven fact with a trace is the marker of a connection.
    const HeapNode &Fact = State[Edge.Target];
    return Edge.Label == EdgeLabel::LowerBound ||
           Edge.Label == EdgeLabel::UpperBound ||
           (Fact.hasAnyAttribute(ValueAttributes::Proven) &&
            !getNodeData(Fact).MarkerTrace);
  };
  return (Value.hasAnyAttribute(ValueAttributes::External) &&
          Value.Kind != ValueKind::Unknown) ||
         Value.isInteger() || any_of(Value.Edges, IsConstraint);
}

/// Gives \p Location and its fields new values, as a write of \p Kind would.
static void invalidateInputs(ProgramState &State, NodeId Location,
                             WriteKind Kind) {
  for (const NodeId Subobject : State.getSubobjects(Location)) {
    const HeapNode *Value = State.findValue(Subobject);
    if (Value && (hasIdentity(State, *Value) || (Kind == WriteKind::Possible &&
                                                 isConstrained(State, *Value))))
      continue;
    State.setValue(Subobject,
                   State.addNode(Kind == WriteKind::Visible
                                     ? ValueAttributes::External |
                                           ValueAttributes::LoopVariant
                                     : ValueAttributes::External));
  }
}

void ConnectionModel::invalidateGlobals(const ExecutionContext &Context,
                                        ProgramState &State) {
  if (!Context.getInstruction().isUserCall() ||
      !Writes.mayConnect(Context.getFunction()))
    return;
  for (const PathElement Global :
       {PathElement::ProcessInputs, PathElement::ProcessIdentity}) {
    if (Writes.getWriteKind(Context.getPoint(), Global) == WriteKind::None)
      continue;
    const NodeId Location =
        State.getOrCreateEdgeTarget(ProgramState::Globals, Global);
    State.setValue(Location, State.addNode(ValueAttributes::External |
                                           ValueAttributes::LoopVariant));
  }

  const HeapNode &GlobalsNode = State[ProgramState::Globals];
  SmallVector<HeapEdge> Globals = to_vector(GlobalsNode.Edges);
  if (const NodeId ThreadLocals =
          GlobalsNode.findEdgeTarget(PathElement::ThreadLocals);
      ThreadLocals != NoNode)
    append_range(Globals, State[ThreadLocals].Edges);
  for (const auto [Label, Location] : Globals)
    if (Label.isField() && Label.getPathElement().isMember())
      if (const WriteKind Kind =
              Writes.getWriteKind(Context.getPoint(), Label.getPathElement());
          Kind != WriteKind::None)
        invalidateInputs(State, Location, Kind);
}

/// Returns the label of the edge from an object to the variable at \p Index
/// among those that it may modify later.
static EdgeLabel getBindingLabel(unsigned Index) {
  return EdgeLabel::getNamedWeak(
      ir::combineHashes(ir::hashName("bound variable"), Index));
}

static SmallVector<NodeId> getBoundVariables(const HeapNode &Holder) {
  SmallVector<NodeId> Variables;
  while (true) {
    const NodeId Location =
        Holder.findEdgeTarget(getBindingLabel(Variables.size()));
    if (Location == NoNode)
      return Variables;
    Variables.push_back(Location);
  }
}

static void addBoundVariable(ProgramState &State, NodeId Holder,
                             NodeId Location) {
  constexpr unsigned MaxBoundVariables = 16;
  const SmallVector<NodeId> Variables = getBoundVariables(State[Holder]);
  if (Variables.size() < MaxBoundVariables &&
      !is_contained(Variables, Location))
    State.setEdge(Holder, getBindingLabel(Variables.size()), Location);
}

/// Invalidates \p Variables, which code may have written through an alias.
static void invalidateAliasedVariables(ProgramState &State,
                                       ArrayRef<NodeId> Variables) {
  for (const NodeId Location : Variables)
    if (const HeapNode *Value = State.findValue(Location);
        Value && !isConstrained(State, *Value))
      invalidateInputs(State, Location, WriteKind::Visible);
}

void ConnectionModel::checkAssignment(const ExecutionContext &Context,
                                      ProgramState &State) const {
  const ir::Instruction &Inst = Context.getInstruction();
  if (!Inst.is<ir::SetInst, ir::CopyInst, ir::ComputeInst, ir::ConvertInst>() ||
      !Writes.mayConnect(Context.getFunction()))
    return;
  ir::AccessPath Dest = Inst.getPrimaryOperand();
  if (Dest.endsWith(PathElement::Element))
    Dest.Elements.pop_back();
  const NodeId Pointee = State.findPath(Dest);
  if (Pointee == NoNode)
    return;
  SmallVector<NodeId> Variables = getBoundVariables(State[Pointee]);
  // A pointer to the characters of a string is modeled as the string's value.
  if (State[Pointee].Kind == ValueKind::String)
    copy_if(State.getNodeIds(), std::back_inserter(Variables),
            [&](NodeId Location) {
              return State.findValueId(Location) == Pointee;
            });
  invalidateAliasedVariables(State, Variables);
}

void ConnectionModel::bindVariables(const ExecutionContext &Context,
                                    const ir::CallInst &Call,
                                    ProgramState &State,
                                    const CallArguments &Arguments,
                                    NodeId Result) const {
  if (Arguments.Object == NoNode || !Call.ModifiesObject ||
      !Writes.mayConnect(Context.getFunction()))
    return;
  // The result of a library's method may be an iterator into its object.
  if (!Call.IsUserCode && !Call.IsConstructor)
    return addBoundVariable(State, Result, Arguments.Object);
  if (!mayCaptureOperands(Call))
    return;
  for (const auto [Index, Argument] : enumerate(Arguments.Explicit))
    if (Call.ModifiedArguments.contains(Index))
      addBoundVariable(State, Arguments.Object, Argument);
    else if (Call.ModifiedPointees.contains(Index))
      addBoundVariable(State, Arguments.Object,
                       State.getOrCreateValue(Argument));
}

void ConnectionModel::invalidateBoundVariables(const ExecutionContext &Context,
                                               ProgramState &State,
                                               ArrayRef<NodeId> Operands,
                                               NodeId Object) const {
  if (!Writes.mayConnect(Context.getFunction()))
    return;
  SmallVector<NodeId> Variables;
  for (const NodeId Operand : Operands) {
    append_range(Variables, getBoundVariables(State[Operand]));
    for (const NodeId Subobject : State.getSubobjects(Operand)) {
      const NodeId Value = State.findValueId(Subobject);
      if (Value == NoNode)
        continue;
      append_range(Variables, getBoundVariables(State[Value]));
      // A member that is a pointer or a reference leads to a variable too.
      if (Subobject != Operand && Operand == Object)
        Variables.push_back(Value);
    }
  }
  invalidateAliasedVariables(State, Variables);
}

} // namespace spanner_tidy
