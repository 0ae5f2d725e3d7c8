//===--- FunctionExecutor.cpp - The execution of one function -------------===//

#include "checks/symbolic/FunctionExecutor.h"
#include "checks/symbolic/Alternatives.h"
#include "checks/symbolic/Constraints.h"
#include "checks/symbolic/Destructors.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "checks/symbolic/TransferFunctions.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

/// Without periodic collection, dead nodes would accumulate in a long block.
static bool isCollectionPoint(uint32_t InstIndex) {
  constexpr uint32_t CollectionInterval = 64;
  return InstIndex % CollectionInterval == 0;
}

void FunctionExecutor::executeBody(ProgramState Input) {
  Worklist[0].push_back(std::move(Input));
  Result.ReachedBlocks.resize(Body.Blocks.size());
  if (Entry) {
    Entry->ExecutedInstructions.resize(Body.Instructions.size());
    PassedInstructions.resize(Body.Instructions.size());
  }
  executeWorklist();
  if (Entry) {
    Entry->ReachedBlocks = Result.ReachedBlocks;
    Entry->ReachedInstructions = Entry->ExecutedInstructions;
    continueBlockedPaths();
  }
  Result.Outcomes = std::move(Outcomes).takeNewStates();
  Result.IsComplete &= Context.consumeSteps(1);
}

void FunctionExecutor::executeWorklist() {
  // An incomplete summary is never applied, but the model can still use the
  // remaining paths of an entry function.
  while (!Worklist.empty() && (Result.IsComplete || Entry) &&
         Context.consumeSteps(1)) {
    const uint32_t BlockIndex = Worklist.begin()->first;
    executeBlock({BlockIndex, Body.Blocks[BlockIndex].Begin},
                 takeArrivals(BlockIndex));
  }
}

/// A blocked path may really be infeasible, so nothing is reported about the
/// objects that it already has.
void FunctionExecutor::continueBlockedPaths() {
  IsContinuingBlockedPaths = true;
  while (Context.consumeSteps(1)) {
    BlockedPaths::PathMap Paths =
        Blocked.takePathsToRelevantCalls(Context, Result.ReachedBlocks);
    if (Paths.empty())
      return;
    for (auto &[Position, State] : Paths) {
      Context.getModel().stopTracking(State);
      executeBlock(Position, {std::move(State)});
    }
    executeWorklist();
  }
}

/// Removes \p BlockIndex from the worklist, and returns its new states.
StateList FunctionExecutor::takeArrivals(uint32_t BlockIndex) {
  StateList States = std::move(Worklist.extract(BlockIndex).mapped());
  const auto Set = JoinStates.find(BlockIndex);
  if (Set == JoinStates.end())
    return States;
  const bool IsInLoop =
      any_of(Context.getLoopInfo().getLoops(), [&](const Loop &Candidate) {
        return Candidate.Header <= BlockIndex &&
               BlockIndex <= Candidate.LastBlock;
      });
  // Outside a loop, no further state can arrive, so the set is consumed.
  StateList Arrivals =
      IsInLoop ? Set->second.takeNewStates()
               : std::move(JoinStates.extract(Set).mapped()).takeNewStates();
  States.append(std::make_move_iterator(Arrivals.begin()),
                std::make_move_iterator(Arrivals.end()));
  return States;
}

void FunctionExecutor::executeBlock(BlockPosition Start, StateList States) {
  const ir::BasicBlock &Block = Body.Blocks[Start.BlockIndex];
  Result.ReachedBlocks.set(Start.BlockIndex);
  Blocked.remove(Start);
  if (States.size() > StateSet::MaxMergedStates + 1)
    reduceStates(States);
  for (uint32_t Index = Start.InstIndex; Index != Block.End && !States.empty();
       ++Index) {
    Context.setInstructionIndex(Index);
    const size_t InputCount = States.size();
    States = Entry
                 ? executeEntryInstruction(Start.BlockIndex, std::move(States))
                 : executeInstruction(std::move(States));
    // A join between a comparison and its branch would forget what the branch
    // implies about the operands.
    constexpr uint32_t MaxConditionLength = 3;
    if ((!Block.Condition || Block.End - Index > MaxConditionLength) &&
        (isCollectionPoint(Index + 1) ||
         States.size() > std::max(InputCount, StateSet::MaxStatesPerGroup)))
      reduceStates(States);
  }
  for (ProgramState &State : States) {
    // A terminator is attributed to the last instruction of its block.
    Context.setInstructionIndex(Block.Begin == Block.End ? Block.End
                                                         : Block.End - 1);
    executeTerminator(std::move(State), Start.BlockIndex);
  }
}

