//===--- CallEvaluator.h - Direct and indirect calls ------------*- C++ -*-===//
//
// A call is followed if its callee is relevant or trivial, or if the model
// needs its effects. To follow a call is to apply a summary of the callee. Any
// other call is opaque. Each possible target of a virtual call is one path.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_CALLEVALUATOR_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_CALLEVALUATOR_H

#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// Returns the locations that \p Paths name.
llvm::SmallVector<NodeId, 4> resolvePaths(ProgramState &State,
                                          llvm::ArrayRef<ir::AccessPath> Paths);

/// Returns true unless \p Call is known neither to store nor to release its
/// operands.
inline bool mayCaptureOperands(const ir::CallInst &Call) {
  return !Call.IsNoEscape && !Call.IsRetrySafe;
}

/// Evaluates calls at the current instruction of a context. Each method appends
/// the states after the call to \p Successors, including those that throw.
class CallEvaluator {
public:
  explicit CallEvaluator(ExecutionContext &Context)
      : Context(Context), Executor(Context.getExecutor()) {}

  void evalCall(const ir::CallInst &Call, ProgramState State,
                StateList &Successors);

  /// Calls the callable at the location \p Callable.
  void invokeCallable(ProgramState State, NodeId Callable,
                      CallArguments Arguments, CallKind Kind,
                      StateList &Successors);

  /// Applies the summary of \p Callee to \p State.
  /// \p IsUnresolved is as in CallTargets.
  /// \returns false if there is no summary, in which case nothing is appended.
  [[nodiscard]] bool applySummary(const ProgramState &State,
                                  const LinkedFunction &Callee,
                                  const CallArguments &Arguments, CallKind Kind,
                                  StateList &Successors,
                                  bool IsUnresolved = false);

  /// Returns a trace from the current call to a throw, or null if it cannot
  /// throw or if the model does not need that path in \p State.
  const CallTrace *findRelevantThrow(const ProgramState &State) const;

private:
  struct CallTargets {
    /// The function that the call names, after devirtualization.
    ir::FunctionId Id;
    llvm::SmallVector<const LinkedFunction *, 2> Definitions;
    /// The call is virtual, and the dynamic type of its object is unknown.
    bool IsUnresolved = false;
    /// Definitions lacks a possible target, because that is already running.
    bool OmitsRunningTarget = false;
  };

  CallTargets resolveTargets(const ir::CallInst &Call,
                             const ProgramState &State, NodeId Object) const;
  void invalidateWrittenMembers(ir::FunctionId CalleeId, ProgramState &State,
                                const CallArguments &Arguments) const;
  bool mayEndPath(const ir::CallInst &Call, const ProgramState &State,
                  const CallArguments &Arguments) const;

  ExecutionContext &Context;
  SymbolicExecutor &Executor;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_CALLEVALUATOR_H
