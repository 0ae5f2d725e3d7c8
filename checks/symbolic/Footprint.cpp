//===--- Footprint.cpp - The part of a state that a callee sees -----------===//

#include "checks/symbolic/Footprint.h"
#include "checks/symbolic/ValueRange.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>
#include <vector>

using namespace llvm;

namespace spanner_tidy {

bool Footprint::includesGlobal(EdgeLabel Label) const {
  if (Label.isWeak())
    return IncludesGlobalFacts;
  return Label == ir::PathElement::ProcessInputs ||
         Label == ir::PathElement::ProcessIdentity ||
         Globals.mayContain(Label.getPathElement());
}

ProgramState Footprint::extractInput(const ProgramState &CallerState,
                                     ArrayRef<NodeId> Locations) {
  assert(CallerNodes.empty() && "the input has been extracted already");
  assert(Locations.front() == ProgramState::Globals &&
         "the globals must keep their index");
  std::vector<NodeId> InputIds(CallerState.Nodes.size(), NoNode);
  const auto GetInputId = [&](NodeId CallerId) {
    if (InputIds[CallerId] == NoNode) {
      InputIds[CallerId] = CallerNodes.size();
      CallerNodes.push_back(CallerId);
    }
    return InputIds[CallerId];
  };

  ProgramState Input(CallerState.getModel());
  for (const auto [Index, Location] : enumerate(Locations))
    Input.bindVariable(ir::VariableId(Index), GetInputId(Location));
  while (Input.Nodes.size() != CallerNodes.size()) {
    const NodeId CallerId = CallerNodes[Input.Nodes.size()];
    HeapNode &Node = Input.Nodes.emplace_back(CallerState[CallerId]);
    Node.Attributes &= ~ValueAttributes::PendingDestruction;
    if (CallerId == ProgramState::Globals)
      erase_if(Node.Edges, [&](const HeapEdge &Edge) {
        return !includesGlobal(Edge.Label);
      });
    for (HeapEdge &Edge : Node.Edges)
      Edge.Target = GetInputId(Edge.Target);
    Input.MayHaveAlternatives |= Node.hasAlternatives();
  }
  Input.InputCount = Input.Nodes.size();
  Input.IsCallerUnwinding =
      CallerState.IsCallerUnwinding || CallerState.PendingThrow;
  return Input;
}

void Footprint::generalizeInput(ProgramState &Input) {
  for (const NodeId Location : Input.getNodeIds()) {
    const NodeId Id = Input.findValueId(Location);
    if (Id == NoNode)
      continue;
    HeapNode &Node = Input[Id];
    // Flags, null pointers and statuses decide what happens to resources.
    const bool IsGeneralized =
        Node.Kind == ValueKind::String ||
        (Node.isInteger() && Node.Data != 0 && Node.Data != 1);
    if (!IsGeneralized)
      continue;
    GeneralizedNodes.emplace_back(Id, Node.getConstant());
    Node.setConstant({ValueKind::NonZero});
  }
}

bool Footprint::isFeasible(const ProgramState &Outcome,
                           const ProgramState &CallerState) const {
  return none_of(make_first_range(GeneralizedNodes), [&](NodeId Id) {
    return ValueRange(Outcome, Id)
        .isDisjointFrom(ValueRange(CallerState, CallerNodes[Id]));
  });
}

void Footprint::copyOutcome(const ProgramState &Outcome,
                            ProgramState &CallerState) const {
  assert(Outcome.InputCount == CallerNodes.size() &&
         "the outcome belongs to another input");
  const NodeId Offset = CallerState.Nodes.size() - CallerNodes.size();
  CallerState.Nodes.resize(Offset + Outcome.Nodes.size());
  const auto GetCallerId = [&](NodeId Id) {
    return Id < CallerNodes.size() ? CallerNodes[Id] : Offset + Id;
  };

  const auto OldGlobals = std::move(CallerState[ProgramState::Globals].Edges);
  for (const auto [Id, CalleeNode] : enumerate(Outcome.Nodes)) {
    HeapNode &Node = CallerState[GetCallerId(Id)];
    const ValueAttributes Pending =
        Node.Attributes & ValueAttributes::PendingDestruction;
    Node = CalleeNode;
    Node.Attributes |= Pending;
    for (HeapEdge &Edge : Node.Edges)
      Edge.Target = GetCallerId(Edge.Target);
  }
  CallerState.MayHaveAlternatives |= Outcome.MayHaveAlternatives;
  for (const auto &[Id, Constant] : GeneralizedNodes)
    CallerState[CallerNodes[Id]].setConstant(Constant);
  for (const auto [Label, Target] : OldGlobals)
    if (!includesGlobal(Label) &&
        !CallerState[ProgramState::Globals].hasEdge(Label))
      CallerState.setEdge(ProgramState::Globals, Label, Target);
}

} // namespace spanner_tidy
