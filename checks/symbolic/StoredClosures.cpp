//===--- StoredClosures.cpp - Closures in containers ----------------------===//

#include "checks/symbolic/StoredClosures.h"
#include "checks/symbolic/Model.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

using enum ValueAttributes;

static bool hasExactCaptures(const ProgramState &State, NodeId Location) {
  return State[Location].hasAnyAttribute(SummaryNode) &&
         any_of(State[Location].Edges, [&](const HeapEdge &Edge) {
           return Edge.Label.isField() &&
                  !State[Edge.Target].hasAnyAttribute(SummaryNode);
         });
}

/// Makes the captures of the closure at \p Location stand for those of all
/// elements.
static void summarizeCaptures(ProgramState &State, NodeId Location) {
  State[State.getOrCreateValue(Location)].Attributes &= ~Proven;
  for (const NodeId Capture : State.getSubobjects(Location))
    State[Capture].Attributes |= SummaryNode;
  State.getModel().checkWeakUpdate(State, Location);
}

bool storeOnlyClosure(ProgramState &State, NodeId Location,
                      const ObjectSnapshot &Object) {
  const bool HasClosure = hasExactCaptures(State, Location);
  if (HasClosure)
    summarizeCaptures(State, Location);
  if (State[Object.Value].Kind != ValueKind::Function || Object.Fields.empty())
    return false;
  // A copy of a container has only the last of several closures.
  const bool IsOneOfSeveral =
      State[Object.Source].hasAnyAttribute(SummaryNode) &&
      !State[Object.Value].hasAnyAttribute(Proven);
  if (HasClosure || IsOneOfSeveral ||
      State[Location].hasAnyAttribute(External | StoresEscape) ||
      State.findValue(Location))
    return false;

  const NodeId Value = State.addConstant(State[Object.Value].getConstant());
  State[Value].Attributes = State[Object.Value].Attributes | Proven;
  State.setValue(Location, Value);
  for (const auto &[Label, Field] : Object.Fields) {
    const NodeId Capture = State.getOrCreateEdgeTarget(Location, Label);
    State[Capture].Attributes &= ~(SummaryNode | LoopVariant);
    writeObject(State, Capture, Field);
  }
  State.getModel().checkStoredClosure(State, Location);
  return true;
}

void beginClosureInvocation(ProgramState &State, NodeId Location) {
  if (!hasExactCaptures(State, Location))
    return;
  HeapNode &Value = State[State.getOrCreateValue(Location)];
  if (!Value.hasAnyAttribute(Proven))
    return summarizeCaptures(State, Location);
  Value.Attributes &= ~Proven;
  State.getModel().checkFirstInvocation(State, Location);
}

} // namespace spanner_tidy
