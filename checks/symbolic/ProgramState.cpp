//===--- ProgramState.cpp - The state of one path -------------------------===//

#include "checks/symbolic/ProgramState.h"
#include "checks/symbolic/Model.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <functional>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;

const TagPolicy &ProgramState::getTagPolicy() const {
  return StateModel->getTagPolicy();
}

ProgramState ProgramState::copyWithCapacity(size_t AddedNodeCount) const {
  ProgramState Copy(*StateModel);
  Copy.Nodes.reserve(Nodes.size() + AddedNodeCount);
  Copy = *this;
  return Copy;
}

NodeId ProgramState::addNode(ValueAttributes Attributes, ModelTags Tags) {
  HeapNode &Node = Nodes.emplace_back();
  Node.Attributes = Attributes;
  Node.addTags(Tags);
  return Nodes.size() - 1;
}

NodeId ProgramState::addConstant(ConstantValue Constant) {
  const NodeId Id = addNode();
  Nodes[Id].setConstant(Constant);
  return Id;
}

void ProgramState::setEdge(NodeId Source, EdgeLabel Label, NodeId Target) {
  assert(Target < Nodes.size() && "edge target out of range");
  HeapNode &Node = (*this)[Source];
  HeapEdge *Edge = Node.findEdgePosition(Label);
  if (Edge != Node.Edges.end() && Edge->Label == Label)
    Edge->Target = Target;
  else
    Node.Edges.insert(Edge, {Label, Target});
}

void ProgramState::removeEdge(NodeId Source, EdgeLabel Label) {
  erase_if(Nodes[Source].Edges,
           [&](const HeapEdge &Edge) { return Edge.Label == Label; });
}

ProgramState::InheritedProperties
ProgramState::getInheritedProperties(const HeapNode &Parent,
                                     EdgeLabel Label) const {
  using enum ValueAttributes;
  ValueAttributes Attributes =
      Parent.Attributes &
      (External | SummaryNode | LoopVariant | StoresEscape | ThreadShared);
  if (!Label.isField())
    Attributes |= External;
  else if (Label == PathElement::Element)
    Attributes |= SummaryNode | LoopVariant;
  else if (Label == PathElement::ThreadLocals)
    Attributes &= ~ThreadShared;
  return {Attributes, Parent.getTags(getTagPolicy().Inherited)};
}

NodeId ProgramState::getOrCreateEdgeTarget(NodeId Source, EdgeLabel Label) {
  if (const NodeId Target = (*this)[Source].findEdgeTarget(Label);
      Target != NoNode)
    return Target;
  const auto [Attributes, Tags] = getInheritedProperties(Nodes[Source], Label);
  const NodeId Target = addNode(Attributes, Tags);
  setEdge(Source, Label, Target);
  // All copies of an unknown object have the same unknown fields.
  if (const NodeId Object = findValueId(Source);
      Label.isField() && Label != PathElement::Element && Object != NoNode &&
      Nodes[Object].hasAnyAttribute(ValueAttributes::External) &&
      !Nodes[Object].isConstant())
    setValue(Target,
             getOrCreateEdgeTarget(Object, EdgeLabel::getImpliedField(Label)));
  return Target;
}

NodeId ProgramState::resolvePath(const ir::AccessPath &Path) {
  if (!Path)
    return addNode();
  NodeId Location = findVariable(Path.Root);
  if (Location == NoNode) {
    Location = addNode();
    bindVariable(Path.Root, Location);
  }
  for (const PathElement Element : Path.Elements)
    Location = getOrCreateEdgeTarget(Location, Element);
  return Location;
}

NodeId ProgramState::findPath(const ir::AccessPath &Path) const {
  NodeId Location = Path ? findVariable(Path.Root) : NoNode;
  for (const PathElement Element : Path.Elements)
    if (Location != NoNode)
      Location = Nodes[Location].findEdgeTarget(Element);
  return Location;
}

SmallVector<NodeId, 8> ProgramState::getSubobjects(NodeId Location) const {
  SmallVector<NodeId, 8> Subobjects{Location};
  // The second condition ends the traversal if the fields form a cycle.
  for (size_t Index = 0; Index != Subobjects.size() && Index <= Nodes.size();
       ++Index)
    for (const HeapEdge &Edge : Nodes[Subobjects[Index]].Edges)
      if (Edge.Label.isField())
        Subobjects.push_back(Edge.Target);
  return Subobjects;
}

