//===--- SyntacticCheckTest.cpp - AST-matcher checks ----------------------===//

#include "checks/syntactic/SyntacticCheck.h"
#include "checks/checkers/Analyze.h"
#include "checks/frontend/Matchers.h"
#include "checks/frontend/UserDefinitions.h"
#include "tests/unit/checks/TestSource.h"

using namespace clang::ast_matchers;

namespace spanner_tidy {
namespace {

/// The example checks borrow this ID, since they have no row in the registry.
constexpr CheckId ExampleCheckId = CheckId::QueryInLoop;

/// Reports a Spanner call that is used as a statement, which discards its
/// status.
class DiscardedResultCheck final : public SyntacticCheck {
public:
  DiscardedResultCheck() : SyntacticCheck(ExampleCheckId) {}

  void registerMatchers(MatchFinder &Finder, RuleMatcher &Rules) override {
    Finder.addMatcher(
        compoundStmt(forEach(expr(ignoringImplicitNodes(
            callExpr(hasRuleEffect(&Rules, ir::Opcode::Query)).bind("call"))))),
        this);
  }
  void run(const MatchFinder::MatchResult &Result) override {
    reportFinding(Result.Nodes.getNodeAs<clang::CallExpr>("call")->getExprLoc(),
                  "the status of this call is discarded");
  }
};

/// Reports a variable of a status type that user code declares.
class UserStatusCheck final : public SyntacticCheck {
public:
  UserStatusCheck() : SyntacticCheck(ExampleCheckId) {}

  void registerMatchers(MatchFinder &Finder, RuleMatcher &Rules) override {
    const auto UserStatus = recordDecl(
        isInNameList(&Rules, NameList::StatusTypes), isUserCode(&Rules));
    Finder.addMatcher(
        declStmt(hasSingleDecl(varDecl(hasType(UserStatus)).bind("variable"))),
        this);
  }
  void run(const MatchFinder::MatchResult &Result) override {
    reportFinding(
        Result.Nodes.getNodeAs<clang::VarDecl>("variable")->getLocation(),
        "this variable has a user status type");
  }
};

class SyntacticCheckTest : public TestSourceFixture {
protected:
  SyntacticCheckTest() {
    Directory.writeFile(".spanner-tidy.yaml", R"(
functions: [{in: Client, name: Execute, do: query this}]
names: {status_types: [LibraryStatus, UserStatus]}
)");
    // A generated protobuf header is third-party code.
    Directory.writeFile("client.pb.h", R"(
struct LibraryStatus { ~LibraryStatus(); };
struct Client { LibraryStatus Execute(); LibraryStatus Close(); };
inline void RunInLibrary(Client &C) { C.Execute(); }
)");
  }

  /// Runs \p CheckT on \p Source, which starts on line 2.
  template <class CheckT> ir::Module runCheck(const std::string &Source) {
    const auto Unit =
        parseSource("a.cc", "#include \"client.pb.h\"\n" + Source);
    const ProjectConfig Config = loadConfig("a.cc");
    ModuleBuilder Module(Unit->getASTContext(), Config);
    const std::unique_ptr<SyntacticCheck> Check = std::make_unique<CheckT>();
    runSyntacticChecks(Check, Module,
                       collectUserDefinitions(Module.getASTContext(),
                                              Module.getRuleMatcher()));
    return std::move(Module).takeModule();
  }
};

TEST_F(SyntacticCheckTest, FindingSurvivesSerializationAndReachesTheResult) {
  const std::string Bytes = ir::serializeModule(
      runCheck<DiscardedResultCheck>("void Run(Client &C) {\n"
                                     "  C.Execute();\n"
                                     "  auto Status = C.Execute();\n"
                                     "  C.Close();\n"
                                     "}"));
  const ir::Module Module = llvm::cantFail(ir::deserializeModule(Bytes));

  const AnalysisResult Result = analyzeProgram(&Module, AnalysisScope::Partial);
  ASSERT_EQ(Result.Findings.size(), 1U);
  const Finding &Defect = Result.Findings.front();
  EXPECT_EQ(Defect.Check, ExampleCheckId);
  EXPECT_EQ(Defect.Message, "the status of this call is discarded");
  EXPECT_EQ(Defect.FunctionName, "Run");
  EXPECT_EQ(Defect.Position.File, Directory.getPath("a.cc"));
  EXPECT_EQ(Defect.Position.Line, 3U);
  EXPECT_EQ(Defect.Position.Column, 5U);
}

TEST_F(SyntacticCheckTest, ThirdPartyCodeIsNotChecked) {
  EXPECT_TRUE(
      runCheck<DiscardedResultCheck>("void Run(Client &C) { RunInLibrary(C); }")
          .SyntacticFindings.empty());
}

TEST_F(SyntacticCheckTest, TemplateIsReportedOnceForAllInstantiations) {
  EXPECT_EQ(runCheck<DiscardedResultCheck>(R"(
    template <class T, class U> void Run(T &C, U) { C.Execute(); }
    void Caller(Client &C) { Run(C, 1); Run(C, 'a'); })")
                .SyntacticFindings.size(),
            1U);
}

TEST_F(SyntacticCheckTest, MatchersSelectByNameListAndUserCode) {
  const ir::Module Module =
      runCheck<UserStatusCheck>("struct UserStatus {}; struct Unlisted {};\n"
                                "void Run() {\n"
                                "  UserStatus First;\n"
                                "  LibraryStatus Second;\n"
                                "  Unlisted Third;\n"
                                "}");
  ASSERT_EQ(Module.SyntacticFindings.size(), 1U);
  EXPECT_EQ(Module.SyntacticFindings.front().Loc.Line, 4U);
}

} // namespace

} // namespace spanner_tidy
