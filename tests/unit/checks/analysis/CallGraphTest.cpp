//===--- CallGraphTest.cpp - Tests of the call graph ----------------------===//

#include "tests/unit/checks/TestSource.h"
#include "tests/unit/checks/analysis/ProgramAnalyses.h"

namespace spanner_tidy {
namespace {

class CallGraphTest : public TestSourceFixture {
protected:
  CallGraphTest() { addSource("open.cc", "void Open() { Connect().Ping(); }"); }
};

TEST_F(CallGraphTest, FileLocalFunctionsWithSameNameAreDistinct) {
  addSource("a.cc", "void Open(); static void Step() { Open(); }"
                    "int main() { Step(); }");
  addSource("b.cc", "static void Step() {} void Handle() { Step(); }");
  const ProgramAnalyses Analyses(Modules);
  EXPECT_TRUE(Analyses.Calls.isRelevant(getFunction(Analyses.Prog, "main")));
  EXPECT_FALSE(Analyses.Calls.isRelevant(getFunction(Analyses.Prog, "Handle")));
}

TEST_F(CallGraphTest, CallablePassedToOpaqueFunctionEscapes) {
  addSource("a.cc", "void Open(); void Store(void (*)());"
                    "int main() { Store(Open); }");
  const ProgramAnalyses Analyses(Modules);
  EXPECT_THAT(
      Analyses.Calls.getIncomingEdges(getFunction(Analyses.Prog, "Open")).vec(),
      testing::Contains(
          testing::Field(&CallEdge::EdgeKind, CallEdge::Kind::Escaped)));
  EXPECT_TRUE(
      Analyses.Dependencies.getRequestedDefinitions().contains("Store -free"));
}

TEST_F(CallGraphTest, RequestsReferencesOnlyOfRelevantFunctions) {
  addSource("a.cc", "void Unrelated() {}");
  const ProgramAnalyses Analyses(Modules);
  const auto &Requests = Analyses.Dependencies.getRequestedReferences();
  EXPECT_TRUE(Requests.contains("Open -free"));
  EXPECT_FALSE(Requests.contains("Unrelated -free"));
}

} // namespace
} // namespace spanner_tidy
