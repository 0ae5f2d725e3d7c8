//===--- ConnectionModel.cpp - The identity of connections ----------------===//

#include "checks/models/ConnectionModel.h"
#include "checks/symbolic/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;

ResourceFlags ConnectionModel::getCreationFlags(const ir::AcquireInst &Inst,
                                                const ProgramState &State) {
  ResourceFlags Flags = ResourceFlags::None;
  // An external 0 means that a branch has found the parameter to be null.
  if (const HeapNode *Parameter =
          State.findValue(State.findVariable(Inst.SameTypeParameter));
      Parameter && Parameter->isZero() &&
      Parameter->hasAnyAttribute(ValueAttributes::External))
    Flags |= ResourceFlags::Fallback;
  if (const HeapNode *Process =
          State.findValue(State[ProgramState::Globals].findEdgeTarget(
              PathElement::ProcessIdentity));
      Process && Process->hasAnyTag(tags::ChildProcess))
    Flags |= ResourceFlags::InChildProcess;
  return Flags;
}

void ConnectionModel::checkCreation(const ExecutionContext &Context,
                                    const ir::AcquireInst &Inst,
                                    ProgramState &State, ResourceFlags Flags) {
  const CallTrace *Trace = Context.getTrace();
  FlattenedOperands Inputs{
      .Hash = ir::hashName(Context.getInstruction().DisplayName)};
  for (const ir::AccessPath &Argument : Inst.Arguments)
    if (Argument)
      Inputs.appendObject(State, State.resolvePath(Argument));
  Inputs.appendProcessState(State, PathElement::ProcessIdentity);
  if (any_of(Inputs.Values, [&](NodeId Id) {
        return State[Id].hasAnyAttribute(ValueAttributes::LoopVariant);
      })) {
    Recorder.recordEvent(VaryingConnectionEvent{Trace});
    EventRecorder::deferEvent(Context, VaryingConnectionEvent{Trace});
  }

  // A function of the inputs stands for the fact that this connection is open.
  if ((Flags & ResourceFlags::Fallback) == ResourceFlags::None) {
    const NodeId Marker = State.applyFunction(Inputs.Hash, Inputs.Values);
    const CallTrace *&LatestCreation = getNodeData(State[Marker]).MarkerTrace;
    if (State[Marker].hasAnyAttribute(ValueAttributes::Proven))
      Recorder.reportEvent(Context, State,
                           DuplicateConnectionEvent{
                               .Trace = Trace, .FirstCreation = LatestCreation},
                           Marker);
    State[Marker].Attributes |= ValueAttributes::Proven;
    LatestCreation = Trace;
  }

  if (Inst.Kind != ir::ResourceKind::Connection || Inst.IsUserDefined ||
      Inst.Arguments.empty())
    return;
  Options.recordSnapshot(Context, State, Inst.getConnectionOptions());
  recordDatabaseName(Context, State, Inst.getDatabase());
}

void ConnectionModel::recordDatabaseName(const ExecutionContext &Context,
                                         ProgramState &State,
                                         const ir::AccessPath &Database) {
  const NodeId Location = State.resolvePath(Database);
  SmallVector<StringRef, 3> Components;
  for (const StringRef Field : {"project", "instance", "database"}) {
    const HeapNode *Value = State.findValue(
        State[Location].findEdgeTarget(PathElement::getField(Field)));
    if (!Value || Value->Kind != ValueKind::String)
      return;
    Components.push_back(Strings.lookup(Value->Data));
  }
  Databases[Context.getPoint()].insert(join(Components, "/"));
}

void ConnectionModel::checkConstant(const ir::SetInst &Inst,
                                    const HeapNode &Value) {
  if (Value.Kind == ValueKind::String)
    Strings[Value.Data] = Inst.String;
}

void ConnectionModel::checkQuery(const ExecutionContext &Context,
                                 const ProgramState &State, NodeId Client) {
  // Each thread may have its own element of a container of clients.
  if (State[Client].hasAnyAttribute(ValueAttributes::ThreadShared) &&
      !State[Client].hasAnyAttribute(ValueAttributes::SummaryNode) &&
      !isLockHeld(State))
    Recorder.recordEvent(SharedClientUseEvent{Context.getTrace()});
}

void ConnectionModel::evalFork(const ir::ForkInst &Inst, ProgramState State,
                               StateList &Successors) {
  ProgramState &Parent = Successors.emplace_back(State);
  const NodeId ChildId = Parent.addNode(ValueAttributes::External);
  Parent[ChildId].Kind = ValueKind::NonZero;
  writeValue(Parent, Inst.Dest, ChildId);

  writeValue(State, Inst.Dest, State.addInteger(0));
  const NodeId Identity = State.getOrCreateEdgeTarget(
      ProgramState::Globals, PathElement::ProcessIdentity);
  State.setValue(Identity, State.addNode(ValueAttributes::External |
                                             ValueAttributes::LoopVariant,
                                         tags::ChildProcess));
  Successors.push_back(std::move(State));
}

} // namespace spanner_tidy
