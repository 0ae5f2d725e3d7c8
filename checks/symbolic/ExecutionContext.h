//===--- ExecutionContext.h - The instruction being executed ----*- C++ -*-===//
//
// Transfer functions and models receive an ExecutionContext. It tells them
// which instruction is being executed, and gives them access to the rest of the
// analysis.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_EXECUTIONCONTEXT_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_EXECUTIONCONTEXT_H

#include "checks/analysis/Liveness.h"
#include "checks/analysis/Program.h"
#include "checks/symbolic/SummaryCache.h"
#include "checks/symbolic/SymbolicExecutor.h"
#include "llvm/ADT/SmallVector.h"
#include <memory>

namespace spanner_tidy {

/// The locations that a call receives.
struct CallArguments {
  /// Result and Object may be NoNode.
  NodeId Result = NoNode;
  NodeId Object = NoNode;
  llvm::SmallVector<NodeId, 4> Explicit;

  /// Returns the explicit arguments, followed by the object if there is one.
  llvm::SmallVector<NodeId, 8> getInputs() const {
    llvm::SmallVector<NodeId, 8> Inputs(Explicit.begin(), Explicit.end());
    if (Object != NoNode)
      Inputs.push_back(Object);
    return Inputs;
  }
};

/// The reason why a callee runs.
enum class CallKind : uint8_t {
  Ordinary,
  /// It is a destructor, or the callable of a scope guard.
  Destructor,
  /// A model runs it on behalf of a library function.
  Callback,
  /// It is the function of a new thread.
  Thread,
};

/// The reason why the last reference to an object is gone.
enum class DeathReason : uint8_t { OutOfScope, Overwritten, Unwinding };

/// One execution of a function, and the position within it.
class ExecutionContext {
public:
  ExecutionContext(SymbolicExecutor &Executor, const LinkedFunction &Function,
                   Summary &Result, bool IsEntryFunction)
      : Executor(Executor), Result(Result),
        Live(Executor.getFunctionInfo().getLiveness(Function)),
        IsEntryFunction(IsEntryFunction), Point{&Function} {
    setInstructionIndex(0);
  }

  SymbolicExecutor &getExecutor() const { return Executor; }
  const Program &getProgram() const { return Executor.getProgram(); }
  Model &getModel() const { return Executor.getModel(); }

  const LinkedFunction &getFunction() const { return *Point.Function; }
  const ir::Function &getBody() const { return getFunction().Body; }
  const Liveness &getLiveness() const { return Live; }
  const LoopInfo &getLoopInfo() const {
    return getProgram().getLoopInfo(getFunction());
  }
  /// Returns true if the function is executed on unknown arguments, and false
  /// if it is executed to compute a summary for a caller.
  bool isEntryFunction() const { return IsEntryFunction; }

  ProgramPoint getPoint() const { return Point; }
  const ir::Instruction &getInstruction() const { return *Inst; }
  void setInstructionIndex(uint32_t Index) {
    Point.Index = Index;
    Inst = &Point.getInstruction();
  }
  /// Returns the innermost loop that repeats the instruction, or null.
  const Loop *getEnclosingLoop() const {
    return getProgram().getLoopFor(Point);
  }
  /// Returns true if \p Variable exists before \p EnclosingLoop starts.
  bool isDefinedBeforeLoop(ir::VariableId Variable,
                           const Loop &EnclosingLoop) const {
    return Live.isUsedBefore(Variable,
                             getBody().Blocks[EnclosingLoop.Header].Begin);
  }

  /// Returns the trace that starts at the instruction and continues with
  /// \p CalleeTrace.
  const CallTrace *getTrace(const CallTrace *CalleeTrace = nullptr) const {
    return getProgram().getCallTrace(
        Point, ShortensTraces ? skipRepeatedCalls(CalleeTrace) : CalleeTrace);
  }
  /// While \p Shortens is true, getTrace omits the calls up to a repetition of
  /// the current one. A recursion or a chain of decorators then has finitely
  /// many traces.
  void setShortensTraces(bool Shortens) { ShortensTraces = Shortens; }
  /// Translates a trace of a callee to the current function. A null
  /// \p CalleeTrace means that the callee did not set it, and gives \p
  /// OwnTrace.
  const CallTrace *rebaseTrace(const CallTrace *CalleeTrace,
                               const CallTrace *OwnTrace) const {
    return CalleeTrace ? getTrace(CalleeTrace) : OwnTrace;
  }

  /// Returns the definition of \p Id that the function refers to, or null.
  const LinkedFunction *resolveFunction(ir::FunctionId Id) const {
    return getProgram().resolveFunction(Id, getFunction());
  }

  /// \returns false if the step budget is exhausted.
  [[nodiscard]] bool consumeSteps(size_t StepCount) const {
    return Executor.getBudget().consumeSteps(StepCount, !IsEntryFunction);
  }

  /// Records that a limit has made some path lose track of an object.
  void markWidened() const { Result.IsWidened = true; }

  /// Returns the model's part of the summary that is being computed.
  template <typename SummaryT> SummaryT &getModelSummary() const {
    if (!Result.ModelData)
      Result.ModelData = std::make_unique<SummaryT>();
    return static_cast<SummaryT &>(*Result.ModelData);
  }

private:
  const CallTrace *skipRepeatedCalls(const CallTrace *CalleeTrace) const {
    constexpr unsigned MaxSkippedCalls = 8;
    const ir::FunctionId Callee = Inst->getReferencedFunction();
    const CallTrace *Call = CalleeTrace;
    for (unsigned Count = 0;
         Call && Call->CalleeTrace && Count != MaxSkippedCalls;
         Call = Call->CalleeTrace, ++Count)
      if (Call->CallSite == Point ||
          (Callee &&
           Call->CallSite.getInstruction().getReferencedFunction() == Callee))
        return Call->CalleeTrace;
    return CalleeTrace;
  }

  SymbolicExecutor &Executor;
  Summary &Result;
  const Liveness &Live;
  const bool IsEntryFunction;
  bool ShortensTraces = false;
  ProgramPoint Point;
  const ir::Instruction *Inst = nullptr;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_EXECUTIONCONTEXT_H
