//===--- LazyRangeModel.cpp - Generators and views ------------------------===//

#include "checks/models/LazyRangeModel.h"
#include "checks/symbolic/Footprint.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

using enum ResourceFlags;

/// The value of this field of a range has an edge to each resource that it
/// uses.
static const ir::PathElement DeferredUsesField =
    ir::PathElement::getField("$uses");

/// Returns the label of the edge to a resource of \p Kind. It is weak until the
/// resource is released, so that a leak is reported where its variable dies.
static EdgeLabel getDeferredUseLabel(ir::ResourceKind Kind, bool IsReleased) {
  const uint64_t Hash =
      ir::combineHashes(ir::hashName("deferred use"), std::to_underlying(Kind));
  if (IsReleased)
    return ir::PathElement::getField(ir::FieldId(Hash));
  return EdgeLabel::getNamedWeak(Hash);
}

static bool isUnreleasedInput(const HeapNode &Node) {
  const Resource &Subject = getResource(Node);
  return (Subject.Kind == ir::ResourceKind::Transaction ||
          Subject.Kind == ir::ResourceKind::Session) &&
         !Subject.isReleased();
}

/// Returns true if the program runs the callee of the current instruction only
/// when a range is read. The primary operand then stands for that range.
static bool isLazyCall(const ExecutionContext &Context) {
  const ProgramPoint Point = Context.getPoint();
  if (Context.getInstruction().is<ir::RepeatInst>())
    return ProgramPoint{Point.Function, Point.Index + 1}
        .getInstruction()
        .is<ir::SuspendInst>();
  if (!Context.getInstruction().is<ir::CallInst>())
    return false;
  const auto Targets = Context.getProgram().getCallTargets(Point);
  return !Targets.empty() && all_of(Targets, [](const LinkedFunction *Callee) {
    return ProgramPoint{Callee, 0}.getInstruction().is<ir::SuspendInst>();
  });
}

void LazyRangeModel::abstractCalleeInput(const ExecutionContext &Context,
                                         ProgramState &Input) {
  if (none_of(Input.Nodes, isUnreleasedInput) || !isLazyCall(Context))
    return;
  for (HeapNode &Node : Input.Nodes)
    if (isUnreleasedInput(Node))
      getResource(Node).Flags |= UnusedByLazyRange;
}

void LazyRangeModel::applyOutcome(const ExecutionContext &Context,
                                  const ProgramState &CallerState,
                                  const Footprint &Call, ProgramState &Result) {
  const auto IsInput = [&](NodeId Id) {
    return isUnreleasedInput(CallerState[Id]);
  };
  if (none_of(Call.CallerNodes, IsInput))
    return;
  retainReleasedResources(Result);
  if (!isLazyCall(Context))
    return;
  for (HeapNode &Alternative :
       drop_begin(Result.Nodes, CallerState.Nodes.size()))
    getResource(Alternative).Flags &= ~UnusedByLazyRange;
  for (const NodeId Id : make_filter_range(Call.CallerNodes, IsInput)) {
    const Resource &Before = getResource(CallerState[Id]);
    Resource &After = getResource(Result[Id]);
    const bool IsUsed = !After.hasAnyFlag(UnusedByLazyRange);
    // The current function may itself be the body of a lazy range.
    After.Flags =
        (After.Flags & ~UnusedByLazyRange) | (Before.Flags & UnusedByLazyRange);
    if (!IsUsed || !isUnreleasedInput(Result[Id]))
      continue;
    // A transaction holds no lock before its first statement is sent.
    if (!Before.hasAnyFlag(Used))
      After.Flags |= Idle;
    const NodeId Uses = Result.resolveValue(
        Context.getInstruction().getPrimaryOperand() / DeferredUsesField);
    Result.setEdge(Uses, getDeferredUseLabel(Before.Kind, /*IsReleased=*/false),
                   Id);
  }
}

void LazyRangeModel::retainReleasedResources(ProgramState &State) {
  for (const ir::ResourceKind Kind :
       {ir::ResourceKind::Transaction, ir::ResourceKind::Session}) {
    const EdgeLabel Label = getDeferredUseLabel(Kind, /*IsReleased=*/false);
    for (const NodeId Uses : State.getNodeIds())
      if (const NodeId Id = State[Uses].findEdgeTarget(Label);
          Id != NoNode && getResource(State[Id]).isReleased()) {
        State.removeEdge(Uses, Label);
        State.setEdge(Uses, getDeferredUseLabel(Kind, /*IsReleased=*/true), Id);
      }
  }
}

void LazyRangeModel::evalSuspend(const ir::SuspendInst &Inst,
                                 ProgramState &State) {
  const NodeId Uses =
      State.findValueId(State.findPath(Inst.Source / DeferredUsesField));
  if (Uses == NoNode)
    return;
  State.removeEdge(State.findPath(Inst.Source), DeferredUsesField);
  const NodeId Field = State.resolvePath(Inst.Dest / DeferredUsesField);
  State.setValue(Field, Uses);
}

void LazyRangeModel::resumeRange(const ExecutionContext &Context,
                                 const ir::AccessPath &Range,
                                 ProgramState &State) {
  const NodeId Object = State.findPath(Range);
  const NodeId Uses =
      Object == NoNode
          ? NoNode
          : State.findValueId(State[Object].findEdgeTarget(DeferredUsesField));
  if (Uses == NoNode)
    return;
  State.removeEdge(Object, DeferredUsesField);
  for (const HeapEdge &Edge : State[Uses].Edges) {
    Resource &Subject = getResource(State[Edge.Target]);
    if (Subject.isDefinitelyReleased()) {
      Recorder.reportEvent<UseAfterReleaseEvent>(Context, State, Edge.Target);
      Subject.Flags |= SuppressUseAfterRelease;
    }
    Subject.Flags &= ~(Idle | UnusedByLazyRange);
  }
}

} // namespace spanner_tidy
