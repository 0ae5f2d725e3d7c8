//===--- OpaqueCallEvaluator.cpp - Calls that are not followed ------------===//

#include "checks/symbolic/OpaqueCallEvaluator.h"
#include "checks/symbolic/CallEvaluator.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

void OpaqueCallEvaluator::evalCall(ProgramState State, StateList &Successors) {
  for (const NodeId Input : Inputs)
    Operands.appendObject(State, Input);
  for (const NodeId Value : Operands.Values)
    OutputTaint |= State[Value].getTaint(State.getTagPolicy());
  OutputTaint.Tags |= checkInputs(State);

  if (mayCaptureOperands(Call))
    escapeInputs(State);
  if (const CallTrace *Throw = CallEvaluator(Context).findRelevantThrow(State))
    Successors.emplace_back(State).PendingThrow = Throw;

  invalidateModifiedOperands(State);
  const NodeId Result = createResult(State);
  returnResult(std::move(State), Result, Successors);
}

void OpaqueCallEvaluator::escapeInputs(ProgramState &State) {
  escapeNodes(State, Arguments.Explicit, /*IsRetained=*/Call.IsConstructor);
  if (Arguments.Object != NoNode)
    escapeObject(State);
}

void OpaqueCallEvaluator::escapeObject(ProgramState &State) {
  escapeNodes(State, Arguments.Object);
}

void OpaqueCallEvaluator::invalidateModifiedOperands(ProgramState &State) {
  if (Call.ModifiesObject && Arguments.Object != NoNode)
    invalidateOperand(State, Arguments.Object, /*IsPointee=*/false,
                      Call.Object.isVariable(ir::ThisVariable));
  for (const auto [Index, Argument] : enumerate(Arguments.Explicit))
    if (Call.ModifiedArguments.contains(Index))
      invalidateOperand(State, Argument, /*IsPointee=*/false, /*IsThis=*/false);
    else if (Call.ModifiedPointees.contains(Index))
      invalidateOperand(State, State.getOrCreateValue(Argument),
                        /*IsPointee=*/true, /*IsThis=*/false);
}

void OpaqueCallEvaluator::invalidateOperand(ProgramState &State,
                                            NodeId Location, bool IsPointee,
                                            bool IsThis) {
  // A call of another method of `this` is no evidence that its members vary. A
  // constructor computes its object from its arguments.
  Taint NewTaint;
  if (!IsThis)
    NewTaint = Call.IsConstructor ? OutputTaint : Taint{.IsLoopVariant = true};
  invalidateLocation(State, Location, NewTaint);
  // The program does not read back what it writes to a log or to another sink
  // that belongs to other code.
  const bool IsSink =
      Call.IsRetrySafe ||
      (Call.IsNoEscape && !IsPointee &&
       State[Location].hasAnyAttribute(ValueAttributes::External));
  if (!IsSink)
    checkOutput(State, State.getOrCreateValue(Location));
  OutputTaint |= NewTaint;
}

NodeId OpaqueCallEvaluator::createResult(ProgramState &State) {
  const bool IsPure = (Call.IsStable || Call.IsConstMethod) &&
                      !Call.IsVolatile && !Call.mayModifyOperands();
  const NodeId Result =
      IsPure ? State.applyFunction(Operands.Hash, Operands.Values)
             : State.addNode(ValueAttributes::External);
  // A function without inputs, such as rand() or NextName(), may return another
  // value each time.
  if (!IsPure && Inputs.empty() &&
      (Call.ReturnsDescriptor || (!Call.IsUserCode && !Call.IsVolatile)))
    OutputTaint.IsLoopVariant = true;
  State[Result].addTaint(OutputTaint);
  if (Call.ReturnsDescriptor)
    checkOutput(State, Result);
  return Result;
}

void OpaqueCallEvaluator::returnResult(ProgramState State, NodeId Result,
                                       StateList &Successors) {
  State.setValue(Arguments.Result, Result);
  Successors.push_back(std::move(State));
}

} // namespace spanner_tidy
