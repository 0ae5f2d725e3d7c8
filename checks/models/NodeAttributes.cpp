//===--- NodeAttributes.cpp - The models' data in a state -----------------===//

#include "checks/models/NodeAttributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::ResourceKind;

void setResource(HeapNode &Node, const Resource &NewState) {
  getNodeData(Node) = {.ResourceState = NewState};
  if (NewState.Kind == ResourceKind::None)
    Node.removeTags(tags::IsResource);
  else
    Node.addTags(tags::IsResource);
}

NodeId findResource(const ProgramState &State, NodeId Location,
                    ResourceKind Kind) {
  const NodeId Value = State.findValueId(Location);
  for (const NodeId Id : {Value, Location, State.findValueId(Value)})
    if (Id != NoNode && isResource(State[Id]) &&
        (Kind == ResourceKind::None || getResource(State[Id]).Kind == Kind))
      return Id;
  return NoNode;
}

NodeId findOrBorrowResource(ProgramState &State, NodeId Location,
                            ResourceKind Kind, Typestate InitialState,
                            const CallTrace *FirstUse) {
  if (const NodeId Id = findResource(State, Location, Kind); Id != NoNode)
    return Id;
  const NodeId Value = State.getOrCreateValue(Location);
  if (isResource(State[Value]) || State[Value].isConstant() ||
      State[Location].hasAnyAttribute(ValueAttributes::SummaryNode))
    return NoNode;
  setResource(State[Value], {.Kind = Kind,
                             .State = InitialState,
                             .Flags = ResourceFlags::Borrowed,
                             .Origin = FirstUse});
  return Value;
}

void addResourceFlagsIf(ProgramState &State, ResourceFlags Flags,
                        function_ref<bool(const Resource &)> Predicate) {
  for (HeapNode &Node : State.Nodes)
    if (isResource(Node) && Predicate(getResource(Node)))
      getResource(Node).Flags |= Flags;
}

void addResourceFlags(ProgramState &State, ResourceFlags Flags,
                      const BitVector &Nodes) {
  for (const unsigned Id : Nodes.set_bits())
    if (isResource(State[Id]))
      getResource(State[Id]).Flags |= Flags;
}

void addResourceFlags(ProgramState &State, ResourceFlags Flags) {
  addResourceFlagsIf(State, Flags, [](const Resource &) { return true; });
}

bool isLockHeld(const ProgramState &State) {
  if (hasPathFlag(State, path_flags::CallerHoldsLock))
    return true;
  const auto IsLock = [&](NodeId Id) {
    return State[Id].hasAnyTag(tags::HoldsLock);
  };
  // Most states have no lock, so the traversal is rarely needed.
  if (none_of(State.getNodeIds(), IsLock))
    return false;
  const BitVector Live = State.computeLiveSet();
  return any_of(Live.set_bits(), IsLock);
}

ModelAttributes joinNodeAttributes(const HeapNode &LHS, const HeapNode &RHS) {
  // Each of these can cause a finding, so both nodes must have it.
  constexpr ModelTags MustTags = tags::RequestStatus | tags::Untested |
                                 tags::RunsCallback | tags::Unbounded;
  const ModelTags CommonTags = LHS.ModelData.Tags & RHS.ModelData.Tags;
  const bool HasCommonMustFact =
      (CommonTags & MustTags) != ModelTags::None ||
      LHS.hasAnyAttribute(RHS.Attributes & MustAttributes);

  ModelAttributes Result;
  Result.Tags = ((LHS.ModelData.Tags | RHS.ModelData.Tags) &
                 ~(MustTags | tags::IsResource)) |
                (CommonTags & MustTags);
  const NodeData &Left = getNodeData(LHS);
  const NodeData &Right = getNodeData(RHS);
  const bool IsSameOptionMarker =
      (CommonTags & tags::OptionMarker) != ModelTags::None &&
      Left.MarkerTrace == Right.MarkerTrace;
  // Joined states have one signature, so either side represents the data.
  if (Left.ResourceState.Kind == Right.ResourceState.Kind &&
      (isResource(LHS) || HasCommonMustFact || IsSameOptionMarker)) {
    Result.getData<NodeData>() = Left;
    Result.Tags |= LHS.getTags(tags::IsResource);
  } else if ((Result.Tags & tags::ElementPerRow) != ModelTags::None) {
    Result.getData<NodeData>().MarkerTrace =
        (LHS.hasAnyTag(tags::ElementPerRow) ? Left : Right).MarkerTrace;
  }
  return Result;
}

