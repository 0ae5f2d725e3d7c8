//===--- CanonicalForm.cpp - The canonical form of a state ----------------===//
//
// This file implements the members of ProgramState that StateSet uses to find
// equivalent states and to group similar ones.
//
//===----------------------------------------------------------------------===//

#include "checks/symbolic/Model.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/STLExtras.h"
#include <functional>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

/// The inline capacity of the tables that have an element for each node.
static constexpr unsigned TypicalMaxNodes = 1024;

namespace {

/// Numbers the nodes of a state in the order in which a traversal finds them.
class NodeNumbering {
public:
  explicit NodeNumbering(size_t NodeCount) : Numbers(NodeCount, NoNode) {}

  NodeId getOrAssignNumber(NodeId Id) {
    if (Numbers[Id] == NoNode) {
      Numbers[Id] = Order.size();
      Order.push_back(Id);
    }
    return Numbers[Id];
  }
  /// Returns the nodes that have a number, indexed by that number.
  ArrayRef<NodeId> getOrder() const { return Order; }

private:
  SmallVector<NodeId, TypicalMaxNodes> Numbers, Order;
};

} // namespace

/// Removes the edges that getOrCreateEdgeTarget would recreate unchanged, and
/// those to function results that have an operand that is no longer nameable.
void ProgramState::removeRedundantEdges() {
  const SmallVector<NodeId, 32> Roots = getLocalRoots();
  const BitVector Nameable = computeNameableSet(Roots);
  // A root counts twice, so that it never appears to have a single parent.
  SmallVector<uint32_t, TypicalMaxNodes> ReferenceCounts(InputCount, 2);
  ReferenceCounts.resize(Nodes.size());
  for (const NodeId Root : Roots)
    ReferenceCounts[Root] += 2;
  for (const unsigned Id : Nameable.set_bits())
    for (const HeapEdge &Edge : Nodes[Id].Edges)
      ++ReferenceCounts[Edge.Target];

  const auto IsOperand = [](const HeapEdge &Edge) {
    return Edge.Label.isOperand();
  };
  const auto IsDeadOperand = [&](const HeapEdge &Edge) {
    return IsOperand(Edge) && !Nameable[Edge.Target];
  };
  const auto IsRedundant = [&](const HeapNode &Parent, const HeapEdge &Edge) {
    const HeapNode &Child = Nodes[Edge.Target];
    if (Edge.Label.isNamedWeak() && any_of(Child.Edges, IsDeadOperand))
      return true;
    if (ReferenceCounts[Edge.Target] != 1 || Child.Kind != ValueKind::Unknown ||
        Child.Class || !all_of(Child.Edges, IsOperand) ||
        Edge.Label == EdgeLabel::Referent || IsOperand(Edge) ||
        Edge.Label.isAlternative())
      return false;
    const auto [Attributes, Tags] = getInheritedProperties(Parent, Edge.Label);
    // The mere presence of a field distinguishes two local objects.
    return Child.Attributes == Attributes && Child.ModelData.Tags == Tags &&
           (!Edge.Label.isField() ||
            (Parent.hasAnyAttribute(ValueAttributes::External) &&
             !Parent.hasEdge(ir::PathElement::Deref)));
  };

  for (NodeId Id = Nodes.size(); Id-- > 0;) {
    if (!Nameable[Id])
      continue;
    HeapNode &Parent = Nodes[Id];
    const auto IsKept = [&](const HeapEdge &Edge) {
      return !IsRedundant(Parent, Edge);
    };
    // IsRedundant reads the edges of the parent, so they cannot change in
    // place.
    if (!all_of(Parent.Edges, IsKept))
      Parent.Edges = to_vector<2>(make_filter_range(Parent.Edges, IsKept));
  }
}

void ProgramState::canonicalize() {
  assert(isWellFormed() && "a transfer function has corrupted the state");
  removeRedundantEdges();
  NodeNumbering Numbering(Nodes.size());
  for (const NodeId Input : seq<NodeId>(InputCount))
    Numbering.getOrAssignNumber(Input);
  for (VariableBinding &Binding : Variables)
    Binding.Location = Numbering.getOrAssignNumber(Binding.Location);
  std::vector<HeapNode> NewNodes;
  NewNodes.reserve(Nodes.size());
  while (NewNodes.size() != Numbering.getOrder().size()) {
    const NodeId OldId = Numbering.getOrder()[NewNodes.size()];
    for (HeapEdge &Edge : NewNodes.emplace_back(std::move(Nodes[OldId])).Edges)
      Edge.Target = Numbering.getOrAssignNumber(Edge.Target);
  }
  Nodes = std::move(NewNodes);
  MayHaveAlternatives = MayHaveAlternatives &&
                        any_of(Nodes, std::mem_fn(&HeapNode::hasAlternatives));
}

hash_code ProgramState::computeSignature() const {
  const TagPolicy &Policy = getTagPolicy();
  const BitVector LeadsToTracked = findNodesLeadingTo(
      [&](const HeapNode &Node) { return Node.isTracked(Policy); });
  hash_code Hash = hash_combine(PendingThrow, Flags);
  if (LeadsToTracked.none())
    return Hash;

  NodeNumbering Numbering(Nodes.size());
  const auto HashEdge = [&](uint64_t Key, NodeId Target) {
    if (LeadsToTracked[Target])
      Hash = hash_combine(Hash, Key, Numbering.getOrAssignNumber(Target));
  };
  for (const NodeId Input : seq<NodeId>(InputCount))
    HashEdge(Input, Input);
  for (const auto [Variable, Location] : Variables)
    HashEdge(Variable.getValue(), Location);
  for (size_t Number = 0; Number != Numbering.getOrder().size(); ++Number) {
    const HeapNode &Node = Nodes[Numbering.getOrder()[Number]];
    Hash = hash_combine(Hash, Node.Class.getValue());
    for (const HeapEdge &Edge : Node.Edges)
      if (!Edge.Label.isWeak())
        HashEdge(Edge.Label.getOpaqueValue(), Edge.Target);
  }
  return hash_combine(
      Hash, StateModel->computeSignature(*this, Numbering.getOrder()));
}

} // namespace spanner_tidy
