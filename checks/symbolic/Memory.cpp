//===--- Memory.cpp - Reads, writes and invalidation ----------------------===//

#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "checks/symbolic/StoredClosures.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;
using enum ValueAttributes;

bool hasIdentity(const ProgramState &State, const HeapNode &Value) {
  const auto IsStrong = [](const HeapEdge &Edge) {
    return !Edge.Label.isWeak();
  };
  return Value.hasAnyTag(State.getTagPolicy().Tracked) || Value.Class ||
         Value.hasEdge(PathElement::getEmbedded(0)) || Value.isCallable() ||
         Value.hasAnyAttribute(HeapAllocated) || Value.hasAlternatives() ||
         (Value.Kind == ValueKind::NonZero && any_of(Value.Edges, IsStrong));
}

NodeId takeAddress(ProgramState &State, const ir::AccessPath &Path) {
  const NodeId Location = State.resolvePath(Path);
  State[Location].assumeNonZeroIfUnknown();
  return Location;
}

static NodeId readValue(ProgramState &State, NodeId Location) {
  const NodeId Value = State.getOrCreateValue(Location);
  if (!State[Location].hasAnyAttribute(SummaryNode) ||
      hasIdentity(State, State[Value]))
    return Value;
  const TagPolicy &Policy = State.getTagPolicy();
  return State.addNode(
      External | LoopVariant,
      State[Value].getTags(Policy.SharedByElements | Policy.ClearedByWrite));
}

static ObjectSnapshot readObject(ProgramState &State, NodeId Location,
                                 unsigned Depth) {
  constexpr unsigned MaxDepth = 32;
  ObjectSnapshot Object{.Source = Location,
                        .Value = readValue(State, Location),
                        .Class = State[Location].Class};
  for (const auto [Label, Target] : to_vector(State[Location].Edges))
    if (Label.isField() && Depth != MaxDepth)
      Object.Fields.emplace_back(Label, readObject(State, Target, Depth + 1));
  return Object;
}

ObjectSnapshot readObject(ProgramState &State, NodeId Location) {
  return readObject(State, Location, /*Depth=*/0);
}

static void clearField(ProgramState &State, NodeId Location, HeapEdge Field) {
  State.removeEdge(Location, Field.Label);
  clearLocation(State, Field.Target);
  // A field whose address has been taken stays, so that pointers remain valid.
  if (State[Field.Target].Kind == ValueKind::NonZero &&
      Field.Label != PathElement::Deferred)
    State.setEdge(Location, Field.Label, Field.Target);
}

void clearLocation(ProgramState &State, NodeId Location) {
  State[Location].Class = {};
  State.removeEdge(Location, PathElement::Deref);
  for (const HeapEdge &Edge : to_vector(State[Location].Edges))
    if (Edge.Label.isField())
      clearField(State, Location, Edge);
}

/// Exposes the local objects that \p Holder points to, because opaque code may
/// access them through \p Holder at any later time.
static void exposePointees(ProgramState &State, NodeId Holder) {
  for (const NodeId Subobject : State.getSubobjects(Holder)) {
    const NodeId Pointee = State.findValueId(Subobject);
    if (Pointee == NoNode || State[Pointee].Kind != ValueKind::NonZero ||
        State[Pointee].hasAnyTag(State.getTagPolicy().HasLifetime) ||
        State[Pointee].hasAnyAttribute(External))
      continue;
    invalidateLocation(State, Pointee, Taint());
    for (const NodeId Field : State.getSubobjects(Pointee))
      State[Field].Attributes |= StoresEscape;
  }
}

/// Writes \p Value to one of the elements that \p Location stands for.
static void performWeakUpdate(ProgramState &State, NodeId Location,
                              NodeId Value) {
  const NodeId OldValue = State.findValueId(Location);
  if (!hasIdentity(State, State[Value])) {
    if (OldValue != NoNode && !hasIdentity(State, State[OldValue]))
      State.removeEdge(Location, PathElement::Deref);
    if (const ModelTags Tags =
            State[Value].getTags(State.getTagPolicy().SharedByElements);
        Tags != ModelTags::None)
      State[State.getOrCreateValue(Location)].addTags(Tags);
    return;
  }
  // The old element is still in the container, so it escapes instead of dying.
  if (OldValue != NoNode && OldValue != Value) {
    const NodeId Holder = State.addNode(External);
    State.setValue(Holder, OldValue);
    exposePointees(State, Holder);
  }
  State.setValue(Location, Value);
  State.getModel().checkWeakUpdate(State, Value);
}

static void performStrongUpdate(ProgramState &State, NodeId Location,
                                const ObjectSnapshot &Object) {
  State.setValue(Location, Object.Value);
  State[Location].removeTags(State.getTagPolicy().ClearedByWrite);
  for (const HeapEdge &Edge : to_vector(State[Location].Edges))
    if (Edge.Label.isField() &&
        !std::ranges::contains(Object.Fields, Edge.Label,
                               &FieldSnapshot::Label))
      clearField(State, Location, Edge);
    else if (Edge.Label == PathElement::Element)
      clearLocation(State, Edge.Target);
}

