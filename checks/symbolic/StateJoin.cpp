//===--- StateJoin.cpp - One state for the paths of two -------------------===//
//
// The result is the product of the two graphs. Each of its nodes stands for a
// pair of nodes that the same access path names, of which one may be absent.
//
//===----------------------------------------------------------------------===//

#include "checks/symbolic/StateJoin.h"
#include "checks/symbolic/Alternatives.h"
#include "checks/symbolic/Model.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <array>
#include <map>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

namespace {

/// One of the two states, and where its nodes are in the result.
struct JoinOperand {
  const ProgramState &State;
  /// For each node of the result, the node of State or NoNode.
  std::vector<NodeId> Sources;
  /// For each node of State, the nodes of the result. Filled on demand.
  std::vector<SmallVector<NodeId, 1>> Images;
  /// The nodes that a merge keeps even if the other state lacks them.
  BitVector LeadsToTracked;
  /// The nodes that are alternatives. A callee has them among its inputs.
  BitVector IsAlternative;

  /// Returns the source of the node \p Id of the result, or null.
  const HeapNode *findSource(NodeId Id) const {
    return Sources[Id] == NoNode ? nullptr : &State[Sources[Id]];
  }
  bool isKeptAlone(NodeId Source) const {
    return !LeadsToTracked.empty() && Source != NoNode &&
           LeadsToTracked[Source];
  }
};

class StateJoiner {
public:
  StateJoiner(const ProgramState &LHS, const ProgramState &RHS, bool IsMerge);

  std::optional<ProgramState> buildState() &&;

private:
  /// For one alternative of the result, its node in each state or NoNode, and
  /// whether that state has the alternative at all.
  struct AlternativeSources {
    ModelAttributes Data;
    std::array<std::optional<NodeId>, 2> Nodes;
  };

  NodeId getPairId(NodeId LeftId, NodeId RightId);
  void pairVariables();
  bool addNode(NodeId Id);
  bool hasConflict(NodeId Id, const HeapNode &Left,
                   const HeapNode &Right) const;
  bool isObject(const HeapNode &Node) const;
  void addEdges(NodeId Id, const HeapNode &Left, const HeapNode &Right);
  void widenBounds(NodeId Id);
  bool computeImages();
  void restoreReferent(NodeId Id);
  SmallVector<AlternativeSources, 4> pairAlternatives(NodeId Id) const;
  ConditionList joinConditions(const AlternativeSources &Alternative) const;

  const Model &StateModel;
  const bool IsMerge;
  std::array<JoinOperand, 2> Operands;
  ProgramState Result;
  /// The keys are wider than NodeId because DenseMap reserves ~0.
  DenseMap<std::pair<uint64_t, uint64_t>, NodeId> PairIds;
  /// The nodes of the result that get alternatives.
  SmallVector<NodeId> UndecidedObjects;
  /// The nodes of the result whose sources have different ranges.
  SmallVector<NodeId> DifferingValues;
};

} // namespace

StateJoiner::StateJoiner(const ProgramState &LHS, const ProgramState &RHS,
                         bool IsMerge)
    : StateModel(LHS.getModel()), IsMerge(IsMerge), Operands{{{LHS}, {RHS}}},
      Result(StateModel) {
  assert(&StateModel == &RHS.getModel() && LHS.InputCount == RHS.InputCount &&
         "joined states must belong to one execution of a function");
  Result.InputCount = LHS.InputCount;
  Result.Flags = LHS.Flags;
  Result.IsCallerUnwinding = LHS.IsCallerUnwinding;
  Result.PendingThrow = LHS.PendingThrow;
  Result.Nodes.reserve(LHS.Nodes.size());
  PairIds.reserve(LHS.Nodes.size());
  for (JoinOperand &Operand : Operands) {
    Operand.Sources.reserve(LHS.Nodes.size());
    if (IsMerge)
      Operand.LeadsToTracked =
          Operand.State.findNodesLeadingTo([&](const HeapNode &Node) {
            return Node.isTracked(StateModel.getTagPolicy());
          });
    if (!Operand.State.MayHaveAlternatives)
      continue;
    Operand.IsAlternative.resize(Operand.State.Nodes.size());
    for (const HeapNode &Node : Operand.State.Nodes)
      for (const HeapEdge &Edge : Node.getAlternatives())
        Operand.IsAlternative.set(Edge.Target);
  }
}

