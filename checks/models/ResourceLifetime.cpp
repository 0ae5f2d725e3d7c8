//===--- ResourceLifetime.cpp - How a resource's lifetime ends ------------===//
//
// This file implements the members of ResourceModel that decide whether a
// resource still requires a release, and that report where it ends up.
//
//===----------------------------------------------------------------------===//

#include "checks/models/ResourceModel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spanner_tidy {

using ir::ResourceKind;
using enum ResourceFlags;

void ResourceModel::reportDeath(const ExecutionContext &Context,
                                const ProgramState &State, NodeId Id,
                                const Reachability &Nodes, DeathReason Reason) {
  const CallTrace *Trace =
      Reason == DeathReason::Unwinding ? State.PendingThrow : nullptr;
  if (Nodes.Escaped[Id])
    return Recorder.reportEvent<EscapedToHeapEvent>(Context, State, Id, Trace);
  if (Nodes.Leaked[Id])
    return Recorder.reportEvent<UnownedEvent>(Context, State, Id, Trace);
  switch (Reason) {
  case DeathReason::OutOfScope:
    return Recorder.reportEvent<DroppedEvent>(Context, State, Id, Trace);
  case DeathReason::Overwritten:
    return Recorder.reportEvent<OverwrittenEvent>(Context, State, Id, Trace);
  case DeathReason::Unwinding:
    return Recorder.reportEvent<UnwoundEvent>(Context, State, Id, Trace);
  }
}

void ResourceModel::checkDeadValues(const ExecutionContext &Context,
                                    ProgramState &State,
                                    const Reachability &Nodes,
                                    DeathReason Reason) {
  for (const NodeId Id : Nodes.Tracked) {
    Resource &Subject = getResource(State[Id]);
    if (!isResource(State[Id]) || Subject.State == Typestate::Destroyed)
      continue;
    if (Nodes.Escaped[Id])
      Subject.Flags |= SuppressLeak | Escaped;
    if (Nodes.Live[Id])
      continue;
    if (!Subject.hasAnyFlag(Borrowed | AttributedToCallee) &&
        Subject.Kind != ResourceKind::Cursor)
      reportDeath(Context, State, Id, Nodes, Reason);
    // A cursor may still point to a row stream that is certainly destroyed.
    if (Subject.Kind == ResourceKind::RowStream && !Nodes.Leaked[Id] &&
        !Subject.hasAnyFlag(Escaped | SummaryResource))
      RowStreamModel::markDestroyed(Context, State[Id]);
    else
      clearResource(State[Id]);
  }
}

void ResourceModel::checkEndFunction(const ExecutionContext &Context,
                                     ProgramState &State) {
  SmallVector<NodeId> ArgumentLocations;
  for (const auto [Variable, Location] : State.Variables)
    if (Variable != ir::GlobalsVariable && Variable != ir::ResultVariable)
      ArgumentLocations.push_back(Location);
  const BitVector InArguments = State.computeReachableSet(ArgumentLocations);
  const BitVector InGlobals = State.computeReachableSet(ProgramState::Globals);
  const BitVector InResult =
      State.computeReachableSet(State.findVariable(ir::ResultVariable));
  const BitVector Live = State.computeLiveSet();

  for (const unsigned Id : Live.set_bits()) {
    Resource &Subject = getResource(State[Id]);
    // A function would not return a resource that it has failed to acquire.
    if (InResult[Id])
      Subject.Flags &= ~AcquisitionMayHaveFailed;
    if (!isResource(State[Id]) || !Subject.Origin ||
        Subject.hasAnyFlag(AttributedToCallee))
      continue;
    if (Subject.Kind == ResourceKind::Cursor) {
      RowStreams.checkReturnedCursor(Context, State, Id);
    } else if (Subject.hasAnyFlag(Borrowed)) {
      continue;
    } else if (InGlobals[Id] && !InArguments[Id]) {
      Recorder.reportEvent<EscapedToGlobalEvent>(Context, State, Id);
      Subject.Flags |= AttributedToCallee | SuppressLeak;
    } else {
      Recorder.reportEvent<EscapedToCallerEvent>(Context, State, Id);
    }
  }
}

