//===--- FunctionExecutor.h - The execution of one function -----*- C++ -*-===//
//
// A FunctionExecutor moves states through the control-flow graph of a function.
// It always executes the block with the lowest index first. Only loops have
// backward edges, so all paths reach a join point before any continues past it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_FUNCTIONEXECUTOR_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_FUNCTIONEXECUTOR_H

#include "checks/symbolic/BlockedPaths.h"
#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"
#include "checks/symbolic/StateSet.h"
#include "checks/symbolic/SummaryCache.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace spanner_tidy {

class FunctionExecutor {
public:
  /// A state with more nodes is discarded, and the execution is incomplete.
  static constexpr size_t MaxNodesPerState = 50000;

  /// \p Entry is null unless \p Function is the entry function.
  FunctionExecutor(SymbolicExecutor &Executor, const LinkedFunction &Function,
                   Summary &Result, EntryResult *Entry)
      : Context(Executor, Function, Result, Entry != nullptr),
        Body(Function.Body), Result(Result), Entry(Entry) {}

  /// Executes the function on \p Input, and fills in the summary. An entry
  /// function has no caller, and so gets no outcomes.
  void executeBody(ProgramState Input);

private:
  void executeWorklist();
  void continueBlockedPaths();
  StateList takeArrivals(uint32_t BlockIndex);
  void executeBlock(BlockPosition Start, StateList States);
  StateList executeEntryInstruction(uint32_t BlockIndex, StateList States);
  StateList executeInstruction(StateList States);
  void removeDeadVariables(ProgramState State, uint32_t InstIndex,
                           bool IncludeScoped, StateList &Successors);
  void insertState(StateSet &Set, ProgramState State, bool IsBackEdge = false);
  void reduceStates(StateList &States);

  void executeTerminator(ProgramState State, uint32_t BlockIndex);
  void recordBlockedEdge(const ProgramState &State, const ir::BasicBlock &Block,
                         NodeId Condition);
  void followEdge(ProgramState State, uint32_t SourceIndex,
                  uint32_t TargetIndex);
  void enterTryBlock(const ProgramState &State);
  void unwindStack(ProgramState State);
  void executeReturn(ProgramState State);
  void exitFunction(ProgramState State);

  ExecutionContext Context;
  const ir::Function &Body;
  Summary &Result;
  EntryResult *const Entry;
  /// The blocks to execute, with the states that arrive by their only edge.
  std::map<uint32_t, StateList> Worklist;
  /// The states that have arrived at each block with several incoming edges.
  std::map<uint32_t, StateSet> JoinStates;
  StateSet Outcomes;

  // These are used only in an entry function.
  llvm::DenseSet<uint32_t> EnteredTryBlocks;
  BlockedPaths Blocked;
  /// The instructions after which some path has continued.
  llvm::BitVector PassedInstructions;
  /// The feasible paths are finished, and blocked ones are being continued.
  bool IsContinuingBlockedPaths = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_FUNCTIONEXECUTOR_H
