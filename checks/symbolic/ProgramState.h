//===--- ProgramState.h - The state of one path -----------------*- C++ -*-===//
//
// A state is a graph of heap nodes, whose roots are the inputs and the
// variables of the current function. Nodes are created on demand: an absent
// edge stands for an unknown value.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_PROGRAMSTATE_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_PROGRAMSTATE_H

#include "checks/analysis/ProgramPoint.h"
#include "checks/ir/AccessPath.h"
#include "checks/symbolic/HeapNode.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"
#include <vector>

namespace spanner_tidy {

class Model;

struct VariableBinding {
  ir::VariableId Variable;
  NodeId Location;

  bool operator==(const VariableBinding &) const = default;
};

/// Adding a node invalidates all references to nodes, but no NodeId.
class ProgramState {
  const Model *StateModel;

public:
  /// The object whose fields are the global variables.
  static constexpr NodeId Globals = 0;

  /// The nodes below this index are the inputs of the function. They are always
  /// live, and keep their indices.
  uint32_t InputCount = 0;
  PathFlags Flags = PathFlags::None;
  /// An exception is propagating out of a caller.
  bool IsCallerUnwinding = false;
  /// If this is false, no node has alternatives.
  bool MayHaveAlternatives = false;
  /// The trace to the throw of the exception that is propagating, or null.
  const CallTrace *PendingThrow = nullptr;
  /// The live variables, sorted by ID.
  llvm::SmallVector<VariableBinding, 8> Variables;
  std::vector<HeapNode> Nodes;

  explicit ProgramState(const Model &StateModel) : StateModel(&StateModel) {}

  /// Returns a copy to which \p AddedNodeCount nodes can be added without
  /// reallocation. The default suffices for a few instructions.
  ProgramState copyWithCapacity(size_t AddedNodeCount = 32) const;

  const Model &getModel() const { return *StateModel; }
  const TagPolicy &getTagPolicy() const;

  HeapNode &operator[](NodeId Id) {
    assert(Id < Nodes.size() && "node index out of range");
    return Nodes[Id];
  }
  const HeapNode &operator[](NodeId Id) const {
    assert(Id < Nodes.size() && "node index out of range");
    return Nodes[Id];
  }
  auto getNodeIds() const { return llvm::seq<NodeId>(Nodes.size()); }

  // Nodes and edges.

  NodeId addNode(ValueAttributes Attributes = ValueAttributes::None,
                 ModelTags Tags = ModelTags::None);
  NodeId addConstant(ConstantValue Constant);
  NodeId addInteger(int64_t Integer) {
    return addConstant(ConstantValue::getInteger(Integer));
  }
  void setEdge(NodeId Source, EdgeLabel Label, NodeId Target);
  void removeEdge(NodeId Source, EdgeLabel Label);
  NodeId getOrCreateEdgeTarget(NodeId Source, EdgeLabel Label);

  struct InheritedProperties {
    ValueAttributes Attributes;
    ModelTags Tags;
  };
  /// Returns the properties of a node that is created for the edge \p Label of
  /// \p Parent.
  InheritedProperties getInheritedProperties(const HeapNode &Parent,
                                             EdgeLabel Label) const;

  // Locations and their values.

  NodeId getOrCreateValue(NodeId Location) {
    return getOrCreateEdgeTarget(Location, ir::PathElement::Deref);
  }
  /// Replaces the value of \p Location, and leaves its fields unchanged.
  void setValue(NodeId Location, NodeId Value) {
    setEdge(Location, ir::PathElement::Deref, Value);
  }
  /// Returns the value of \p Location, or NoNode if it has none yet.
  /// \p Location may be NoNode.
  NodeId findValueId(NodeId Location) const {
    return Location == NoNode
               ? NoNode
               : Nodes[Location].findEdgeTarget(ir::PathElement::Deref);
  }
  /// Like findValueId, but returns the node itself, or null.
  const HeapNode *findValue(NodeId Location) const {
    const NodeId Value = findValueId(Location);
    return Value == NoNode ? nullptr : &Nodes[Value];
  }
  /// Returns the location that \p Path names, creating nodes as necessary. An
  /// absent path names a new location.
  NodeId resolvePath(const ir::AccessPath &Path);
  NodeId resolveValue(const ir::AccessPath &Path) {
    return getOrCreateValue(resolvePath(Path));
  }
  /// Like resolvePath, but returns NoNode instead of creating a node.
  NodeId findPath(const ir::AccessPath &Path) const;
  /// Returns \p Location and its fields at any depth, parents first.
  llvm::SmallVector<NodeId, 8> getSubobjects(NodeId Location) const;

  /// These return the inclusive bounds of the integer \p Value.
  int64_t getLowerBound(NodeId Value) const {
    return findBound(Value, EdgeLabel::LowerBound, INT64_MIN);
  }
  int64_t getUpperBound(NodeId Value) const {
    return findBound(Value, EdgeLabel::UpperBound, INT64_MAX);
  }

  /// Returns the result of an uninterpreted function. The same \p FunctionHash
  /// and \p Operands give the same node.
  NodeId applyFunction(uint64_t FunctionHash, llvm::ArrayRef<NodeId> Operands);

  // Variables.

  /// Returns the location of \p Variable, or NoNode if it is not live.
  NodeId findVariable(ir::VariableId Variable) const;
  void bindVariable(ir::VariableId Variable, NodeId Location);
  void unbindVariable(ir::VariableId Variable);

  // Reachability. Each result is indexed by NodeId.

  /// Returns \p Roots and the nodes that they keep alive.
  llvm::BitVector computeReachableSet(llvm::ArrayRef<NodeId> Roots) const;
  /// Like computeReachableSet, but does not follow embedding edges.
  llvm::BitVector
  computeDirectlyReachableSet(llvm::ArrayRef<NodeId> Roots) const;
  llvm::BitVector computeLiveSet() const;
  /// Returns the nodes that satisfy \p Predicate, and those that keep one
  /// alive.
  llvm::BitVector findNodesLeadingTo(
      llvm::function_ref<bool(const HeapNode &)> Predicate) const;

  // Comparison.

  /// Removes dead and redundant nodes, and renumbers the rest so that
  /// equivalent states compare equal.
  void canonicalize();
  /// Returns a hash of the tracked nodes and of the edges that lead to them.
  /// The state must be canonical.
  llvm::hash_code computeSignature() const;
  llvm::hash_code computeHash() const;
  bool operator==(const ProgramState &) const = default;

  // Debugging.

  /// Returns true if all indices are in range and all lists are sorted.
  bool isWellFormed() const;
  void print(llvm::raw_ostream &OS) const;
  /// Prints the state to the standard error stream.
  void dump() const;

private:
  int64_t findBound(NodeId Value, EdgeLabel Label, int64_t Default) const;
  /// Returns the nodes that are live in themselves, apart from the inputs.
  llvm::SmallVector<NodeId, 32> getLocalRoots() const;
  /// Returns the nodes that an access path or a function application can still
  /// yield: those that the inputs and \p LocalRoots reach by any edges but
  /// operand edges.
  llvm::BitVector computeNameableSet(llvm::ArrayRef<NodeId> LocalRoots) const;
  void removeRedundantEdges();
};

/// Most instructions have one successor state, and a branch has two.
using StateList = llvm::SmallVector<ProgramState, 2>;

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_PROGRAMSTATE_H