static void redirectPointers(ProgramState &State, NodeId OldLocation,
                             NodeId NewLocation) {
  for (HeapNode &Node : State.Nodes)
    for (HeapEdge &Edge : Node.Edges)
      if (Edge.Target == OldLocation && (Edge.Label == PathElement::Deref ||
                                         Edge.Label == EdgeLabel::Referent))
        Edge.Target = NewLocation;
  State[NewLocation].Attributes |=
      State[OldLocation].Attributes & (AddressEscaped | StoresEscape);
  State[NewLocation].assumeNonZeroIfUnknown();
}

void writeObject(ProgramState &State, NodeId Location,
                 const ObjectSnapshot &Object, bool IsRelocation) {
  const bool IsElement = State[Location].hasAnyAttribute(SummaryNode);
  if (IsElement && storeOnlyClosure(State, Location, Object))
    return;
  if (IsElement)
    performWeakUpdate(State, Location, Object.Value);
  else
    performStrongUpdate(State, Location, Object);
  if (Object.Class)
    State[Location].Class = Object.Class;
  if (State[Location].hasAnyAttribute(StoresEscape))
    escapeNodes(State, Object.Value);
  if (IsRelocation && Object.Source != NoNode &&
      State[Object.Source].Kind == ValueKind::NonZero)
    redirectPointers(State, Object.Source, Location);
  for (const auto &[Label, Field] : Object.Fields)
    writeObject(State, State.getOrCreateEdgeTarget(Location, Label), Field,
                IsRelocation);
}

void writeValue(ProgramState &State, NodeId Location, NodeId Value) {
  writeObject(State, Location, {.Value = Value});
}

void writeValue(ProgramState &State, const ir::AccessPath &Dest, NodeId Value) {
  writeValue(State, State.resolvePath(Dest), Value);
}

void invalidateLocation(ProgramState &State, NodeId Location, Taint NewTaint) {
  const ModelTags ClearedByWrite = State.getTagPolicy().ClearedByWrite;
  for (const NodeId Subobject : State.getSubobjects(Location)) {
    if (!NewTaint.isEmpty())
      State[Subobject].removeTags(ClearedByWrite);
    const HeapNode *Value = State.findValue(Subobject);
    // A field that has only been tested is assumed to keep its value, so that
    // `if (enabled_)` before a call agrees with `if (enabled_)` after it.
    const bool IsTestedField =
        Value && Subobject != Location && Value->hasAnyAttribute(External) &&
        !State[Subobject].hasAnyAttribute(SummaryNode) &&
        (Value->isInteger() || Value->Kind == ValueKind::NonZero);
    if (Value && (hasIdentity(State, *Value) || IsTestedField))
      continue;
    const NodeId NewValue =
        State.addNode(External | (State[Subobject].Attributes & ThreadShared),
                      State[Subobject].getTags(ClearedByWrite));
    State[NewValue].addTaint(NewTaint);
    State.setValue(Subobject, NewValue);
  }
}

void escapeNodes(ProgramState &State, ArrayRef<NodeId> Roots, bool IsRetained) {
  const BitVector Escaped = State.computeDirectlyReachableSet(Roots);
  State.getModel().checkEscape(State, Roots, Escaped);

  SmallVector<NodeId> Holders;
  for (const unsigned Id : Escaped.set_bits()) {
    HeapNode &Node = State[Id];
    if (Node.Kind == ValueKind::NonZero || Node.Class)
      Node.Attributes |= AddressEscaped;
    if (const HeapNode *Value = State.findValue(Id);
        Value && Value->isCallable())
      Holders.push_back(Id);
    State.removeEdge(Id, PathElement::Deferred);
  }
  if (IsRetained)
    append_range(Holders, Roots);
  for (const NodeId Holder : Holders)
    exposePointees(State, Holder);
}

void markLoopInvariant(ProgramState &State) {
  const ModelTags HasLifetime = State.getTagPolicy().HasLifetime;
  for (HeapNode &Node : State.Nodes)
    if (!Node.hasAnyAttribute(SummaryNode) && !Node.hasAnyTag(HasLifetime))
      Node.Attributes &= ~LoopVariant;
}

void FlattenedOperands::appendObject(ProgramState &State, NodeId Location) {
  const NodeId Value = readValue(State, Location);
  Values.push_back(Value);
  for (const auto [Label, Field] : to_vector(State[Location].Edges)) {
    // An assignment point is metadata, and not part of the object's value.
    if (!Label.isField() || Label == PathElement::AssignmentPoint ||
        Values.size() > State.Nodes.size())
      continue;
    // A field of an unknown object is a function of the object's value until it
    // is written, so it adds no information.
    const NodeId ImpliedValue =
        State[Value].findEdgeTarget(EdgeLabel::getImpliedField(Label));
    if (ImpliedValue != NoNode && ImpliedValue == State.findValueId(Field) &&
        State[Field].Edges.size() == 1)
      continue;
    Hash = ir::combineHashes(Hash, Label.getOpaqueValue());
    appendObject(State, Field);
  }
}

void FlattenedOperands::appendProcessState(const ProgramState &State,
                                           PathElement Global) {
  if (const NodeId Value = State.findValueId(
          State[ProgramState::Globals].findEdgeTarget(Global));
      Value != NoNode)
    Values.push_back(Value);
}

} // namespace spanner_tidy