int64_t ProgramState::findBound(NodeId Value, EdgeLabel Label,
                                int64_t Default) const {
  const NodeId Bound =
      Nodes[Value].isInteger() ? Value : Nodes[Value].findEdgeTarget(Label);
  return Bound != NoNode && Nodes[Bound].isInteger() ? Nodes[Bound].Data
                                                     : Default;
}

NodeId ProgramState::applyFunction(uint64_t FunctionHash,
                                   ArrayRef<NodeId> Operands) {
  // The number of results of one function that a value can hold.
  constexpr unsigned MaxResults = 4;
  SmallVector<NodeId, 4> Symbols;
  Taint ResultTaint;
  for (const NodeId Id : Operands) {
    const HeapNode &Operand = Nodes[Id];
    FunctionHash = ir::combineHashes(FunctionHash,
                                     Operand.isConstant() ? Operand.Data : -1);
    ResultTaint |= Operand.getTaint(getTagPolicy());
    if (!Operand.isConstant())
      Symbols.push_back(Id);
  }

  // The first symbolic operand holds the result, which refers to the others.
  const NodeId Holder = Symbols.empty() ? Globals : Symbols.front();
  const auto OtherSymbols = ArrayRef(Symbols).drop_front(!Symbols.empty());
  const auto FindOrAddResult = [&] {
    for (unsigned Probe = 0;
         Probe != MaxResults && OtherSymbols.size() < EdgeLabel::MaxOperands;
         ++Probe) {
      const EdgeLabel Label =
          EdgeLabel::getNamedWeak(ir::combineHashes(FunctionHash, Probe));
      NodeId Result = Nodes[Holder].findEdgeTarget(Label);
      if (Result == NoNode) {
        Result = getOrCreateEdgeTarget(Holder, Label);
        for (const auto [Index, Symbol] : enumerate(OtherSymbols))
          setEdge(Result, EdgeLabel::getOperand(Index), Symbol);
      }
      if (all_of(enumerate(OtherSymbols), [&](const auto &Symbol) {
            return Nodes[Result].findEdgeTarget(
                       EdgeLabel::getOperand(Symbol.index())) == Symbol.value();
          }))
        return Result;
    }
    return addNode(ValueAttributes::External);
  };
  const NodeId Result = FindOrAddResult();
  Nodes[Result].addTaint(ResultTaint);
  return Result;
}

/// Returns the first binding whose variable is not less than \p Variable.
static auto *findBindingPosition(auto &Bindings, ir::VariableId Variable) {
  return partition_point(Bindings, [Variable](const VariableBinding &Binding) {
    return Binding.Variable < Variable;
  });
}

NodeId ProgramState::findVariable(ir::VariableId Variable) const {
  const VariableBinding *Binding = findBindingPosition(Variables, Variable);
  return Binding != Variables.end() && Binding->Variable == Variable
             ? Binding->Location
             : NoNode;
}

void ProgramState::bindVariable(ir::VariableId Variable, NodeId Location) {
  assert(Variable && "cannot bind an absent variable");
  VariableBinding *Binding = findBindingPosition(Variables, Variable);
  if (Binding != Variables.end() && Binding->Variable == Variable)
    Binding->Location = Location;
  else
    Variables.insert(Binding, {Variable, Location});
}

void ProgramState::unbindVariable(ir::VariableId Variable) {
  erase_if(Variables, [Variable](const VariableBinding &Binding) {
    return Binding.Variable == Variable;
  });
}

SmallVector<NodeId, 32> ProgramState::getLocalRoots() const {
  SmallVector<NodeId, 32> Roots;
  for (const VariableBinding &Binding : Variables)
    Roots.push_back(Binding.Location);
  for (NodeId Id = InputCount; Id < Nodes.size(); ++Id)
    if (Nodes[Id].hasAnyAttribute(ValueAttributes::PendingDestruction))
      Roots.push_back(Id);
  return Roots;
}

