//===--- ClientContextModel.cpp - The contexts of RPCs --------------------===//

#include "checks/models/ClientContextModel.h"
#include "checks/models/Markers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

/// The field of a context whose value is the marker of its RPC.
static const ir::PathElement RpcField = ir::PathElement::getField("$rpc");

static SmallVector<NodeId> findUsedContexts(const ProgramState &State) {
  return to_vector(make_filter_range(State.getNodeIds(), [&](NodeId Id) {
    return State[Id].hasEdge(RpcField);
  }));
}

void ClientContextModel::evalStartCall(const ExecutionContext &Context,
                                       const ir::StartCallInst &Inst,
                                       ProgramState &State) {
  const NodeId Object = State.resolvePath(Inst.Context);
  // A mock accepts a null pointer.
  if (State[Object].isConstant())
    return;
  const NodeId Field = State.getOrCreateEdgeTarget(Object, RpcField);
  if (const NodeId Earlier = State.findValueId(Field); isMarker(State, Earlier))
    Recorder.reportEvent(
        Context, State,
        ContextReusedEvent{
            {Context.getTrace(), getNodeData(State[Earlier]).MarkerTrace},
            State[Earlier].hasAnyAttribute(ValueAttributes::SummaryNode)},
        Earlier);

  const NodeId Marker = addMarker(State, Context.getTrace());
  // Invalidation keeps an external value that is known not to be 0. It may have
  // replaced an external context, as the increment of an iterator does.
  if (!State[Object].hasAnyAttribute(ValueAttributes::External)) {
    State[Marker].Kind = ValueKind::NonZero;
    State[Marker].Attributes |= ValueAttributes::External;
  }
  State.setValue(Field, Marker);
  markElements(State);
}

void ClientContextModel::markElements(ProgramState &State) {
  const SmallVector<NodeId> Contexts = findUsedContexts(State);
  if (Contexts.empty())
    return;
  // The fields of an element have the attribute too, unless they are exact.
  SmallVector<NodeId> Pointees;
  for (const NodeId Id : State.getNodeIds())
    if (State[Id].hasAnyAttribute(ValueAttributes::SummaryNode) &&
        State.findValue(Id))
      Pointees.push_back(State.findValueId(Id));
  const BitVector IsPointee = State.computeReachableSet(Pointees);
  for (const NodeId Id : Contexts)
    if (const NodeId Marker =
            State.findValueId(State[Id].findEdgeTarget(RpcField));
        isMarker(State, Marker) &&
        (IsPointee[Id] ||
         State[Id].hasAnyAttribute(ValueAttributes::SummaryNode)))
      State[Marker].Attributes |= ValueAttributes::SummaryNode;
}

void ClientContextModel::checkContainerUpdate(const ir::Instruction &Inst,
                                              ProgramState &State) {
  const auto *Invalidate = Inst.getIf<ir::InvalidateInst>();
  if (Invalidate ? Invalidate->Kind == ir::InvalidationKind::Shallow
                 : !Inst.is<ir::AppendInst, ir::SetInst, ir::SwapInst>())
    return;
  const NodeId Dest = State.findPath(Inst.getPrimaryOperand());
  if (Dest == NoNode ||
      !(State[Dest].hasAnyAttribute(ValueAttributes::SummaryNode) ||
        State[Dest].hasEdge(ir::PathElement::Element)))
    return;
  const BitVector Modified = State.computeReachableSet(Dest);
  for (const unsigned Id : Modified.set_bits())
    State.removeEdge(Id, RpcField);
}

void ClientContextModel::checkOpaqueResult(ProgramState &State, NodeId Result) {
  // A weak edge leads to the value that copies of the result have in a field.
  SmallSetVector<NodeId, 8> Parts;
  Parts.insert(Result);
  for (size_t Index = 0; Index != Parts.size(); ++Index) {
    State.removeEdge(Parts[Index], RpcField);
    for (const HeapEdge &Edge : State[Parts[Index]].Edges)
      if (!Edge.Label.isOperand())
        Parts.insert(Edge.Target);
  }
}

void ClientContextModel::checkEscape(ProgramState &State,
                                     ArrayRef<NodeId> Roots,
                                     const BitVector &Escaped) {
  const SmallVector<NodeId> Contexts = findUsedContexts(State);
  if (Contexts.empty())
    return;
  const BitVector InGlobals = State.computeReachableSet(ProgramState::Globals);
  for (const NodeId Id : Contexts) {
    // A callee that receives only a local context itself cannot replace it.
    const bool IsPassedDirectly =
        !State[Id].hasAnyAttribute(ValueAttributes::External |
                                   ValueAttributes::HeapAllocated) &&
        any_of(Roots, [&](NodeId Root) {
          return Root == Id || State.findValueId(Root) == Id;
        });
    const bool IsBehindGlobal =
        InGlobals[Id] &&
        !std::ranges::contains(State[ProgramState::Globals].Edges, Id,
                               &HeapEdge::Target);
    if (IsBehindGlobal || (Escaped[Id] && !IsPassedDirectly))
      State.removeEdge(Id, RpcField);
  }
}

/// Returns true if the context \p Id, to which no variable leads, has been
/// destroyed. Opaque code may keep an allocation whose address it has.
static bool isContextDestroyed(const ProgramState &State,
                               const Reachability &Nodes, NodeId Id) {
  if (Nodes.Escaped[Id] || Nodes.Leaked[Id] ||
      State[Id].hasAnyAttribute(ValueAttributes::External |
                                ValueAttributes::SummaryNode))
    return false;
  return none_of(State.getNodeIds(), [&](NodeId Owner) {
    return State[Owner].hasAnyAttribute(ValueAttributes::HeapAllocated) &&
           State[Owner].hasAnyAttribute(ValueAttributes::AddressEscaped) &&
           State.computeReachableSet(Owner)[Id];
  });
}

void ClientContextModel::checkDeadValues(const ExecutionContext &Context,
                                         ProgramState &State,
                                         const Reachability &Nodes,
                                         DeathReason Reason) {
  // Otherwise a temporary has died. It may have been the last pointer to a
  // variable that the engine has unbound before its context was tagged.
  const auto *ScopeEnd = Context.getInstruction().getIf<ir::EndScopeInst>();
  const bool EndsLifetime = Reason != DeathReason::OutOfScope ||
                            (ScopeEnd && !ScopeEnd->SkipsDestructor);
  SmallVector<NodeId> LiveContexts;
  for (const NodeId Id : Nodes.Tracked) {
    Resource &Reader = getResource(State[Id]);
    if (Reader.Kind != ir::ResourceKind::Reader || Reader.isReleased() ||
        !Nodes.Live[Id])
      continue;
    const NodeId Object = State[Id].findEdgeTarget(EdgeLabel::Referent);
    if (Object == NoNode ||
        State[Object].hasAnyAttribute(ValueAttributes::External))
      continue;
    if (Nodes.Live[Object]) {
      LiveContexts.push_back(Object);
    } else if (EndsLifetime && State[Object].hasAnyTag(tags::ReaderContext) &&
               isContextDestroyed(State, Nodes, Object)) {
      Reader.Flags |= ResourceFlags::ContextDestroyed;
      Reader.LastTransition = Context.getTrace();
    }
  }
  // The tag keeps the variable of a context bound until the end of its scope.
  // A callee need not see the reader that refers to one of its inputs.
  for (const NodeId Id : Nodes.Tracked)
    if (Id >= State.InputCount)
      State[Id].removeTags(tags::ReaderContext);
  for (const NodeId Object : LiveContexts)
    State[Object].addTags(tags::ReaderContext);
}

} // namespace spanner_tidy
