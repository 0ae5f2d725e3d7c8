//===--- FixItBuilderTest.cpp - Tests of whole fix-its --------------------===//

#include "checks/fixits/FixItBuilder.h"
#include "tests/unit/checks/fixits/FixItFixture.h"
#include "clang/Lex/Preprocessor.h"

namespace spanner_tidy {
namespace {

using testing::HasSubstr;

constexpr const char *Declined = "declined";

class FixItBuilderTest : public FixItFixture {
protected:
  /// Returns the main file after the fix-it for \p Request, whose finding is at
  /// the first occurrence of \p FindingText, or \c Declined.
  std::string applyFixIt(llvm::StringRef FindingText, FixRequest Request,
                         FixStyle Style = FixStyle::Best) {
    FixItBuilder Builder(Unit->getASTContext(),
                         Unit->getPreprocessor().getHeaderSearchInfo(), *Config,
                         Style, /*IsSelfContained=*/false);
    const FixIt Result =
        Builder.buildFixIt({.Position = getPosition(FindingText),
                            .Fix = std::move(Request),
                            .Conditions = Conditions});
    Suggestion = Result.Suggestion;
    std::string Code = Source;
    for (const clang::FixItHint &Hint : llvm::reverse(Result.Hints)) {
      const clang::tooling::Replacement Edit(
          Unit->getSourceManager(), Hint.RemoveRange, Hint.CodeToInsert);
      Code.replace(Edit.getOffset(), Edit.getLength(), Hint.CodeToInsert);
    }
    return Result.Hints.empty() ? Declined : Code;
  }

  template <typename ConnectionFix>
  std::string fixConnection(llvm::StringRef Code) {
    parseSource(Code);
    return applyFixIt("db::Connect(",
                      ConnectionFix{getPosition("db::Connect(")});
  }

  ProgramConditions Conditions{.IsWholeProgram = true};
  std::string Suggestion;
};

TEST_F(FixItBuilderTest, ConstantConnectionBecomesStatic) {
  EXPECT_THAT(
      fixConnection<ShareConnectionFix>(
          "void Test() { auto c = db::Connect(1); Use(c); }"),
      HasSubstr("{ static auto const& c = *new auto(db::Connect(1)); "));
  EXPECT_EQ(Suggestion, "");
}

TEST_F(FixItBuilderTest, ConnectionWithAVariantArgumentIsNotShared) {
  EXPECT_EQ(fixConnection<ShareConnectionFix>(
                "void Test(int id) { Use(db::Connect(id)); }"),
            Declined);
}

TEST_F(FixItBuilderTest, ConnectionIsNotSharedIfInputsMayChange) {
  Conditions.MayChangeInputs = true;
  EXPECT_EQ(
      fixConnection<ShareConnectionFix>("void Test() { Use(db::Connect(1)); }"),
      Declined);
}

TEST_F(FixItBuilderTest, FunctionWithADirectiveIsNotEdited) {
  EXPECT_EQ(fixConnection<ShareConnectionFix>(
                "void Test() {\n#if 0\n#endif\n  Use(db::Connect(1));\n}"),
            Declined);
}

TEST_F(FixItBuilderTest, ConnectionMovesBeforeALoopThatAlwaysRuns) {
  EXPECT_EQ(fixConnection<HoistConnectionFix>(R"(void Test(int id) {
  for (int i = 0; i < 3; ++i) {
    auto c = db::Connect(id);
  }
})"),
            R"(void Test(int id) {
  auto const connection = db::Connect(id);
  for (int i = 0; i < 3; ++i) {
    auto c = connection;
  }
})");
}

TEST_F(FixItBuilderTest, ConnectionIsLazyIfTheLoopMayNotRun) {
  EXPECT_EQ(fixConnection<HoistConnectionFix>(R"(void Test(int id, int n) {
  for (int i = 0; i < n; ++i) {
    auto c = db::Connect(id);
  }
})"),
            R"(void Test(int id, int n) {
  db::Pointer<db::Connection> connection;
  for (int i = 0; i < n; ++i) {
    if (!connection) connection = db::Connect(id);
    auto c = connection;
  }
})");
}

constexpr const char *LeakedReader = R"(void Test() {
  db::Context context;
  auto reader = db::Open(&context);
  if (UnknownBool()) return;
  reader.Read();
})";

TEST_F(FixItBuilderTest, GuardRunsTheReleaseCodeOfTheRule) {
  parseSource(LeakedReader);
  EXPECT_EQ(applyFixIt("db::Open(", AddGuardFix{}),
            R"(#include "absl/cleanup/cleanup.h"
void Test() {
  db::Context context;
  auto reader = db::Open(&context);
  absl::Cleanup finish = [&] {
    context.Cancel();
    reader.Finish();
  };
  if (UnknownBool()) return;
  reader.Read();
})");
}

TEST_F(FixItBuilderTest, ContiguousStyleReleasesAtTheLeakingExit) {
  parseSource(LeakedReader);
  EXPECT_THAT(applyFixIt("db::Open(",
                         AddGuardFix{.LeakingExits = {getPosition("return")}},
                         FixStyle::Contiguous),
              HasSubstr(R"(  if (UnknownBool()) {
    context.Cancel();
    reader.Finish();
    return;
  }
)"));
}

TEST_F(FixItBuilderTest, ContiguousStyleAddsNoGuardThatNeedsAHeader) {
  parseSource(LeakedReader);
  EXPECT_EQ(applyFixIt("db::Open(",
                       AddGuardFix{.LeakingExits = {getPosition("return")},
                                   .AlwaysLeaksAtExits = false},
                       FixStyle::Contiguous),
            Declined);
}

TEST_F(FixItBuilderTest, GuardIsDeclinedIfItsOperandIsReassigned) {
  parseSource(R"(void Test() {
  db::Context context;
  auto reader = db::Open(&context);
  context = db::Context();
})");
  EXPECT_EQ(applyFixIt("db::Open(", AddGuardFix{}), Declined);
}

/// The rule for `Watch` has a `cancel` key, and the rule for `Open` has none.
TEST_F(FixItBuilderTest, CancelStatementIsTheCancelKeyOrTheFirstLine) {
  for (const std::string Factory : {"db::Watch", "db::Open"}) {
    parseSource(R"(void Test() {
  db::Context context;
  auto reader = )" +
                Factory + R"((&context);
  while (reader.Read()) {
    break;
  }
  reader.Finish();
})");
    EXPECT_THAT(applyFixIt("Finish", CancelFirstFix{getPosition(Factory)}),
                HasSubstr("{\n    context.Cancel();\n    break;\n"));
    EXPECT_THAT(Suggestion, HasSubstr("cancel the call"));
  }
}

} // namespace
} // namespace spanner_tidy
