//===--- SymbolicExecutor.h - Symbolic execution of a program ---*- C++ -*-===//
//
// The engine executes each relevant function on unknown arguments, path by
// path. It executes a callee on the part of the state that the callee can
// reach, and keeps the result as a summary for later calls with an equal input.
// It knows no library and reports nothing: a Model does both.
//
//   ProgramState, HeapNode   the state of one path
//   Memory, Constraints      reads, writes and case splits on a state
//   StateSet, StateJoin      the states at one point, joined if they are many
//   Alternatives             one state for many combinations of resources
//   FunctionExecutor         the worklist, branches and unwinding of a function
//   BlockedPaths             code that no path appears to reach
//   TransferFunctions        the effect of each instruction
//   CallEvaluator            calls, through Footprint and SummaryCache
//   OpaqueCallEvaluator      calls whose callee is not followed
//   Destructors              the end of an object's lifetime
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_SYMBOLICEXECUTOR_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_SYMBOLICEXECUTOR_H

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/SideEffects.h"
#include "checks/symbolic/FunctionInfoCache.h"
#include "checks/symbolic/StepBudget.h"
#include "checks/symbolic/SummaryCache.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace spanner_tidy {

class Model;

/// The result of executing a function on unknown arguments.
struct EntryResult {
  /// The blocks and the instructions that some feasible path reaches.
  llvm::BitVector ReachedBlocks;
  llvm::BitVector ReachedInstructions;
  /// Those instructions, and the ones that only blocked paths lead to.
  llvm::BitVector ExecutedInstructions;
  /// These are as in Summary.
  bool IsComplete = true;
  bool IsWidened = false;
};

class SymbolicExecutor {
public:
  /// The number of different inputs with which a function may be on the stack.
  static constexpr unsigned MaxRecursionDepth = 6;
  /// The number of iterations in which a recursion must reach its fixed point.
  static constexpr unsigned MaxIterations = 16;

  /// A virtual call on one of \p MockedClasses, which are sorted, is opaque
  /// unless the dynamic type is known.
  SymbolicExecutor(const Program &Prog, const CallGraph &Calls,
                   SideEffectAnalysis &SideEffects,
                   DependencyRecorder &Dependencies, Model &LibraryModel,
                   llvm::ArrayRef<ir::ClassId> MockedClasses = {});
  SymbolicExecutor(const SymbolicExecutor &) = delete;
  SymbolicExecutor &operator=(const SymbolicExecutor &) = delete;

  /// Executes \p Function, which must have blocks, on unknown arguments.
  /// \p IsConcurrent says that several threads run it at once, on the same
  /// object and globals.
  EntryResult analyzeEntryFunction(const LinkedFunction &Function,
                                   bool IsConcurrent);

  /// Returns the summary of \p Callee for \p Input, computing it if necessary.
  /// If \p Call is recursive or has had many inputs, this first applies
  /// \p Generalize to \p Input. Returns null past a limit; the caller then
  /// treats \p Callee as opaque.
  const Summary *
  getOrComputeSummary(ProgramPoint Call, const LinkedFunction &Callee,
                      CallImportance Importance, ProgramState Input,
                      llvm::function_ref<void(ProgramState &)> Generalize);

  bool isOnCallStack(const LinkedFunction &Function) const {
    return ActiveCallCounts.lookup(&Function) != 0;
  }
  bool isMocked(ir::ClassId Class) const {
    return std::ranges::binary_search(MockedClasses, Class);
  }
  /// Returns the call in the entry function that leads to the current callee.
  ProgramPoint getOutermostCall() const { return Budget.getOutermostCall(); }

  const Program &getProgram() const { return Prog; }
  const CallGraph &getCallGraph() const { return Calls; }
  SideEffectAnalysis &getSideEffects() { return SideEffects; }
  DependencyRecorder &getDependencies() { return Dependencies; }
  Model &getModel() { return LibraryModel; }
  FunctionInfoCache &getFunctionInfo() { return FunctionInfo; }
  StepBudget &getBudget() { return Budget; }

private:
  static constexpr size_t NoStackIndex = SIZE_MAX;

  Summary executeFunction(const LinkedFunction &Function, ProgramState Input,
                          EntryResult *Entry);
  SummaryEntry *
  findOrAddEntry(ProgramPoint Call, const LinkedFunction &Callee,
                 ProgramState Input,
                 llvm::function_ref<void(ProgramState &)> Generalize);
  void computeSummary(const LinkedFunction &Callee, SummaryEntry &Entry);
  void finishRecursion(size_t StackIndex, bool HasConverged);

  const Program &Prog;
  const CallGraph &Calls;
  SideEffectAnalysis &SideEffects;
  DependencyRecorder &Dependencies;
  Model &LibraryModel;
  const llvm::ArrayRef<ir::ClassId> MockedClasses;

  // These describe the analysis of the current entry function.
  unsigned CallDepth = 0;
  bool HasExceededCallDepth = false;
  llvm::DenseMap<const LinkedFunction *, unsigned> ActiveCallCounts;
  StepBudget Budget;
  /// The provisional summaries, as in Tarjan's algorithm for strongly connected
  /// components, each with whether its outcomes changed in this iteration.
  std::vector<std::pair<SummaryEntry *, bool>> ProvisionalStack;
  /// The lowest index in that stack on which the current callee depends.
  size_t LowLink = NoStackIndex;

  // These outlast it.
  FunctionInfoCache FunctionInfo;
  SummaryCache Summaries;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_SYMBOLICEXECUTOR_H
