//===--- HeapNode.h - A node of the symbolic heap ---------------*- C++ -*-===//
//
// A node is a location, a value, or both. A variable or a field is a location,
// and its Deref edge leads to its value. Copies share a value, and the value of
// a pointer is the location that it points to, so aliases need no further
// tracking.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_HEAPNODE_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_HEAPNODE_H

#include "checks/ir/AccessPath.h"
#include "checks/ir/Ids.h"
#include "checks/symbolic/ModelAttributes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cassert>
#include <compare>
#include <cstdint>

namespace spanner_tidy {

/// The index of a node in its ProgramState.
using NodeId = uint32_t;
constexpr NodeId NoNode = ~NodeId(0);

/// The label of an edge: a path element, the name of a weak edge, or the index
/// of an alternative (see Alternatives.h). A weak edge keeps nothing alive. It
/// leads from a value to something that is known about it, such as the result
/// of applying a function to it.
class EdgeLabel {
public:
  /// Leads from a handle to the object that it refers to without owning it.
  static const EdgeLabel Referent;
  /// These lead from an integer to its inclusive bounds.
  static const EdgeLabel LowerBound;
  static const EdgeLabel UpperBound;

  /// The number of distinct labels that getOperand returns.
  static constexpr size_t MaxOperands = ir::MinNameHash - 2;

  constexpr EdgeLabel(ir::PathElement Element)
      : Encoding(Element.getOpaqueValue()) {}

  /// Returns the label of the weak edge whose name is \p Hash, which must be a
  /// result of ir::hashName or ir::combineHashes.
  static constexpr EdgeLabel getNamedWeak(uint64_t Hash) {
    assert(Hash >= ir::MinNameHash && "small values are reserved");
    return EdgeLabel(WeakBit | Hash);
  }
  /// Returns the label that leads from the result of a function to the operand
  /// at \p Index, not counting the operand that holds the result.
  static constexpr EdgeLabel getOperand(size_t Index) {
    assert(Index < MaxOperands && "operand index out of range");
    return EdgeLabel(FirstOperand + Index);
  }
  /// Returns the label that leads from an unknown object to the value that its
  /// copies have in \p Field.
  static EdgeLabel getImpliedField(EdgeLabel Field) {
    return getNamedWeak(ir::combineHashes(Field.Encoding, 0));
  }

  /// Returns the label that leads from an object to its alternative \p Index.
  static constexpr EdgeLabel getAlternative(size_t Index) {
    return EdgeLabel(FirstAlternative + Index);
  }

  constexpr bool isPathElement() const { return Encoding < WeakBit; }
  constexpr bool isAlternative() const { return Encoding >= FirstAlternative; }
  constexpr bool isWeak() const { return !isPathElement() && !isAlternative(); }
  constexpr bool isNamedWeak() const {
    return Encoding >= FirstNamedWeak && !isAlternative();
  }
  constexpr bool isOperand() const {
    return Encoding >= FirstOperand && Encoding < FirstNamedWeak;
  }
  /// Returns true if the edge leads from an object to one of its subobjects.
  constexpr bool isField() const {
    return isPathElement() && getPathElement() != ir::PathElement::Deref;
  }
  /// Returns true if the edge leads from a string to an object whose name the
  /// string contains.
  constexpr bool isEmbedding() const {
    return isPathElement() && getPathElement().isEmbedded();
  }

  constexpr ir::PathElement getPathElement() const {
    assert(isPathElement() && "the label is not a path element");
    return ir::PathElement::getFromOpaqueValue(Encoding);
  }
  constexpr uint64_t getOpaqueValue() const { return Encoding; }

  friend constexpr auto operator<=>(EdgeLabel, EdgeLabel) = default;

private:
  static constexpr uint64_t WeakBit = uint64_t(1) << 63;
  static constexpr uint64_t FirstOperand = WeakBit | 2;
  static constexpr uint64_t FirstNamedWeak = WeakBit | ir::MinNameHash;
  static constexpr uint64_t FirstAlternative = WeakBit | WeakBit >> 1;

  explicit constexpr EdgeLabel(uint64_t Encoding) : Encoding(Encoding) {}

  uint64_t Encoding;
};

inline constexpr EdgeLabel EdgeLabel::Referent{WeakBit | 1};
inline constexpr EdgeLabel EdgeLabel::LowerBound =
    getNamedWeak(ir::MinNameHash + 1);
inline constexpr EdgeLabel EdgeLabel::UpperBound =
    getNamedWeak(ir::MinNameHash + 2);

struct HeapEdge {
  EdgeLabel Label;
  NodeId Target;

  bool operator==(const HeapEdge &) const = default;
};

enum class ValueKind : uint8_t {
  Unknown,
  /// Any value but 0. Each location whose address is taken has this kind.
  NonZero,
  Integer,
  String,
  Function,
  /// A callable with bound arguments, which are the fields of its location.
  BoundCallable,
};

/// A value's kind, together with the data that identifies a value of that kind.
struct ConstantValue {
  ValueKind Kind = ValueKind::Integer;
  /// An integer, the hash of a string, a function ID, or the set of arguments
  /// that are placeholders.
  int64_t Data = 0;

  static ConstantValue getInteger(int64_t Integer) {
    return {ValueKind::Integer, Integer};
  }
  static ConstantValue getString(llvm::StringRef String) {
    return {ValueKind::String, static_cast<int64_t>(ir::hashName(String))};
  }
  static ConstantValue getFunction(ir::FunctionId Id) {
    return {ValueKind::Function, static_cast<int64_t>(Id.getValue())};
  }

