//===--- ControlFlowTest.cpp - Tests of dominators and loops --------------===//

#include "checks/analysis/DominatorTree.h"
#include "checks/analysis/LoopInfo.h"
#include "gtest/gtest.h"

namespace spanner_tidy {
namespace {

/// Returns a function whose blocks are empty and have \p SuccessorLists.
ir::Function makeFunction(std::vector<std::vector<uint32_t>> SuccessorLists) {
  ir::Function Body;
  for (std::vector<uint32_t> &Successors : SuccessorLists)
    Body.Blocks.push_back({.Successors = std::move(Successors)});
  return Body;
}

TEST(DominatorTreeTest, BranchDominatesJoinButArmsDoNot) {
  const ir::Function Body = makeFunction({{1, 2}, {3}, {3}, {}});
  const DominatorTree Dominators{ControlFlowGraph(Body)};
  EXPECT_EQ(Dominators.getImmediateDominator(3), 0U);
  EXPECT_TRUE(Dominators.dominates(0, 3));
  EXPECT_TRUE(Dominators.dominates(1, 1));
  EXPECT_FALSE(Dominators.dominates(1, 3));
  EXPECT_FALSE(Dominators.dominates(3, 0));
}

TEST(LoopInfoTest, InnerLoopHasOuterLoopAsParent) {
  const ir::Function Body = makeFunction({{1}, {2, 5}, {3, 4}, {2}, {1}, {}});
  const ControlFlowGraph CFG(Body);
  const LoopInfo Loops(CFG);
  const Loop *Inner = Loops.getLoopFor(3);
  const Loop *Outer = Loops.getLoopFor(4);
  ASSERT_TRUE(Inner && Outer);
  EXPECT_EQ(Inner->Header, 2U);
  EXPECT_EQ(Outer->Header, 1U);
  EXPECT_EQ(Loops.getParentLoop(*Inner), Outer);
  EXPECT_TRUE(Loops.contains(*Outer, 3));
  EXPECT_TRUE(Loops.isExitingBlock(*Inner, Body.Blocks[2]));
  EXPECT_FALSE(Loops.isExitingBlock(*Outer, Body.Blocks[2]));
  EXPECT_EQ(Loops.getLoopFor(5), nullptr);
}

TEST(LoopInfoTest, BackEdgeOnFailureIsRetry) {
  ir::Function Body = makeFunction({{1}, {2, 1}, {}});
  Body.Blocks[1].Condition = ir::AccessPath(Body.addVariable());
  for (const auto Kind :
       {ir::ConditionKind::Success, ir::ConditionKind::Other}) {
    Body.Blocks[1].Classification = Kind;
    const ControlFlowGraph CFG(Body);
    const LoopInfo Loops(CFG);
    EXPECT_EQ(Loops.repeatsOnlyOnFailure(*Loops.getLoopFor(1), 1),
              Kind == ir::ConditionKind::Success);
  }
}

} // namespace
} // namespace spanner_tidy