NodeId StateJoiner::getPairId(NodeId LeftId, NodeId RightId) {
  const auto [Entry, IsNew] =
      PairIds.try_emplace({LeftId, RightId}, PairIds.size());
  if (IsNew) {
    Operands[0].Sources.push_back(LeftId);
    Operands[1].Sources.push_back(RightId);
  }
  return Entry->second;
}

void StateJoiner::pairVariables() {
  const auto &[Left, Right] = Operands;
  for (const NodeId Input : seq<NodeId>(Result.InputCount))
    getPairId(Input, Input);
  for (const auto [Variable, LeftId] : Left.State.Variables)
    if (const NodeId RightId = Right.State.findVariable(Variable);
        RightId != NoNode || Left.isKeptAlone(LeftId))
      Result.Variables.push_back({Variable, getPairId(LeftId, RightId)});
  for (const auto [Variable, RightId] : Right.State.Variables)
    if (Right.isKeptAlone(RightId) &&
        Left.State.findVariable(Variable) == NoNode)
      Result.bindVariable(Variable, getPairId(NoNode, RightId));
}

/// Returns the join of \p LHS and \p RHS, without edges.
static HeapNode joinNodes(const Model &StateModel, const HeapNode &LHS,
                          const HeapNode &RHS) {
  HeapNode Result;
  Result.Attributes = ((LHS.Attributes | RHS.Attributes) & ~MustAttributes) |
                      (LHS.Attributes & RHS.Attributes);
  if (LHS.Class == RHS.Class)
    Result.Class = LHS.Class;
  Result.ModelData = StateModel.joinAttributes(LHS, RHS);
  const auto IsNonZero = [](const HeapNode &Node) {
    return Node.Kind != ValueKind::Unknown && !Node.isZero();
  };
  if (LHS.getConstant() == RHS.getConstant())
    Result.setConstant(LHS.getConstant());
  else if (IsNonZero(LHS) && IsNonZero(RHS))
    Result.Kind = ValueKind::NonZero;
  return Result;
}

/// Returns true if \p Node has a lifetime, on at least one path.
bool StateJoiner::isObject(const HeapNode &Node) const {
  return Node.hasAnyTag(StateModel.getTagPolicy().HasLifetime) ||
         Node.hasAlternatives();
}

/// Returns true if the sources of \p Id differ in which destructors run.
bool StateJoiner::hasConflict(NodeId Id, const HeapNode &Left,
                              const HeapNode &Right) const {
  return Left.hasEdge(ir::PathElement::Deferred) !=
             Right.hasEdge(ir::PathElement::Deferred) ||
         (Left.Class != Right.Class &&
          any_of(Operands, [&](const JoinOperand &Operand) {
            return Operand.isKeptAlone(Operand.Sources[Id]);
          }));
}

/// Appends the node \p Id to the result.
/// \returns false if the states cannot be merged.
bool StateJoiner::addNode(NodeId Id) {
  static const HeapNode AbsentNode;
  const HeapNode *Left = Operands[0].findSource(Id);
  const HeapNode *Right = Operands[1].findSource(Id);
  const auto IsAlternative = [&](const JoinOperand &Operand) {
    return !Operand.IsAlternative.empty() && Operand.Sources[Id] != NoNode &&
           Operand.IsAlternative[Operand.Sources[Id]];
  };
  const auto IsKeptAlone = [&](const JoinOperand &Operand) {
    return Operand.isKeptAlone(Operand.Sources[Id]);
  };
  // The alternatives of the result are new nodes.
  if (any_of(Operands, IsAlternative)) {
    Result.addNode();
    return true;
  }
  if ((!Left || !Right) && none_of(Operands, IsKeptAlone)) {
    const auto [Attributes, Tags] = Result.getInheritedProperties(
        Left ? *Left : *Right, ir::PathElement::Payload);
    Result.addNode(Attributes, Tags);
    return true;
  }

  Left = Left ? Left : &AbsentNode;
  Right = Right ? Right : &AbsentNode;
  if (IsMerge && hasConflict(Id, *Left, *Right))
    return false;
  HeapNode &Joined =
      Result.Nodes.emplace_back(joinNodes(StateModel, *Left, *Right));
  addEdges(Id, *Left, *Right);
  if (!Left->hasAlternatives() && !Right->hasAlternatives() &&
      (!IsMerge || (!isObject(*Left) && !isObject(*Right)) ||
       StateModel.haveSameTypestate(*Left, *Right)))
    return true;

  const std::optional<ModelAttributes> Data =
      StateModel.joinAlternatives(*Left, *Right);
  if (!Data)
    return !IsMerge;
  const ModelTags Tags =
      Joined.ModelData.Tags & ~StateModel.getTagPolicy().Tracked;
  Joined.ModelData = *Data;
  Joined.ModelData.Tags = Tags;
  if (isObject(*Left) != isObject(*Right))
    Joined.Attributes = (isObject(*Left) ? Left : Right)->Attributes;
  UndecidedObjects.push_back(Id);
  return true;
}