/// Returns the nodes that \p Roots and the first \p LeadingRootCount nodes
/// reach by the edges that \p ShouldFollow accepts.
static BitVector traverseEdges(ArrayRef<HeapNode> Nodes, ArrayRef<NodeId> Roots,
                               uint32_t LeadingRootCount, auto ShouldFollow) {
  BitVector Reached(Nodes.size());
  Reached.set(0, LeadingRootCount);
  SmallVector<NodeId, 128> Worklist;
  const auto Reach = [&](NodeId Id) {
    if (Reached.test(Id))
      return;
    Reached.set(Id);
    Worklist.push_back(Id);
  };
  const auto FollowEdges = [&](const HeapNode &Node) {
    for (const HeapEdge &Edge : Node.Edges)
      if (ShouldFollow(Edge.Label))
        Reach(Edge.Target);
  };
  for_each(Roots, Reach);
  for_each(Nodes.take_front(LeadingRootCount), FollowEdges);
  while (!Worklist.empty())
    FollowEdges(Nodes[Worklist.pop_back_val()]);
  return Reached;
}

static constexpr auto IsStrong = [](EdgeLabel Label) {
  return !Label.isWeak();
};

BitVector ProgramState::computeReachableSet(ArrayRef<NodeId> Roots) const {
  return traverseEdges(Nodes, Roots, /*LeadingRootCount=*/0, IsStrong);
}

BitVector
ProgramState::computeDirectlyReachableSet(ArrayRef<NodeId> Roots) const {
  return traverseEdges(
      Nodes, Roots, /*LeadingRootCount=*/0,
      [](EdgeLabel Label) { return IsStrong(Label) && !Label.isEmbedding(); });
}

BitVector ProgramState::computeNameableSet(ArrayRef<NodeId> LocalRoots) const {
  return traverseEdges(Nodes, LocalRoots, InputCount,
                       [](EdgeLabel Label) { return !Label.isOperand(); });
}

BitVector ProgramState::computeLiveSet() const {
  return traverseEdges(Nodes, getLocalRoots(), InputCount, IsStrong);
}

BitVector ProgramState::findNodesLeadingTo(
    function_ref<bool(const HeapNode &)> Predicate) const {
  BitVector Result(Nodes.size());
  for (const NodeId Id : getNodeIds())
    if (Predicate(Nodes[Id]))
      Result.set(Id);
  const auto LeadsToResult = [&](const HeapEdge &Edge) {
    return !Edge.Label.isWeak() && Result[Edge.Target];
  };
  // Most nodes have a higher index than their parent, so two or three backward
  // passes reach the fixed point.
  for (bool HasChanged = Result.any(); std::exchange(HasChanged, false);)
    for (NodeId Id = Nodes.size(); Id-- > 0;)
      if (!Result[Id] && any_of(Nodes[Id].Edges, LeadsToResult))
        Result[Id] = HasChanged = true;
  return Result;
}

hash_code ProgramState::computeHash() const {
  hash_code Hash = hash_combine(InputCount, Flags);
  for (const HeapNode &Node : Nodes)
    Hash = hash_combine(
        Hash, Node.Data, Node.Attributes, Node.Kind, Node.ModelData,
        Node.Edges.empty() ? 0 : Node.Edges.back().Label.getOpaqueValue());
  return Hash;
}

bool ProgramState::isWellFormed() const {
  const auto IsStrictlySorted = [](const auto &Elements, auto Key) {
    return std::ranges::adjacent_find(Elements, std::greater_equal(), Key) ==
           Elements.end();
  };
  const auto HasValidEdges = [&](const HeapNode &Node) {
    return IsStrictlySorted(Node.Edges, &HeapEdge::Label) &&
           all_of(Node.Edges, [&](const HeapEdge &Edge) {
             return Edge.Target < Nodes.size();
           });
  };
  return InputCount <= Nodes.size() && all_of(Nodes, HasValidEdges) &&
         IsStrictlySorted(Variables, &VariableBinding::Variable) &&
         all_of(Variables, [&](const VariableBinding &Binding) {
           return Binding.Location < Nodes.size();
         });
}

} // namespace spanner_tidy
