//===--- ConstraintsTest.cpp - Tests of case splits -----------------------===//

#include "checks/symbolic/Constraints.h"
#include "tests/unit/checks/symbolic/StateFixture.h"
#include <optional>
#include <utility>

namespace spanner_tidy {

namespace {

/// The state for each outcome of a condition, if that outcome is feasible.
struct Branches {
  std::optional<ProgramState> IfTrue;
  std::optional<ProgramState> IfFalse;

  void operator()(ProgramState State, bool IsTrue) {
    (IsTrue ? IfTrue : IfFalse) = std::move(State);
  }
};

/// Tests conditions on one value, which is unknown in InitialState.
class ConstraintsTest : public StateFixture {
protected:
  Branches splitOnEqual(const ProgramState &State, int64_t Integer) const {
    Branches Result;
    assumeEqual(State, Value, ConstantValue::getInteger(Integer), Result);
    return Result;
  }

  Branches splitOnLess(const ProgramState &State, int64_t Limit,
                       Signedness Sign = Signedness::Signed) const {
    Branches Result;
    assumeLessThan(State, Value, Limit, Sign, Result);
    return Result;
  }

  ProgramState InitialState = createState();
  const NodeId Value = InitialState.resolveValue(getLocal(0));
};

TEST_F(ConstraintsTest, RepeatedEqualityTestHasSameOutcome) {
  for (const int64_t Integer : {0, 7}) {
    const auto [Equal, Unequal] = splitOnEqual(InitialState, Integer);
    ASSERT_TRUE(Equal && Unequal);
    EXPECT_FALSE(splitOnEqual(*Equal, Integer).IfFalse);
    EXPECT_FALSE(splitOnEqual(*Unequal, Integer).IfTrue);
    EXPECT_TRUE(splitOnEqual(*Unequal, Integer + 1).IfTrue);
  }
}

TEST_F(ConstraintsTest, BoundsDecideLaterTests) {
  const auto [Below, AtLeast] = splitOnLess(InitialState, 5);
  ASSERT_TRUE(Below && AtLeast);
  EXPECT_FALSE(splitOnLess(*Below, 9).IfFalse);
  EXPECT_FALSE(splitOnLess(*AtLeast, 3).IfTrue);
  EXPECT_FALSE(splitOnEqual(*Below, 5).IfTrue);
}

TEST_F(ConstraintsTest, RangeOfOneIntegerIsConstant) {
  const ProgramState AtLeastFive = splitOnLess(InitialState, 5).IfFalse.value();
  const ProgramState Five = splitOnLess(AtLeastFive, 6).IfTrue.value();
  EXPECT_TRUE(Five[Value].getConstant() == ConstantValue::getInteger(5));
}

TEST_F(ConstraintsTest, UnsignedValueBelowOneIsZero) {
  const ProgramState Below =
      splitOnLess(InitialState, 1, Signedness::Unsigned).IfTrue.value();
  EXPECT_TRUE(Below[Value].isZero());
}

TEST_F(ConstraintsTest, SignedValueBelowOneMayBeNegative) {
  const ProgramState Below = splitOnLess(InitialState, 1).IfTrue.value();
  const auto [Negative, Zero] = splitOnLess(Below, 0);
  ASSERT_TRUE(Negative && Zero);
  EXPECT_TRUE((*Zero)[Value].isZero());
}

TEST_F(ConstraintsTest, NonZeroValueBelowOneIsNegative) {
  const ProgramState NonZero = splitOnEqual(InitialState, 0).IfFalse.value();
  const ProgramState Below = splitOnLess(NonZero, 1).IfTrue.value();
  EXPECT_FALSE(splitOnLess(Below, 0).IfFalse);
}

} // namespace

} // namespace spanner_tidy