void ResourceModel::checkEscape(ProgramState &State, ArrayRef<NodeId> Roots,
                                const BitVector &EscapedNodes) {
  // A string that contains the name of a resource is most often logged. That
  // does not suppress a leak, but a fix must allow for such a use.
  addResourceFlags(State, Escaped, State.computeReachableSet(Roots));
  addResourceFlags(State, SuppressLeak | SuppressUseAfterRelease, EscapedNodes);
}

/// Returns true if the block \p BlockIndex leads to a jump statement, a return
/// or a throw without passing a branch.
static bool leadsToEarlyExit(const ir::Function &Body, uint32_t BlockIndex) {
  while (BlockIndex != ir::NoIndex) {
    const ir::BasicBlock &Block = Body.Blocks[BlockIndex];
    if (Block.Jump != ir::JumpKind::None || Block.Successors.empty() ||
        any_of(Body.getInstructions(Block), [](const ir::Instruction &Inst) {
          return Inst.is<ir::ThrowInst>();
        }))
      return true;
    const bool FallsThrough =
        Block.Successors.size() == 1 && Block.Successors.front() > BlockIndex;
    BlockIndex = FallsThrough ? Block.Successors.front() : ir::NoIndex;
  }
  return false;
}

/// Returns true if the edge that \p Block takes when its condition is \p IsTrue
/// may handle a failure.
static bool mayHandleFailure(const ir::Function &Body,
                             const ir::BasicBlock &Block, bool IsTrue) {
  if (Block.testsStatus())
    return IsTrue == (Block.Classification == ir::ConditionKind::Failure);
  return leadsToEarlyExit(Body, Block.Successors[!IsTrue]) ||
         !leadsToEarlyExit(Body, Block.Successors[IsTrue]);
}

void ResourceModel::checkBranch(const ExecutionContext &Context,
                                ProgramState &State,
                                const ir::BasicBlock &Block, NodeId Condition,
                                bool IsTrue) {
  if (!State[Condition].hasAnyTag(tags::DerivedFromStatus) ||
      !mayHandleFailure(Context.getBody(), Block, IsTrue))
    return;
  // Opaque code may have found that an acquisition or a commit has failed.
  for (HeapNode &Node : State.Nodes) {
    Resource &Subject = getResource(Node);
    if (Subject.State == Typestate::Committed) {
      Subject.State = Typestate::Finished;
      Subject.Flags |= MayRecommit;
    } else if (isResource(Node) && !Subject.isReleased() &&
               !Subject.hasAnyFlag(Used)) {
      Subject.Flags |= AcquisitionMayHaveFailed | SuppressUseAfterRelease;
    }
  }
}

void ResourceModel::assumeAborted(ProgramState &State) {
  State.Flags |= path_flags::SawAbort;
  addResourceFlagsIf(State, SuppressLeak, [](const Resource &Candidate) {
    return Candidate.Kind == ResourceKind::Transaction;
  });
}

void ResourceModel::embedResourceNames(ProgramState &State, NodeId Text,
                                       ArrayRef<NodeId> Operands) {
  SmallSetVector<NodeId, 4> Embedded;
  const auto AddEmbeddedResources = [&](NodeId Value) {
    for (const HeapEdge &Edge : State[Value].Edges)
      if (Edge.Label.isEmbedding())
        Embedded.insert(Edge.Target);
  };
  AddEmbeddedResources(Text);
  for (const NodeId Operand : Operands) {
    const Resource &Subject = getResource(State[Operand]);
    if ((Subject.Kind == ResourceKind::Session ||
         Subject.Kind == ResourceKind::Transaction) &&
        Subject.requiresRelease())
      Embedded.insert(Operand);
    AddEmbeddedResources(Operand);
  }
  Embedded.remove(Text);
  for (const auto [Index, Id] : enumerate(
           Embedded.getArrayRef().take_front(ir::PathElement::MaxEmbedded))) {
    State.setEdge(Text, ir::PathElement::getEmbedded(Index), Id);
    State[Text].addTags(tags::DerivedFromResource);
    getResource(State[Id]).Flags |= NameEmbedded;
  }
}

} // namespace spanner_tidy