  bool operator==(const ConstantValue &) const = default;
};

/// The properties of a node that the engine itself interprets.
enum class ValueAttributes : uint16_t {
  None = 0,

  // A node that is created on demand inherits these from its parent.
  /// Code outside the analyzed functions may reach it.
  External = 1U << 0,
  /// It stands for all elements of a container, so a write is a weak update.
  SummaryNode = 1U << 1,
  /// It may differ in each iteration of a loop.
  LoopVariant = 1U << 2,
  /// Whatever is stored in it escapes.
  StoresEscape = 1U << 3,
  /// Other threads use it.
  ThreadShared = 1U << 4,

  // Locations.
  HeapAllocated = 1U << 5,
  /// A smart pointer destroys it.
  Owned = 1U << 6,
  /// An opaque function has its address.
  AddressEscaped = 1U << 7,
  /// Its lifetime has ended, and its destructors have yet to run.
  PendingDestruction = 1U << 8,

  // Values.
  /// It is what a move left in its source.
  MovedFrom = 1U << 9,
  /// It stands for a fact that holds on this path.
  Proven = 1U << 10,
  /// It is a function that takes its object as the first argument.
  Method = 1U << 11,
  LLVM_MARK_AS_BITMASK_ENUM(Method)
};

/// A model may report a finding because of these attributes, so the join of two
/// nodes has them only if both nodes do.
inline constexpr ValueAttributes MustAttributes =
    ValueAttributes::MovedFrom | ValueAttributes::Proven;

/// The properties that a computed value receives from its operands.
struct Taint {
  bool IsLoopVariant = false;
  ModelTags Tags = ModelTags::None;

  bool isEmpty() const { return !IsLoopVariant && Tags == ModelTags::None; }
  Taint &operator|=(Taint Other) {
    IsLoopVariant |= Other.IsLoopVariant;
    Tags |= Other.Tags;
    return *this;
  }
};

struct HeapNode {
  /// See ConstantValue::Data.
  int64_t Data = 0;
  /// The dynamic type of an object, or the null ID.
  ir::ClassId Class;
  [[no_unique_address]] ModelAttributes ModelData;
  ValueAttributes Attributes = ValueAttributes::None;
  ValueKind Kind = ValueKind::Unknown;
  /// The outgoing edges, sorted by label. No two have the same label.
  llvm::SmallVector<HeapEdge, 2> Edges;

  bool hasAnyAttribute(ValueAttributes Mask) const {
    return (Attributes & Mask) != ValueAttributes::None;
  }
  ModelTags getTags(ModelTags Mask) const { return ModelData.Tags & Mask; }
  bool hasAnyTag(ModelTags Mask) const {
    return getTags(Mask) != ModelTags::None;
  }
  void addTags(ModelTags Tags) { ModelData.Tags |= Tags; }
  void removeTags(ModelTags Tags) { ModelData.Tags &= ~Tags; }

  /// Returns what a result that is computed from this value receives from it.
  Taint getTaint(const TagPolicy &Policy) const {
    return {hasAnyAttribute(ValueAttributes::LoopVariant),
            getTags(Policy.Propagated)};
  }
  void addTaint(Taint Added) {
    if (Added.IsLoopVariant)
      Attributes |= ValueAttributes::LoopVariant;
    addTags(Added.Tags);
  }

  bool isInteger() const { return Kind == ValueKind::Integer; }
  bool isZero() const { return isInteger() && Data == 0; }
  bool isConstant() const {
    return isInteger() || Kind == ValueKind::String ||
           Kind == ValueKind::Function;
  }
  bool isCallable() const {
    return Kind == ValueKind::Function || Kind == ValueKind::BoundCallable;
  }
  ConstantValue getConstant() const { return {Kind, Data}; }
  void setConstant(ConstantValue Constant) {
    Kind = Constant.Kind;
    Data = Constant.Data;
  }
  ir::FunctionId getFunction() const {
    assert(Kind == ValueKind::Function && "the value is not a function");
    return ir::FunctionId(static_cast<uint64_t>(Data));
  }
  /// Records that the value is not 0, unless more is known already.
  void assumeNonZeroIfUnknown() {
    if (Kind == ValueKind::Unknown)
      Kind = ValueKind::NonZero;
  }

  /// Returns the target of the edge \p Label, or NoNode.
  NodeId findEdgeTarget(EdgeLabel Label) const {
    const HeapEdge *Edge = findEdgePosition(Label);
    return Edge != Edges.end() && Edge->Label == Label ? Edge->Target : NoNode;
  }
  bool hasEdge(EdgeLabel Label) const {
    return findEdgeTarget(Label) != NoNode;
  }
  /// Returns the first edge whose label is not less than \p Label.
  auto findEdgePosition(this auto &Self, EdgeLabel Label)
      -> decltype(Self.Edges.begin()) {
    return llvm::partition_point(Self.Edges, [Label](const HeapEdge &Edge) {
      return Edge.Label < Label;
    });
  }

  bool hasAlternatives() const {
    return !Edges.empty() && Edges.back().Label.isAlternative();
  }
  /// Returns the edges to the alternatives, whose labels sort last.
  llvm::ArrayRef<HeapEdge> getAlternatives() const {
    return {findEdgePosition(EdgeLabel::getAlternative(0)), Edges.end()};
  }

  /// Returns true if states that differ in this node must not be joined.
  bool isTracked(const TagPolicy &Policy) const {
    return hasAnyTag(Policy.Tracked) || hasEdge(ir::PathElement::Deferred);
  }

  bool operator==(const HeapNode &) const = default;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_HEAPNODE_H
