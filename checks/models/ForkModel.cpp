//===--- ForkModel.cpp - Connections across a fork ------------------------===//

#include "checks/models/ForkModel.h"
#include "checks/models/Markers.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// These lead from the identity of a child to markers: of its `fork`, and of a
/// connection that existed then. Their traces are single instructions.
static const EdgeLabel ForkLabel =
    EdgeLabel::getNamedWeak(ir::hashName("forked at"));
static const EdgeLabel InheritedLabel =
    EdgeLabel::getNamedWeak(ir::hashName("inherited connection"));

static NodeId findProcessIdentity(const ProgramState &State) {
  return State.findValueId(State[ProgramState::Globals].findEdgeTarget(
      ir::PathElement::ProcessIdentity));
}

/// Returns the trace of the marker that the process has at \p Label, or null.
static const CallTrace *findProcessMarker(const ProgramState &State,
                                          EdgeLabel Label) {
  const NodeId Identity = findProcessIdentity(State);
  const NodeId Marker =
      Identity == NoNode ? NoNode : State[Identity].findEdgeTarget(Label);
  return isMarker(State, Marker) ? getNodeData(State[Marker]).MarkerTrace
                                 : nullptr;
}

static void addProcessMarker(ProgramState &State, EdgeLabel Label,
                             const CallTrace *Trace) {
  const NodeId Marker = addMarker(State, Trace);
  State[Marker].addTags(tags::ChildProcess);
  State.setEdge(findProcessIdentity(State), Label, Marker);
}

static void removeProcessMarkers(ProgramState &State) {
  State.removeEdge(findProcessIdentity(State), ForkLabel);
  State.removeEdge(findProcessIdentity(State), InheritedLabel);
}

/// Returns a live connection of \p State that is not in \p Excluded, or null.
static const Resource *findLiveConnection(const ProgramState &State,
                                          ArrayRef<NodeId> Excluded = {}) {
  const BitVector Live = State.computeLiveSet();
  for (const unsigned Id : Live.set_bits())
    // A channel that no Spanner stub has used is in the state Unused.
    if (const Resource &Candidate = getResource(State[Id]);
        ir::isConnection(Candidate.Kind) &&
        Candidate.State == Typestate::Open && !is_contained(Excluded, Id))
      return &Candidate;
  return nullptr;
}

/// Returns the instruction that has opened \p Connection. Returns \p Fork if
/// that is out of sight.
static const CallTrace *getCreation(const ExecutionContext &Context,
                                    const Resource *Connection,
                                    const CallTrace *Fork) {
  return Connection && Connection->Origin
             ? Context.getProgram().getCallTrace(Connection->Origin->Endpoint)
             : Fork;
}

void ForkModel::checkFork(const ExecutionContext &Context,
                          const ir::ForkInst &Inst, ProgramState &Child) {
  const CallTrace *Fork = Context.getTrace();
  addProcessMarker(Child, ForkLabel, Fork);
  if (const Resource *Connection = findLiveConnection(Child);
      Connection || Inst.HasClient)
    addProcessMarker(Child, InheritedLabel,
                     getCreation(Context, Connection, Fork));
}

/// Returns true if \p Inst needs the threads of gRPC.
static bool usesGrpcThreads(const ir::Instruction &Inst) {
  const auto *Acquire = Inst.getIf<ir::AcquireInst>();
  return Inst.is<ir::QueryInst, ir::StartCallInst>() ||
         (Acquire && ir::isConnection(Acquire->Kind));
}

void ForkModel::checkInstruction(const ExecutionContext &Context,
                                 ProgramState &State) {
  const ir::Instruction &Inst = Context.getInstruction();
  if (!Inst.is<ir::ExecInst>() && !usesGrpcThreads(Inst))
    return;
  const CallTrace *Fork = findProcessMarker(State, ForkLabel);
  if (!Fork)
    return;
  const CallTrace *Creation = findProcessMarker(State, InheritedLabel);
  removeProcessMarkers(State);
  if (Inst.is<ir::ExecInst>())
    return;

  // The function that has forked may not have received the connection.
  if (const Resource *Connection = findLiveConnection(State);
      !Creation && Connection)
    Creation = getCreation(Context, Connection, Fork);
  reportUse(Context, {Context.getTrace(), Fork, Creation});
}

/// Leaves \p Use to the callers while it has no connection. For an entry
/// function, the checker looks for one among the global variables.
void ForkModel::reportUse(const ExecutionContext &Context,
                          const UseAfterForkEvent &Use) {
  if (Use.Creation || Context.isEntryFunction())
    Recorder.recordEvent(Use);
  else
    EventRecorder::deferEvent(Context, Use);
}

void ForkModel::propagateEvent(const ExecutionContext &Context,
                               const ProgramState &State, const Footprint &Call,
                               UseAfterForkEvent Use) {
  if (const Resource *Connection = findLiveConnection(State, Call.CallerNodes))
    Use.Creation = getCreation(Context, Connection, Use.Fork);
  reportUse(Context, Use);
}

bool ForkModel::mayEndChild(const ExecutionContext &Context,
                            const ProgramState &State) {
  const ir::Instruction &Inst = Context.getInstruction();
  if ((!Inst.isUserCall() && !Inst.is<ir::InvokeInst>()) ||
      !findProcessMarker(State, ForkLabel))
    return false;
  // A call after which its block goes on to use Spanner is expected to return.
  const Program &Prog = Context.getProgram();
  ProgramPoint Point = Context.getPoint();
  const uint32_t End = Context.getBody().Blocks[Prog.getBlockIndex(Point)].End;
  while (++Point.Index < End)
    if (Context.getExecutor().getCallGraph().isRelevantCall(Prog, Point))
      return false;
  return true;
}

void ForkModel::checkOpaqueCall(const ExecutionContext &Context,
                                ProgramState &State) {
  if (mayEndChild(Context, State))
    removeProcessMarkers(State);
}

} // namespace spanner_tidy