std::optional<ModelAttributes> joinResourceAlternatives(const HeapNode &LHS,
                                                        const HeapNode &RHS) {
  const auto MayBeResource = [](const HeapNode &Node) {
    return isResource(Node) || Node.hasAlternatives();
  };
  if (MayBeResource(LHS) && MayBeResource(RHS) &&
      getResource(LHS).Origin != getResource(RHS).Origin)
    return std::nullopt;
  // A callee receives no traces, and its events get them back from this node.
  const Resource &Subject = getResource(MayBeResource(LHS) ? LHS : RHS);
  ModelAttributes Result;
  Result.getData<NodeData>().ResourceState = {
      .Origin = Subject.Origin, .LastTransition = Subject.LastTransition};
  return Result;
}

hash_code hashTypestate(const HeapNode &Node) {
  const auto &[Subject, MarkerTrace] = getNodeData(Node);
  // The last transition matters only while it is a blocking call.
  return hash_combine(
      Subject.Kind, Subject.State, Subject.Flags, Subject.Origin,
      Subject.hasAnyFlag(ResourceFlags::Idle) ? Subject.LastTransition
                                              : nullptr,
      MarkerTrace);
}

hash_code computeResourceSignature(const ProgramState &State,
                                   ArrayRef<NodeId> Nodes) {
  hash_code Hash = 0;
  for (const NodeId Id : Nodes) {
    const NodeId Referent = State[Id].findEdgeTarget(EdgeLabel::Referent);
    Hash = hash_combine(Hash, hashTypestate(State[Id]),
                        Referent != NoNode &&
                            State[Referent].hasAnyTag(tags::Cancelled));
  }
  return Hash;
}

static StringRef getSpelling(Typestate State) {
  switch (State) {
  case Typestate::Unused:
    return "unused";
  case Typestate::Open:
    return "open";
  case Typestate::Committed:
    return "committed";
  case Typestate::Finished:
    return "finished";
  case Typestate::Destroyed:
    return "destroyed";
  }
  std::unreachable();
}

void printNodeAttributes(raw_ostream &OS, const HeapNode &Node) {
  using enum ResourceFlags;
  static constexpr std::pair<ResourceFlags, StringLiteral> FlagNames[] = {
      {Borrowed, "borrowed"},
      {ManagedBySDK, "managed-by-sdk"},
      {SuppressLeak, "suppress-leak"},
      {SuppressUseAfterRelease, "suppress-use-after-release"},
      {Escaped, "escaped"},
      {AttributedToCallee, "attributed-to-callee"},
      {SummaryResource, "summary-resource"},
      {Used, "used"},
      {Idle, "idle"},
      {Drained, "drained"},
      {Exhausted, "exhausted"},
      {ReadsWholeTable, "reads-whole-table"},
      {AcquisitionMayHaveFailed, "acquisition-may-have-failed"},
      {Advanced, "advanced"},
      {Fallback, "fallback"},
      {NameEmbedded, "name-embedded"},
      {InChildProcess, "in-child-process"},
      {MayRecommit, "may-recommit"},
      {Optimistic, "optimistic"},
      {ContextDestroyed, "context-destroyed"},
      {InStoredClosure, "in-stored-closure"},
      {UnusedByLazyRange, "unused-by-lazy-range"}};
  static constexpr std::pair<ModelTags, StringLiteral> TagNames[] = {
      {tags::ResultStatus, "result-status"},
      {tags::DerivedFromStatus, "derived-from-status"},
      {tags::DerivedFromResource, "derived-from-resource"},
      {tags::HoldsLock, "holds-lock"},
      {tags::Cancelled, "cancelled"},
      {tags::ReaderContext, "reader-context"},
      {tags::Unbounded, "unbounded"},
      {tags::OutlivesAttempt, "outlives-attempt"},
      {tags::RunsCallback, "runs-callback"},
      {tags::ChildProcess, "child-process"},
      {tags::OptionMarker, "option-marker"},
      {tags::RequestStatus, "request-status"},
      {tags::Untested, "untested"},
      {tags::RowData, "row-data"},
      {tags::ElementPerRow, "element-per-row"}};

  const auto &[Subject, MarkerTrace] = getNodeData(Node);
  ListSeparator Separator(" ");
  if (isResource(Node))
    OS << Separator << getSpelling(Subject.State) << ' '
       << ir::getSpelling(Subject.Kind);
  for (const auto &[Flag, Name] : FlagNames)
    if (Subject.hasAnyFlag(Flag))
      OS << Separator << Name;
  for (const auto &[Tag, Name] : TagNames)
    if (Node.hasAnyTag(Tag))
      OS << Separator << Name;
  if (const CallTrace *Trace = Subject.Origin ? Subject.Origin : MarkerTrace)
    OS << Separator << "from line " << Trace->CallSite.getPosition().Line;
}

} // namespace spanner_tidy
