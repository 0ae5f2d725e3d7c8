//===--- AnalyzeTest.cpp - Tests of analyzeProgram ------------------------===//

#include "checks/checkers/Analyze.h"
#include "tests/unit/checks/TestSource.h"
#include <algorithm>

namespace spanner_tidy {
namespace {

using testing::Contains;

class AnalyzeTest : public TestSourceFixture {
protected:
  AnalyzeTest() { addSource("open.cc", "void Open() { Connect().Ping(); }"); }

  AnalysisResult runAnalysis() const {
    return analyzeProgram(Modules, AnalysisScope::WholeProgram);
  }
};

TEST_F(AnalyzeTest, RequestsIdentifiersThatResultDependsOn) {
  addSource("a.cc", "void Finish(RowIterator &);"
                    "void Read() { auto Rows = Query(); Finish(Rows); }");
  const AnalysisResult Result = runAnalysis();
  EXPECT_THAT(Result.RequestedReferences, Contains("Open -free"));
  EXPECT_THAT(Result.RequestedDefinitions, Contains("Finish -free"));
}

TEST_F(AnalyzeTest, ResultDoesNotDependOnModuleOrder) {
  addSource("a.cc", "void Open(); void Handle() { Open(); }");
  addSource("b.cc", "void Open(); void Handle(int) { Open(); Query(); }");
  const AnalysisResult Forward = runAnalysis();
  EXPECT_EQ(Forward.Findings.size(), 2U);
  std::ranges::reverse(Modules);
  EXPECT_EQ(serializeAnalysisResult(runAnalysis()),
            serializeAnalysisResult(Forward));
}

TEST_F(AnalyzeTest, InventoryNamesFrequencyAndCheck) {
  addSource("a.cc", "void Open(); void Handle() { Open(); }");
  const AnalysisResult Result = runAnalysis();
  ASSERT_EQ(Result.Inventory.size(), 1U);
  const InventoryEntry &Entry = Result.Inventory.front();
  EXPECT_EQ(Entry.FunctionName, "Open");
  EXPECT_EQ(Entry.Frequency, InventoryEntry::FrequencyKind::Repeated);
  EXPECT_EQ(Entry.Check, CheckId::PerRequestClient);
}

TEST_F(AnalyzeTest, SyntacticFindingInSharedHeaderIsReportedOnce) {
  const ir::SyntacticFinding InHeader{
      .CheckName = "spanner-stream-misuse",
      .Loc = {.File = 1, .Line = 3, .Column = 5},
      .Message = "message"};
  const ir::Module First{.Paths = {"/a.cc", "/shared.h"},
                         .SyntacticFindings = {InHeader}};
  const ir::Module Second{.Paths = {"/b.cc", "/shared.h"},
                          .SyntacticFindings = {InHeader}};
  Modules = {&Second, &First};
  const AnalysisResult Result = runAnalysis();
  ASSERT_EQ(Result.Findings.size(), 1U);
  const Finding &Report = Result.Findings.front();
  EXPECT_EQ(Report.Check, CheckId::StreamMisuse);
  EXPECT_EQ(Report.Position, (SourcePosition{"/shared.h", 3, 5}));
  EXPECT_EQ(Report.MainFile, "/a.cc");
}

} // namespace
} // namespace spanner_tidy
