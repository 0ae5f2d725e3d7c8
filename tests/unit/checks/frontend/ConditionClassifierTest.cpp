//===--- ConditionClassifierTest.cpp - Kinds of conditions ----------------===//

#include "tests/unit/checks/TestSource.h"

namespace spanner_tidy {
namespace {

using ir::ConditionKind;

class ConditionClassifierTest : public TestSourceFixture {
protected:
  /// Returns the kind of the last branch in a function with the body \p Body.
  ConditionKind classifyLastBranch(const std::string &Body) {
    const ir::Module &Module = addSource("a.cc", R"(
      namespace absl { struct Status { bool ok() const; }; }
      bool IsOk(absl::Status), CheckResult(absl::Status);
      bool IsBroken(absl::Status), IsTokenExpired(absl::Status);
      struct Adaptor { explicit operator bool() const; };
      struct Batch { int size() const; bool empty() const; };
      Batch GetBatch();
      extern bool IsRunning;
      void Run(absl::Status S, Batch &Rows, int Count) {)" +
                                                     Body + "}");
    ConditionKind Kind = ConditionKind::Other;
    for (const ir::BasicBlock &Block : Module.Functions.front().Blocks)
      if (Block.Condition)
        Kind = Block.Classification;
    return Kind;
  }
};

TEST_F(ConditionClassifierTest, StatusMethodTestsSuccess) {
  EXPECT_EQ(classifyLastBranch("if (S.ok()) return;"), ConditionKind::Success);
  EXPECT_EQ(classifyLastBranch("if (!S.ok()) return;"), ConditionKind::Failure);
}

TEST_F(ConditionClassifierTest, FlagHasKindOfItsSource) {
  EXPECT_EQ(classifyLastBranch("bool HasFailed = false;"
                               "if (!S.ok()) HasFailed = true;"
                               "if (HasFailed) return;"),
            ConditionKind::Failure);
}

TEST_F(ConditionClassifierTest, SuccessWordMustBeWholeWord) {
  EXPECT_EQ(classifyLastBranch("if (IsOk(S)) return;"), ConditionKind::Success);
  EXPECT_EQ(classifyLastBranch("if (CheckResult(S)) return;"),
            ConditionKind::Success);
  EXPECT_EQ(classifyLastBranch("if (IsBroken(S)) return;"),
            ConditionKind::Failure);
  EXPECT_EQ(classifyLastBranch("if (IsTokenExpired(S)) return;"),
            ConditionKind::Failure);
}

TEST_F(ConditionClassifierTest, StatusMacroTestsSuccess) {
  EXPECT_EQ(classifyLastBranch("if (Adaptor A{}) {} else return;"),
            ConditionKind::Success);
}

TEST_F(ConditionClassifierTest, CounterAndSizeOfNamedContainerAreCounts) {
  EXPECT_EQ(classifyLastBranch("if (++Count % 100 == 0) return;"),
            ConditionKind::Count);
  EXPECT_EQ(classifyLastBranch("if (Rows.size() > 100) return;"),
            ConditionKind::Count);
  EXPECT_EQ(classifyLastBranch("if (GetBatch().size() > 100) return;"),
            ConditionKind::Other);
}

TEST_F(ConditionClassifierTest, LoopOnNonLocalFlagRunsUntilShutdown) {
  EXPECT_EQ(classifyLastBranch("while (IsRunning) {}"),
            ConditionKind::ShutdownFlag);
  EXPECT_EQ(classifyLastBranch("while (!Rows.empty()) {}"),
            ConditionKind::Other);
}

} // namespace

} // namespace spanner_tidy
