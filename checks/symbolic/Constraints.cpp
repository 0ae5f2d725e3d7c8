//===--- Constraints.cpp - Case splits on symbolic values -----------------===//

#include "checks/symbolic/Constraints.h"
#include "checks/symbolic/ValueRange.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

static uint64_t getNotEqualHash() {
  static const uint64_t Hash = ir::hashName("!=");
  return Hash;
}

/// Returns true if \p Value, which is not a constant, is known to differ from
/// \p Constant by an earlier equality test.
static bool hasDisequality(const HeapNode &Value, ConstantValue Constant) {
  return Constant == ConstantValue::getInteger(0)
             ? Value.Kind != ValueKind::Unknown
             : Value.hasEdge(getDisequalityLabel(Constant.Data));
}

void assumeEqual(ProgramState State, NodeId Value, ConstantValue Constant,
                 BranchContinuation Continue) {
  if (State[Value].isConstant()) {
    const bool IsEqual = State[Value].getConstant() == Constant;
    return Continue(std::move(State), IsEqual);
  }
  const bool IsOutOfBounds = Constant.Kind == ValueKind::Integer &&
                             (Constant.Data < State.getLowerBound(Value) ||
                              Constant.Data > State.getUpperBound(Value));
  if (IsOutOfBounds || hasDisequality(State[Value], Constant))
    return Continue(std::move(State), false);

  ProgramState UnequalState = State.copyWithCapacity();
  if (Constant == ConstantValue::getInteger(0))
    UnequalState[Value].Kind = ValueKind::NonZero;
  else
    UnequalState.setEdge(Value, getDisequalityLabel(Constant.Data),
                         UnequalState.addNode(ValueAttributes::Proven));
  State[Value].setConstant(Constant);
  Continue(std::move(State), true);
  Continue(std::move(UnequalState), false);
}

void assumeZero(ProgramState State, NodeId Value, BranchContinuation Continue) {
  assumeEqual(std::move(State), Value, ConstantValue::getInteger(0), Continue);
}

void assumeLessThan(ProgramState State, NodeId Value, int64_t Limit,
                    Signedness ValueSign, BranchContinuation Continue) {
  const int64_t LowerBound = State.getLowerBound(Value);
  const int64_t UpperBound = State.getUpperBound(Value);
  if (UpperBound < Limit || LowerBound >= Limit)
    return Continue(std::move(State), UpperBound < Limit);

  // For a value that cannot be negative, `Value < 1` is `Value == 0`. Strings
  // and callables have no bounds, and count as positive.
  const bool IsNumber = State[Value].Kind == ValueKind::Unknown ||
                        State[Value].Kind == ValueKind::NonZero;
  if (Limit == 1 &&
      (ValueSign == Signedness::Unsigned || LowerBound >= 0 || !IsNumber))
    return assumeZero(std::move(State), Value,
                      [&](ProgramState BranchState, bool IsZero) {
                        if (!IsZero)
                          BranchState.setEdge(Value, EdgeLabel::LowerBound,
                                              BranchState.addInteger(1));
                        Continue(std::move(BranchState), IsZero);
                      });

  const auto AssumeRange = [&](ProgramState BranchState, int64_t Min,
                               int64_t Max, bool IsLess) {
    if (Min == Max) {
      const ConstantValue Constant = ConstantValue::getInteger(Min);
      if (hasDisequality(BranchState[Value], Constant))
        return;
      BranchState[Value].setConstant(Constant);
    } else if (IsLess) {
      BranchState.setEdge(Value, EdgeLabel::UpperBound,
                          BranchState.addInteger(Max));
    } else {
      BranchState.setEdge(Value, EdgeLabel::LowerBound,
                          BranchState.addInteger(Min));
      // `Value > 0` and `Value != 0` then give equal states for a positive
      // value.
      if (Min == 1)
        BranchState[Value].assumeNonZeroIfUnknown();
    }
    Continue(std::move(BranchState), IsLess);
  };
  AssumeRange(State.copyWithCapacity(), LowerBound, Limit - 1, true);
  AssumeRange(std::move(State), Limit, UpperBound, false);
}

NodeId getDifference(ProgramState &State, NodeId LHS, NodeId RHS) {
  if (LHS == RHS)
    return State.addInteger(0);
  const NodeId Swapped = State.applyFunction(getNotEqualHash(), {RHS, LHS});
  return State[Swapped].Kind != ValueKind::Unknown
             ? Swapped
             : State.applyFunction(getNotEqualHash(), {LHS, RHS});
}

} // namespace spanner_tidy
