//===--- OptionsModel.cpp - The options of a connection -------------------===//

#include "checks/models/OptionsModel.h"
#include "checks/models/NodeAttributes.h"
#include "checks/symbolic/Memory.h"
#include "llvm/ADT/Hashing.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;

void OptionsModel::evalConfigure(const ExecutionContext &Context,
                                 const ir::ConfigureInst &Inst,
                                 ProgramState &State) {
  const ObjectSnapshot Value = readObject(State, State.resolvePath(Inst.Value));
  const NodeId Field =
      State.getOrCreateEdgeTarget(State.resolvePath(Inst.Options), Inst.Field);
  writeObject(State, Field, Value);
  if (Inst.Option == ir::OptionKind::Unnamed)
    return;
  // The marker is a constant, so that it has no implied fields or bounds.
  const NodeId Marker = State.addInteger(0);
  State[Marker].addTags(tags::OptionMarker);
  getNodeData(State[Marker]).MarkerTrace = Context.getTrace();
  State.setValue(
      State.getOrCreateEdgeTarget(Field, PathElement::AssignmentPoint), Marker);
  recordSnapshot(Context, State, Inst.Options);
}

/// Adds the options in the object at \p Location to \p Snapshot.
static void addAssignments(const ProgramState &State, NodeId Location,
                           OptionsSnapshot &Snapshot) {
  // The value of a default-constructed object is 0 until opaque code changes
  // it.
  const HeapNode *Object = State.findValue(Location);
  Snapshot.IsComplete &= Object && Object->isZero();
  for (const auto [Label, Field] : State[Location].Edges) {
    const NodeId MarkerLocation =
        Label.isField()
            ? State[Field].findEdgeTarget(PathElement::AssignmentPoint)
            : NoNode;
    if (MarkerLocation == NoNode)
      continue;
    const HeapNode *Marker = State.findValue(MarkerLocation);
    const CallTrace *Trace = Marker && Marker->hasAnyTag(tags::OptionMarker)
                                 ? getNodeData(*Marker).MarkerTrace
                                 : nullptr;
    if (!Trace) {
      Snapshot.IsComplete = false;
      continue;
    }
    OptionAssignment Assignment{.Point = Trace->Endpoint};
    // An external integer is only the assumption of a branch.
    if (const HeapNode *Value = State.findValue(Field);
        Value && Value->isInteger() &&
        !Value->hasAnyAttribute(ValueAttributes::External))
      Assignment.Value = Value->Data;
    Snapshot.Assignments.push_back(Assignment);
  }
}

void OptionsModel::recordSnapshot(const ExecutionContext &Context,
                                  ProgramState &State,
                                  ArrayRef<ir::AccessPath> Objects) {
  OptionsSnapshot Snapshot{.Point = Context.getPoint(), .IsComplete = true};
  for (const ir::AccessPath &Object : Objects)
    addAssignments(State, State.resolvePath(Object), Snapshot);

  hash_code Hash = hash_combine(Snapshot.Point, Snapshot.IsComplete);
  for (const OptionAssignment &Assignment : Snapshot.Assignments)
    Hash = hash_combine(Hash, Assignment.Point, Assignment.Value);
  // DenseSet reserves the two largest keys.
  if (SnapshotHashes.insert(Hash >> 1).second)
    Snapshots.push_back(std::move(Snapshot));
}

} // namespace spanner_tidy