/// Executes the current instruction, and records what it reaches and blocks.
StateList FunctionExecutor::executeEntryInstruction(uint32_t BlockIndex,
                                                    StateList States) {
  const ir::Instruction &Inst = Context.getInstruction();
  const uint32_t Index = Context.getPoint().Index;
  Entry->ExecutedInstructions.set(Index);
  if (Inst.TryIndex != ir::NoIndex &&
      EnteredTryBlocks.insert(Inst.TryIndex).second)
    enterTryBlock(States.front());
  if (PassedInstructions[Index] || Inst.is<ir::ThrowInst, ir::AbortInst>())
    return executeInstruction(std::move(States));

  const BlockPosition Next{BlockIndex, Index + 1};
  if (Inst.isUserCall() ||
      Inst.is<ir::InvokeInst, ir::AssumeInst, ir::ThrowIfInst, ir::RunOnceInst,
              ir::RunTransactionInst>())
    Blocked.add(Next, States.front());
  States = executeInstruction(std::move(States));
  if (!States.empty()) {
    PassedInstructions.set(Index);
    Blocked.remove(Next);
  }
  return States;
}

StateList FunctionExecutor::executeInstruction(StateList States) {
  if (any_of(States, std::mem_fn(&ProgramState::MayHaveAlternatives)))
    for (ProgramState &State : std::exchange(States, {}))
      splitOnOperands(Context.getInstruction(), std::move(State), States);
  StateList Evaluated;
  for (ProgramState &State : States) {
    if (State.Nodes.size() > MaxNodesPerState)
      Result.IsComplete = false;
    else if (Context.consumeSteps(State.Nodes.size()))
      evalInstruction(Context, std::move(State), Evaluated);
  }

  const DeathReason Reason =
      Context.getInstruction().is<ir::EndScopeInst, ir::DestroyInst>()
          ? DeathReason::OutOfScope
          : DeathReason::Overwritten;
  const bool MayEndLifetime =
      !Context.getInstruction()
           .is<ir::EqualInst, ir::UseInst, ir::QueryInst, ir::ConstructInst>();
  StateList AfterDestructors;
  for (ProgramState &State : Evaluated) {
    if (!pruneAlternatives(State))
      continue;
    if (State.PendingThrow)
      unwindStack(std::move(State));
    else if (!MayEndLifetime)
      AfterDestructors.push_back(std::move(State));
    else
      runPendingDestructors(Context, std::move(State), Reason,
                            AfterDestructors);
  }

  const uint32_t NextIndex = Context.getPoint().Index + 1;
  StateList Successors;
  for (ProgramState &State : AfterDestructors)
    removeDeadVariables(std::move(State), NextIndex,
                        isCollectionPoint(NextIndex), Successors);
  return Successors;
}

/// Unbinds the temporaries that are not read at or after \p InstIndex. If
/// \p IncludeScoped is true, it also unbinds such local variables, unless the
/// end of their scope has an effect.
void FunctionExecutor::removeDeadVariables(ProgramState State,
                                           uint32_t InstIndex,
                                           bool IncludeScoped,
                                           StateList &Successors) {
  const BitVector NeedsCleanup =
      IncludeScoped ? findNodesNeedingCleanup(Context, State) : BitVector();
  const size_t VariableCount = State.Variables.size();
  erase_if(State.Variables, [&](const VariableBinding &Binding) {
    return !Context.getLiveness().isLive(Binding.Variable, InstIndex) &&
           (!Body.isScoped(Binding.Variable) ||
            (IncludeScoped && !NeedsCleanup[Binding.Location]));
  });
  if (State.Variables.size() == VariableCount)
    Successors.push_back(std::move(State));
  else
    runPendingDestructors(Context, std::move(State), DeathReason::OutOfScope,
                          Successors);
}

void FunctionExecutor::insertState(StateSet &Set, ProgramState State,
                                   bool IsBackEdge) {
  Set.insert(std::move(State), IsBackEdge);
  Result.IsWidened |= Set.hasWidenedState();
}

void FunctionExecutor::reduceStates(StateList &States) {
  StateSet Joined;
  for (ProgramState &State : States)
    insertState(Joined, std::move(State));
  States = std::move(Joined).takeNewStates();
}

void FunctionExecutor::executeTerminator(ProgramState State,
                                         uint32_t BlockIndex) {
  const ir::BasicBlock &Block = Body.Blocks[BlockIndex];
  if (Block.Successors.empty())
    return executeReturn(std::move(State));
  if (!Block.Condition) {
    for (const uint32_t Successor : drop_end(Block.Successors))
      followEdge(State, BlockIndex, Successor);
    return followEdge(std::move(State), BlockIndex, Block.Successors.back());
  }
  const NodeId Condition = State.resolveValue(Block.Condition);
  if (Entry)
    recordBlockedEdge(State, Block, Condition);
  assumeZero(std::move(State), Condition,
             [&](ProgramState BranchState, bool IsZero) {
               if (!pruneAlternatives(BranchState))
                 return;
               Context.getModel().checkBranch(Context, BranchState, Block,
                                              Condition, !IsZero);
               followEdge(std::move(BranchState), BlockIndex,
                          Block.Successors[IsZero]);
             });
}

