//===--- InstructionTest.cpp - Tests of instructions ----------------------===//

#include "checks/ir/Function.h"
#include "gmock/gmock.h"

namespace spanner_tidy::ir {
namespace {

using testing::ElementsAre;

AccessPath makePath(uint32_t Variable) {
  return AccessPath(VariableId(Variable));
}

TEST(InstructionTest, OperandsAreInDeclarationOrderAndIncludeAbsentOnes) {
  const Instruction Inst =
      CallInst{.Dest = makePath(3), .Arguments = {makePath(4), makePath(5)}};
  const auto &Call = Inst.get<CallInst>();
  EXPECT_THAT(Inst.getOperands(),
              ElementsAre(&Call.Dest, &Call.Object, &Call.Arguments.front(),
                          &Call.Arguments.back()));
  EXPECT_EQ(&Inst.getPrimaryOperand(), &Call.Dest);
  EXPECT_EQ(&Inst.getSourceOperand(1), &Call.Arguments.front());
  EXPECT_FALSE(Inst.getSourceOperand(3));
  EXPECT_FALSE(Instruction(Opcode::Wait).getPrimaryOperand());
}

TEST(InstructionTest, SetOperandsFillsFixedOperandsAndThenTheList) {
  AccessPath Operands[] = {makePath(3), makePath(4), makePath(5)};
  Instruction Inst(Opcode::Invoke);
  Inst.setOperands(Operands);
  const auto &Invoke = Inst.get<InvokeInst>();
  EXPECT_TRUE(Invoke.Callee == makePath(4));
  EXPECT_TRUE(Invoke.Arguments == std::vector{makePath(5)});
}

TEST(InstructionTest, QueriesSpanOpcodes) {
  EXPECT_TRUE(Instruction(QueryInst{.IsCommit = true}).isCommit());
  EXPECT_TRUE(Instruction(ReleaseInst{.IsCommit = true}).isCommit());
  EXPECT_FALSE(Instruction(Opcode::Copy).isCommit());
  EXPECT_EQ(
      Instruction(UseInst{.Kind = ResourceKind::Cursor}).getResourceKind(),
      ResourceKind::Cursor);
  EXPECT_EQ(Instruction(Opcode::Invalidate).getResourceKind(),
            ResourceKind::None);
}

TEST(ArgumentSetTest, IndexBeyondCapacityIsIgnored) {
  ArgumentSet Set;
  Set.insert(ArgumentSet::Capacity);
  EXPECT_TRUE(Set.empty());
  Set.insert(ArgumentSet::Capacity - 1);
  EXPECT_TRUE(Set.contains(ArgumentSet::Capacity - 1));
}

TEST(BinaryOperatorTest, SpellingRoundTrips) {
  EXPECT_EQ(parseBinaryOperator("<="), BinaryOperator::LessEqual);
  EXPECT_EQ(getSpelling(BinaryOperator::ShiftRight), ">>");
  EXPECT_EQ(parseBinaryOperator("=="), std::nullopt);
}

TEST(FunctionTest, FindsInnermostHandlerThatMatchesTypeOrBase) {
  Function Func;
  Func.TryBlocks = {{.CatchTypes = {"int", "Base"}},
                    {.Parent = 0, .CatchTypes = {"Other"}}};
  const ExceptionHandler ForDerived =
      Func.findExceptionHandler(1, {.Types = {"Derived", "Base"}});
  EXPECT_EQ(ForDerived.Try, &Func.TryBlocks.front());
  EXPECT_EQ(ForDerived.Clause, 1U);
  EXPECT_EQ(Func.findExceptionHandler(1, {.Types = {"char"}}).Try, nullptr);

  const ExceptionHandler ForRethrow = Func.findExceptionHandler(1, ThrowInst());
  EXPECT_EQ(ForRethrow.Try, &Func.TryBlocks.back());
  EXPECT_EQ(ForRethrow.Clause, NoIndex);
}

} // namespace
} // namespace spanner_tidy::ir
