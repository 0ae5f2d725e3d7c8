//===--- Alternatives.cpp - Objects with several typestates ---------------===//
//
// A condition is a node that has the range, and an operand edge to the value.
// Like the result of a function, it disappears once that value is dead.
//
//===----------------------------------------------------------------------===//

#include "checks/symbolic/Alternatives.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

ConditionList getConditions(const ProgramState &State, NodeId Alternative) {
  ConditionList Conditions;
  for (const HeapEdge &Edge : State[Alternative].Edges)
    Conditions.push_back(
        {State[Edge.Target].findEdgeTarget(EdgeLabel::getOperand(0)),
         ValueRange(State, Edge.Target)});
  return Conditions;
}

void addAlternative(ProgramState &State, NodeId Object,
                    const ModelAttributes &Data,
                    ArrayRef<AlternativeCondition> Conditions) {
  const NodeId Alternative = State.addNode();
  State[Alternative].ModelData = Data;
  for (const auto [Index, Condition] : enumerate(Conditions)) {
    const NodeId Id = State.addNode();
    Condition.Range.constrainNode(State, Id);
    State.setEdge(Id, EdgeLabel::getOperand(0), Condition.Value);
    State.setEdge(Alternative,
                  EdgeLabel::getNamedWeak(ir::combineHashes(0, Index)), Id);
  }
  const size_t Count = State[Object].getAlternatives().size();
  State.setEdge(Object, EdgeLabel::getAlternative(Count), Alternative);
  State.MayHaveAlternatives = true;
}

/// Removes the alternatives of \p Object that satisfy \p Predicate.
static void eraseAlternativesIf(ProgramState &State, NodeId Object,
                                function_ref<bool(NodeId)> Predicate) {
  auto &Edges = State[Object].Edges;
  size_t Count = 0;
  const auto Alternatives = to_vector<4>(State[Object].getAlternatives());
  Edges.pop_back_n(Alternatives.size());
  for (const HeapEdge &Edge : Alternatives)
    if (Predicate(Edge.Target))
      State[Edge.Target] = {};
    else
      Edges.push_back({EdgeLabel::getAlternative(Count++), Edge.Target});
}

void clearAlternatives(ProgramState &State, NodeId Object) {
  eraseAlternativesIf(State, Object, [](NodeId) { return true; });
}

static bool isInfeasible(const ProgramState &State, NodeId Alternative) {
  return any_of(getConditions(State, Alternative),
                [&](const AlternativeCondition &Condition) {
                  return Condition.Range.isDisjointFrom(
                      ValueRange(State, Condition.Value));
                });
}

/// Makes \p Alternative, which must be feasible, the state of \p Object.
static void selectAlternative(ProgramState &State, NodeId Object,
                              NodeId Alternative) {
  for (const auto &[Value, Range] : getConditions(State, Alternative))
    Range.constrainNode(State, Value);
  const ModelTags Tags = State[Object].ModelData.Tags;
  State[Object].ModelData = State[Alternative].ModelData;
  State[Object].addTags(Tags);
  clearAlternatives(State, Object);
}

bool pruneAlternatives(ProgramState &State) {
  // A selection constrains values, which may rule out other alternatives.
  for (bool HasChanged = State.MayHaveAlternatives;
       std::exchange(HasChanged, false);)
    for (const NodeId Id : State.getNodeIds()) {
      if (!State[Id].hasAlternatives())
        continue;
      eraseAlternativesIf(State, Id, [&](NodeId Alternative) {
        return isInfeasible(State, Alternative);
      });
      const ArrayRef<HeapEdge> Remaining = State[Id].getAlternatives();
      if (Remaining.empty())
        return false;
      if (Remaining.size() == 1) {
        selectAlternative(State, Id, Remaining.front().Target);
        HasChanged = true;
      }
    }
  return true;
}

/// Returns an object with alternatives that an operand of \p Inst is, holds or
/// points to, or to which such an object refers. Returns NoNode if there is
/// none.
static NodeId findUndecidedOperand(const ir::Instruction &Inst,
                                   const ProgramState &State) {
  for (const ir::AccessPath *Operand : Inst.getOperands()) {
    const NodeId Location = State.findPath(*Operand);
    const NodeId Value = State.findValueId(Location);
    for (const NodeId Id : {Value, Location, State.findValueId(Value)}) {
      if (Id == NoNode)
        continue;
      for (const NodeId Object :
           {Id, State[Id].findEdgeTarget(EdgeLabel::Referent)})
        if (Object != NoNode && State[Object].hasAlternatives())
          return Object;
    }
  }
  return NoNode;
}

void splitOnOperands(const ir::Instruction &Inst, ProgramState State,
                     StateList &Successors) {
  // Only a call can have more combinations, and its callee splits on demand.
  constexpr size_t MaxCombinations = 64;
  if (!State.MayHaveAlternatives || Inst.is<ir::EndScopeInst>())
    return Successors.push_back(std::move(State));

  StateList Worklist;
  Worklist.push_back(std::move(State));
  for (size_t Count = 1; !Worklist.empty();) {
    ProgramState Current = Worklist.pop_back_val();
    const NodeId Object = findUndecidedOperand(Inst, Current);
    if (Object == NoNode || Count >= MaxCombinations) {
      Successors.push_back(std::move(Current));
      continue;
    }
    --Count;
    for (const HeapEdge &Edge : reverse(Current[Object].getAlternatives())) {
      if (isInfeasible(Current, Edge.Target))
        continue;
      ProgramState Selected = Current;
      selectAlternative(Selected, Object, Edge.Target);
      if (pruneAlternatives(Selected)) {
        Worklist.push_back(std::move(Selected));
        ++Count;
      }
    }
  }
}

} // namespace spanner_tidy