/// Keeps \p State for each successor of \p Block that it may fail to reach.
void FunctionExecutor::recordBlockedEdge(const ProgramState &State,
                                         const ir::BasicBlock &Block,
                                         NodeId Condition) {
  if (ValueRange(State, Condition) == ValueRange() &&
      !State.MayHaveAlternatives)
    return;
  const uint32_t TakenIndex = State[Condition].isZero();
  for (const auto [Index, Target] : enumerate(Block.Successors))
    if (Target != ir::NoIndex && !Result.ReachedBlocks[Target] &&
        !Worklist.contains(Target) &&
        (Index != TakenIndex || State[Condition].Kind == ValueKind::Unknown))
      Blocked.add({Target, Body.Blocks[Target].Begin}, State);
}

void FunctionExecutor::followEdge(ProgramState State, uint32_t SourceIndex,
                                  uint32_t TargetIndex) {
  if (TargetIndex == ir::NoIndex)
    return;
  // Only a new object needs to be followed through code that has been analyzed.
  if (IsContinuingBlockedPaths && Entry->ReachedBlocks[TargetIndex] &&
      none_of(State.Nodes, [&](const HeapNode &Node) {
        return Node.hasAnyTag(State.getTagPolicy().HasLifetime) &&
               Context.getModel().needsCleanup(Node);
      }))
    return;
  const ControlFlowGraph &CFG =
      Context.getProgram().getCFG(Context.getFunction());
  const bool IsBackEdge = TargetIndex <= SourceIndex;
  const bool IsJoinPoint =
      IsBackEdge || CFG.getPredecessors(TargetIndex).size() > 1;
  if (const LoopInfo &Loops = Context.getLoopInfo();
      Context.isEntryFunction() && Loops.getLoopFor(TargetIndex) &&
      !Loops.getLoopFor(SourceIndex))
    markLoopInvariant(State);

  StateList Arrivals;
  removeDeadVariables(std::move(State), Body.Blocks[TargetIndex].Begin,
                      IsJoinPoint, Arrivals);
  // This lookup schedules the block, even if its states go to JoinStates.
  StateList &Queue = Worklist[TargetIndex];
  for (ProgramState &Arrival : Arrivals)
    if (IsJoinPoint)
      insertState(JoinStates[TargetIndex], std::move(Arrival), IsBackEdge);
    else
      Queue.push_back(std::move(Arrival));
}

/// The engine does not explore the exceptions that opaque code may throw. This
/// makes the catch clauses of the current try block reachable nevertheless.
void FunctionExecutor::enterTryBlock(const ProgramState &State) {
  const ir::TryBlock &Try = Body.TryBlocks[Context.getInstruction().TryIndex];
  if (Try.CatchTypes.empty())
    return;
  ProgramState CatchState = State;
  Context.getModel().checkOpaqueThrow(CatchState);
  followEdge(std::move(CatchState), /*SourceIndex=*/0, Try.DispatchBlock);
}

void FunctionExecutor::unwindStack(ProgramState State) {
  const auto [Try, Clause] =
      Body.findExceptionHandler(Context.getInstruction().TryIndex,
                                State.PendingThrow->Endpoint.getInstruction());
  // The program terminates without running destructors.
  if (!Try && Body.IsNoexcept)
    return;
  StateList UnwoundStates;
  destroyLocals(Context, std::move(State),
                Try ? Try->FirstVariable : Body.getFirstLocal(),
                DeathReason::Unwinding, UnwoundStates);
  for (ProgramState &Unwound : UnwoundStates) {
    if (!Try) {
      exitFunction(std::move(Unwound));
      continue;
    }
    Unwound.PendingThrow = nullptr;
    followEdge(std::move(Unwound),
               Context.getProgram().getBlockIndex(Context.getPoint()),
               Clause == ir::NoIndex
                   ? Try->DispatchBlock
                   : Body.Blocks[Try->DispatchBlock].Successors[Clause]);
  }
}

void FunctionExecutor::executeReturn(ProgramState State) {
  Context.setInstructionIndex(Body.Instructions.size());
  StateList FinalStates;
  destroyLocals(Context, std::move(State), Body.getFirstLocal(),
                DeathReason::OutOfScope, FinalStates);
  for (ProgramState &FinalState : FinalStates)
    exitFunction(std::move(FinalState));
}

void FunctionExecutor::exitFunction(ProgramState State) {
  Context.getModel().checkEndFunction(Context, State);
  State.Variables.clear();
  if (!Context.isEntryFunction())
    insertState(Outcomes, std::move(State));
}

} // namespace spanner_tidy
