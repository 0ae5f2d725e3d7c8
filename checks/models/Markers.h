//===--- Markers.h - Nodes that record an instruction -----------*- C++ -*-===//
//
// A marker states that an instruction has run on every path of a state. It is
// not tracked, so it never keeps two states apart, and a join with a state
// that lacks it erases it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_MARKERS_H
#define SPANNER_TIDY_CHECKS_MODELS_MARKERS_H

#include "checks/models/NodeAttributes.h"

namespace spanner_tidy {

/// Adds a marker for the instruction at \p Trace.
inline NodeId addMarker(ProgramState &State, const CallTrace *Trace) {
  const NodeId Marker = State.addNode(ValueAttributes::Proven);
  getNodeData(State[Marker]).MarkerTrace = Trace;
  return Marker;
}

/// Returns true if \p Id, which may be NoNode, is a marker that still holds.
inline bool isMarker(const ProgramState &State, NodeId Id) {
  return Id != NoNode && State[Id].hasAnyAttribute(ValueAttributes::Proven);
}

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_MARKERS_H