void StateJoiner::addEdges(NodeId Id, const HeapNode &Left,
                           const HeapNode &Right) {
  const auto IsKeptAlone = [](const JoinOperand &Operand, HeapEdge Edge) {
    return Edge.Label.isField() ||
           (Edge.Label.isPathElement() && Operand.isKeptAlone(Edge.Target));
  };
  // The targets of these edges are added later, so setEdge cannot be used.
  HeapNode &Joined = Result[Id];
  for (const HeapEdge Edge : Left.Edges)
    if (const NodeId RightTarget = Right.findEdgeTarget(Edge.Label);
        !Edge.Label.isAlternative() &&
        (RightTarget != NoNode || IsKeptAlone(Operands[0], Edge)))
      Joined.Edges.push_back({Edge.Label, getPairId(Edge.Target, RightTarget)});
  for (const HeapEdge Edge : Right.Edges)
    if (IsKeptAlone(Operands[1], Edge) && !Left.hasEdge(Edge.Label))
      Joined.Edges.insert(Joined.findEdgePosition(Edge.Label),
                          {Edge.Label, getPairId(NoNode, Edge.Target)});
}

/// Widens bounds that differ to a sign, so that loops reach a fixed point.
void StateJoiner::widenBounds(NodeId Id) {
  const auto &[Left, Right] = Operands;
  const NodeId LeftId = Left.Sources[Id];
  const NodeId RightId = Right.Sources[Id];
  if (LeftId == NoNode || RightId == NoNode || Result[Id].isConstant())
    return;
  if (const int64_t Bound =
          std::min({Left.State.getLowerBound(LeftId),
                    Right.State.getLowerBound(RightId), int64_t(1)});
      Bound >= 0 && Result.getLowerBound(Id) < Bound &&
      (Bound > 0 || Result[Id].hasAnyAttribute(ValueAttributes::LoopVariant) ||
       !Left.State[LeftId].isConstant() || !Right.State[RightId].isConstant()))
    Result.setEdge(Id, EdgeLabel::LowerBound, Result.addInteger(Bound));
  if (const int64_t Bound =
          std::max({Left.State.getUpperBound(LeftId),
                    Right.State.getUpperBound(RightId), int64_t(-1)});
      Bound <= 0 && Result.getUpperBound(Id) > Bound)
    Result.setEdge(Id, EdgeLabel::UpperBound, Result.addInteger(Bound));
}

/// Fills in the images of each operand.
/// \returns false if a merge has turned one object into two.
bool StateJoiner::computeImages() {
  for (JoinOperand &Operand : Operands) {
    Operand.Images.resize(Operand.State.Nodes.size());
    for (const auto [Id, Source] : enumerate(Operand.Sources)) {
      if (Source == NoNode)
        continue;
      Operand.Images[Source].push_back(Id);
      if (IsMerge && Operand.Images[Source].size() > 1 &&
          isObject(Operand.State[Source]))
        return false;
    }
  }
  return true;
}

/// Keeps the referent of a handle that exists in only one state.
void StateJoiner::restoreReferent(NodeId Id) {
  for (const JoinOperand &Operand : Operands)
    if (const HeapNode *Source = Operand.findSource(Id))
      if (const NodeId Referent = Source->findEdgeTarget(EdgeLabel::Referent);
          Referent != NoNode && Operand.Images[Referent].size() == 1 &&
          !Result[Id].hasEdge(EdgeLabel::Referent))
        Result.setEdge(Id, EdgeLabel::Referent,
                       Operand.Images[Referent].front());
}

