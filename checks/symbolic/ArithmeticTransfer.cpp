//===--- ArithmeticTransfer.cpp - Comparisons and arithmetic --------------===//
//
// A comparison splits the state, so its result is always a constant. Arithmetic
// on symbolic values is an uninterpreted function.
//
// Code often relies on a fact that it does not establish, for example that a
// counter stops exactly at its limit. Such a value has an expected constant. A
// path on which it differs from that constant is still explored, and the model
// is told that the path is improbable.
//
//===----------------------------------------------------------------------===//

#include "checks/symbolic/Constraints.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "checks/symbolic/TransferFunctions.h"
#include "llvm/Support/CheckedArithmetic.h"
#include <optional>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::BinaryOperator;
using enum ValueAttributes;

static EdgeLabel getExpectedLabel() {
  static const EdgeLabel Label =
      EdgeLabel::getNamedWeak(ir::hashName("expected constant"));
  return Label;
}

static void expectConstant(ProgramState &State, NodeId Value,
                           int64_t Constant) {
  if (!State[Value].isConstant())
    State.setEdge(Value, getExpectedLabel(), State.addInteger(Constant));
}

static void expectEquality(ProgramState &State, NodeId Value, NodeId Other) {
  if (State[Other].isInteger())
    return expectConstant(State, Value, State[Other].Data);
  expectConstant(State, getDifference(State, Value, Other), 0);
  expectConstant(State, getDifference(State, Other, Value), 0);
}

static bool isExpectedToEqual(const ProgramState &State, NodeId Value,
                              ConstantValue Constant) {
  const NodeId Expected = State[Value].findEdgeTarget(getExpectedLabel());
  return Expected != NoNode && State[Expected].getConstant() == Constant;
}

void evalAssume(const ir::AssumeInst &Inst, ProgramState State,
                StateList &Successors) {
  HeapNode &Value = State[State.resolveValue(Inst.Container)];
  // Only a test proves that a container is empty, because the rules do not know
  // every way to fill one.
  if (Value.isZero() && Value.hasAnyAttribute(External))
    return;
  Value.assumeNonZeroIfUnknown();
  Successors.push_back(std::move(State));
}

void evalEqual(ExecutionContext &Context, const ir::EqualInst &Inst,
               ProgramState State, StateList &Successors) {
  NodeId LHS = State.resolveValue(Inst.LHS);
  NodeId RHS = Inst.RHS ? State.resolveValue(Inst.RHS) : State.addInteger(0);
  if (State[LHS].isConstant() && !State[RHS].isConstant())
    std::swap(LHS, RHS);
  // Without a constant operand, the difference is compared with 0.
  const bool HasConstant = State[RHS].isConstant();
  const ConstantValue Constant =
      HasConstant ? State[RHS].getConstant() : ConstantValue::getInteger(0);
  const NodeId Value = HasConstant ? LHS : getDifference(State, LHS, RHS);

  const ModelTags Tags =
      State[Value].getTags(State.getTagPolicy().KeptByEqualityTest);
  const bool IsExpected = isExpectedToEqual(State, Value, Constant);
  assumeEqual(std::move(State), Value, Constant,
              [&](ProgramState BranchState, bool IsEqual) {
                if (IsEqual)
                  Context.getModel().checkEquality(Context, BranchState);
                else if (IsExpected)
                  Context.getModel().checkImprobablePath(BranchState);
                const NodeId Result =
                    BranchState.addInteger(IsEqual != Inst.IsNegated);
                BranchState[Result].addTags(Tags);
                writeValue(BranchState, Inst.Dest, Result);
                Successors.push_back(std::move(BranchState));
              });
}

/// Returns true if the branch that ends the current block can exit a loop.
static bool isInExitingBlock(const ExecutionContext &Context) {
  const Loop *EnclosingLoop = Context.getEnclosingLoop();
  if (!EnclosingLoop)
    return false;
  const uint32_t BlockIndex =
      Context.getProgram().getBlockIndex(Context.getPoint());
  return Context.getLoopInfo().isExitingBlock(
      *EnclosingLoop, Context.getBody().Blocks[BlockIndex]);
}

/// Assigns `LHS < RHS` to the destination of \p Inst, or the negation of that
/// if \p IsNegated is true.
static void evalLessThan(ExecutionContext &Context, const ir::ComputeInst &Inst,
                         ProgramState State, NodeId LHS, NodeId RHS,
                         bool IsNegated, StateList &Successors) {
  const bool IsCounter =
      !State[LHS].isConstant() && State.getLowerBound(LHS) >= 0;
  const bool IsLoopCounter =
      IsCounter && State[LHS].hasAnyAttribute(LoopVariant);
  const auto WriteResult = [&](ProgramState BranchState, bool IsLess) {
    // A counter that ends its loop is expected to equal its limit.
    if (!IsLess && IsLoopCounter &&
        BranchState.getLowerBound(LHS) <= BranchState.getUpperBound(RHS) &&
        isInExitingBlock(Context))
      expectEquality(BranchState, LHS, RHS);
    // A count or a limit that is not positive is expected to be 0.
    if (const NodeId Count = IsLess ? LHS : RHS;
        Inst.IsLikelyUnsigned && BranchState.getUpperBound(Count) == 0)
      expectConstant(BranchState, Count, 0);
    writeValue(BranchState, Inst.Dest,
               BranchState.addInteger(IsLess != IsNegated));
    Successors.push_back(std::move(BranchState));
  };

  const Signedness Sign =
      Inst.IsUnsigned ? Signedness::Unsigned : Signedness::Signed;
  if (const int64_t Limit = State[RHS].Data; State[RHS].isInteger())
    return assumeLessThan(std::move(State), LHS, Limit, Sign, WriteResult);
  // `Limit < RHS` is the negation of `RHS < Limit + 1`.
  if (const int64_t Limit = State[LHS].Data;
      State[LHS].isInteger() && Limit != INT64_MAX)
    return assumeLessThan(std::move(State), RHS, Limit + 1, Sign,
                          [&](ProgramState BranchState, bool IsAtMostLimit) {
                            WriteResult(std::move(BranchState), !IsAtMostLimit);
                          });

  const NodeId Comparison = State.applyFunction(ir::hashName("<"), {LHS, RHS});
  assumeZero(std::move(State), Comparison,
             [&](ProgramState BranchState, bool IsFalse) {
               // A value that exceeds a counter is positive.
               if (IsCounter && !IsFalse) {
                 if (BranchState.getUpperBound(RHS) < 1)
                   return;
                 if (BranchState.getLowerBound(RHS) < 1)
                   BranchState.setEdge(RHS, EdgeLabel::LowerBound,
                                       BranchState.addInteger(1));
               }
               WriteResult(std::move(BranchState), !IsFalse);
             });
}

