//===--- OpaqueCallEvaluator.h - Calls that are not followed ----*- C++ -*-===//
//
// An opaque call may store or release its operands, may modify those that it
// receives by non-const reference or pointer, and returns an unknown value.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_OPAQUECALLEVALUATOR_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_OPAQUECALLEVALUATOR_H

#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// Evaluates the current CallInst on one state. A model refines the evaluation
/// by overriding the protected methods, which are called in the order below.
class OpaqueCallEvaluator {
public:
  OpaqueCallEvaluator(ExecutionContext &Context, const CallArguments &Arguments)
      : Context(Context), Call(Context.getInstruction().get<ir::CallInst>()),
        Arguments(Arguments), Inputs(Arguments.getInputs()),
        Operands{.Hash = Call.Callee.getValue()} {}
  virtual ~OpaqueCallEvaluator() = default;

  void evalCall(ProgramState State, StateList &Successors);

protected:
  /// Called once Operands is filled in.
  /// \returns the tags that the outputs get besides the propagated ones.
  virtual ModelTags checkInputs(ProgramState & /*State*/) {
    return ModelTags::None;
  }
  /// Called if the call may capture its operands. It calls escapeObject.
  virtual void escapeInputs(ProgramState &State);
  virtual void escapeObject(ProgramState &State);
  /// Called for each output \p Value that may contain the text of Operands.
  virtual void checkOutput(ProgramState & /*State*/, NodeId /*Value*/) {}
  /// Stores \p Result, and appends the states in which the call returns.
  virtual void returnResult(ProgramState State, NodeId Result,
                            StateList &Successors);

  ExecutionContext &Context;
  const ir::CallInst &Call;
  const CallArguments &Arguments;
  /// The locations of the arguments and the object.
  const llvm::SmallVector<NodeId, 8> Inputs;
  /// The values in Inputs before the call.
  FlattenedOperands Operands;

private:
  void invalidateModifiedOperands(ProgramState &State);
  void invalidateOperand(ProgramState &State, NodeId Location, bool IsPointee,
                         bool IsThis);
  NodeId createResult(ProgramState &State);

  /// What the outputs receive from the inputs.
  Taint OutputTaint;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_OPAQUECALLEVALUATOR_H