/// Returns the distinct typestates that the sources of \p Id may have.
SmallVector<StateJoiner::AlternativeSources, 4>
StateJoiner::pairAlternatives(NodeId Id) const {
  SmallVector<AlternativeSources, 4> Alternatives;
  for (const auto [Side, Operand] : enumerate(Operands)) {
    const auto Add = [&, Side = Side](const HeapNode *Node, NodeId Source) {
      HeapNode Added;
      if (Node && isObject(*Node))
        Added.ModelData = Node->ModelData;
      for (AlternativeSources &Existing : Alternatives)
        if (const HeapNode Old{.ModelData = Existing.Data};
            StateModel.haveSameTypestate(Old, Added)) {
          Existing.Data = StateModel.joinAttributes(Old, Added);
          // Two alternatives of one state may have become equal.
          Existing.Nodes[Side] = Existing.Nodes[Side] ? NoNode : Source;
          return;
        }
      Alternatives.push_back({Added.ModelData});
      Alternatives.back().Nodes[Side] = Source;
    };
    const HeapNode *Object = Operand.findSource(Id);
    if (!Object || !Object->hasAlternatives())
      Add(Object, NoNode);
    else
      for (const HeapEdge &Edge : Object->getAlternatives())
        Add(&Operand.State[Edge.Target], Edge.Target);
  }
  return Alternatives;
}

/// Returns the ranges that hold on all paths of \p Alternative, and that the
/// result does not have anyway.
ConditionList
StateJoiner::joinConditions(const AlternativeSources &Alternative) const {
  std::map<NodeId, std::array<ValueRange, 2>> OldConditions;
  for (const NodeId Id : DifferingValues)
    OldConditions.try_emplace(Id);
  for (const auto [Side, Operand] : enumerate(Operands))
    if (const NodeId Source = Alternative.Nodes[Side].value_or(NoNode);
        Source != NoNode)
      for (const auto &[Value, Range] : getConditions(Operand.State, Source))
        for (const NodeId Id : Operand.Images[Value])
          OldConditions[Id][Side] = Range;

  ConditionList Conditions;
  for (auto &[Id, Ranges] : OldConditions) {
    const std::array Unconditional{
        ValueRange(Operands[0].State, Operands[0].Sources[Id]),
        ValueRange(Operands[1].State, Operands[1].Sources[Id])};
    for (const auto [Range, Known] : zip_equal(Ranges, Unconditional))
      Range.intersectWith(Known);
    const auto &[IsInLeft, IsInRight] = Alternative.Nodes;
    const ValueRange Range =
        ValueRange::join(Ranges[IsInLeft ? 0 : 1], Ranges[IsInRight ? 1 : 0]);
    if (Range != ValueRange::join(Unconditional[0], Unconditional[1]))
      Conditions.push_back({Id, Range});
  }
  return Conditions;
}

std::optional<ProgramState> StateJoiner::buildState() && {
  pairVariables();
  while (Result.Nodes.size() != PairIds.size())
    if (!addNode(Result.Nodes.size()))
      return std::nullopt;
  if ((IsMerge || !UndecidedObjects.empty()) && !computeImages())
    return std::nullopt;

  const auto &[Left, Right] = Operands;
  for (const NodeId Id : seq<NodeId>(PairIds.size())) {
    widenBounds(Id);
    if (!UndecidedObjects.empty() &&
        ValueRange(Left.State, Left.Sources[Id]) !=
            ValueRange(Right.State, Right.Sources[Id]))
      DifferingValues.push_back(Id);
  }
  for (const NodeId Id : UndecidedObjects) {
    restoreReferent(Id);
    for (const AlternativeSources &Alternative : pairAlternatives(Id))
      addAlternative(Result, Id, Alternative.Data, joinConditions(Alternative));
  }
  Result.canonicalize();
  return std::move(Result);
}

ProgramState joinStates(const ProgramState &LHS, const ProgramState &RHS) {
  std::optional<ProgramState> Joined =
      StateJoiner(LHS, RHS, /*IsMerge=*/false).buildState();
  assert(Joined && "states with one signature can always be joined");
  return std::move(*Joined);
}

/// Returns true if the same catch clauses receive \p LHS and \p RHS.
static bool isSameException(const CallTrace *LHS, const CallTrace *RHS) {
  return LHS == RHS || (LHS && RHS && LHS->Endpoint == RHS->Endpoint);
}

std::optional<ProgramState> mergeStates(const ProgramState &LHS,
                                        const ProgramState &RHS) {
  if (LHS.Flags != RHS.Flags ||
      !isSameException(LHS.PendingThrow, RHS.PendingThrow))
    return std::nullopt;
  return StateJoiner(LHS, RHS, /*IsMerge=*/true).buildState();
}

} // namespace spanner_tidy