/// Returns the result of \p Operator, unless it overflows or is not modeled.
static std::optional<int64_t> foldConstants(BinaryOperator Operator,
                                            int64_t LHS, int64_t RHS) {
  switch (Operator) {
  case BinaryOperator::Add:
    return checkedAdd(LHS, RHS);
  case BinaryOperator::Subtract:
    return checkedSub(LHS, RHS);
  case BinaryOperator::Multiply:
    return checkedMul(LHS, RHS);
  case BinaryOperator::Divide:
    return RHS > 0 ? std::optional(LHS / RHS) : std::nullopt;
  case BinaryOperator::Remainder:
    return RHS > 0 ? std::optional(LHS % RHS) : std::nullopt;
  case BinaryOperator::And:
    return LHS & RHS;
  case BinaryOperator::Or:
    return LHS | RHS;
  case BinaryOperator::Xor:
    return LHS ^ RHS;
  default:
    return std::nullopt;
  }
}

/// Returns the result of \p Inst, which updates the variable whose value is
/// \p LHS. It is a new symbol, so that a loop builds no chain of terms.
static NodeId createUpdatedValue(const ir::ComputeInst &Inst,
                                 ProgramState &State, NodeId LHS, NodeId RHS) {
  const NodeId Result = State.addNode(External);
  const bool IsIncrement = Inst.Operator == BinaryOperator::Add &&
                           State[RHS].isInteger() && State[RHS].Data > 0;
  if (IsIncrement && State.getLowerBound(LHS) >= 0) {
    if (State[LHS].Kind == ValueKind::NonZero)
      State[Result].Kind = ValueKind::NonZero;
    State.setEdge(Result, EdgeLabel::LowerBound, State.addInteger(1));
  }
  return Result;
}

static void evalArithmetic(const ir::ComputeInst &Inst, ProgramState &State,
                           NodeId LHS, NodeId RHS) {
  const bool IsUpdate = Inst.Dest == Inst.LHS;
  const bool IsLoopVariant = IsUpdate ||
                             State[LHS].hasAnyAttribute(LoopVariant) ||
                             State[RHS].hasAnyAttribute(LoopVariant);
  const std::optional<int64_t> Constant =
      State[LHS].isInteger() && State[RHS].isInteger()
          ? foldConstants(Inst.Operator, State[LHS].Data, State[RHS].Data)
          : std::nullopt;
  NodeId Result = NoNode;
  if (Constant)
    Result = State.addInteger(*Constant);
  else if (IsUpdate)
    Result = createUpdatedValue(Inst, State, LHS, RHS);
  else
    Result = State.applyFunction(ir::hashName(ir::getSpelling(Inst.Operator)),
                                 {LHS, RHS});
  State[Result].addTaint({.IsLoopVariant = IsLoopVariant});
  writeValue(State, Inst.Dest, Result);
}

void evalConvert(const ir::ConvertInst &Inst, ProgramState &State) {
  NodeId Value = State.resolveValue(Inst.Source);
  if (State.getLowerBound(Value) < Inst.Min ||
      State.getUpperBound(Value) > Inst.Max)
    Value = State.applyFunction(ir::combineHashes(Inst.Min, Inst.Max), {Value});
  writeValue(State, Inst.Dest, Value);
}

void evalCompute(ExecutionContext &Context, const ir::ComputeInst &Inst,
                 ProgramState State, StateList &Successors) {
  const NodeId LHS = State.resolveValue(Inst.LHS);
  const NodeId RHS = State.resolveValue(Inst.RHS);
  // Every ordering becomes `<` or its negation, so that two spellings of one
  // condition agree.
  switch (Inst.Operator) {
  case BinaryOperator::Less:
  case BinaryOperator::GreaterEqual:
    return evalLessThan(Context, Inst, std::move(State), LHS, RHS,
                        Inst.Operator == BinaryOperator::GreaterEqual,
                        Successors);
  case BinaryOperator::Greater:
  case BinaryOperator::LessEqual:
    return evalLessThan(Context, Inst, std::move(State), /*LHS=*/RHS,
                        /*RHS=*/LHS, Inst.Operator == BinaryOperator::LessEqual,
                        Successors);
  default:
    evalArithmetic(Inst, State, LHS, RHS);
    Successors.push_back(std::move(State));
  }
}

} // namespace spanner_tidy
