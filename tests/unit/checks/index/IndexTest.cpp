//===--- IndexTest.cpp - Tests of the index file --------------------------===//

#include "checks/index/Index.h"
#include "checks/checkers/Analyze.h"
#include "checks/support/Paths.h"
#include "tests/unit/checks/TestSource.h"
#include "llvm/Support/xxhash.h"

namespace spanner_tidy {
namespace {

using Validation = Index::Validation;

/// A program in which a handler in handler.cc opens a connection in open.cc.
class IndexTest : public TestSourceFixture {
protected:
  IndexTest() {
    addEntry("open.cc", "void Open() { Connect().Ping(); }");
    addEntry("handler.cc", "void Open(); void Handle() { Open(); }");
    StoredResult = analyzeProgram(Modules, AnalysisScope::WholeProgram);
    Bytes = serializeIndex({&Entries[0], &Entries[1]}, StoredResult);
  }

  void addEntry(llvm::StringRef Name, llvm::StringRef Source) {
    Entries.push_back(
        {.SerializedModule = serializeModule(addSource(Name, Source)),
         .Sources = {{Directory.getPath(Name), llvm::xxh3_64bits(Source)}},
         .RulesDigest = loadConfig(Name).getRules().Digest});
  }

  /// Returns the check of each finding that \p Module must report.
  std::vector<CheckId> getReportedChecks(const ir::Module &Module,
                                         Validation Mode) const {
    const AnalysisResult Result =
        llvm::cantFail(Index::parse(Bytes)).analyzeModule(Module, Mode);
    std::vector<CheckId> Checks;
    for (const Finding &Report : Result.Findings)
      Checks.push_back(Report.Check);
    return Checks;
  }

  std::vector<IndexEntry> Entries;
  AnalysisResult StoredResult;
  std::string Bytes;
};

TEST_F(IndexTest, BytesDoNotDependOnEntryOrder) {
  EXPECT_EQ(serializeIndex({&Entries[1], &Entries[0]}, StoredResult), Bytes);
}

TEST_F(IndexTest, EditedFileIsAnalyzedWithIndexedCallers) {
  const ir::Module &Edited =
      addSource("open.cc", "\nvoid Open() { Connect().Ping(); }");
  EXPECT_THAT(getReportedChecks(Edited, Validation::CheckSources),
              testing::ElementsAre(CheckId::PerRequestClient));
}

TEST_F(IndexTest, StaleEntryIsUsedOnlyWithoutValidation) {
  Directory.writeFile("handler.cc", "");
  EXPECT_THAT(getReportedChecks(*Modules[0], Validation::CheckSources),
              testing::ElementsAre(CheckId::NonSingletonClient));
  EXPECT_THAT(getReportedChecks(*Modules[0], Validation::None),
              testing::ElementsAre(CheckId::PerRequestClient));
}

TEST_F(IndexTest, FileIsKnownCleanOnlyIfUnchangedAndWithoutFindings) {
  const Index Parsed = llvm::cantFail(Index::parse(Bytes));
  EXPECT_FALSE(Parsed.isKnownClean(Directory.getPath("open.cc")));
  EXPECT_TRUE(Parsed.isKnownClean(Directory.getPath("handler.cc")));
  EXPECT_FALSE(Parsed.isKnownClean(Directory.writeFile("handler.cc", "")));
}

// `spanner-tidy link` stores relative paths, and `check` may run elsewhere.
TEST_F(IndexTest, RelativePathsInStoredFindingAreResolved) {
  const auto MakeFinding = [&](const std::string &File) {
    const SourcePosition Position{File, 1, 1};
    return Finding{.Position = Position,
                   .Notes = {{Position, "note"}},
                   .MainFile = Modules[0]->getMainFile(),
                   .Fix = AddGuardFix{.Releases = {Position},
                                      .LeakingExits = {Position},
                                      .Uses = {Position}},
                   .LeakingExits = {Position}};
  };
  Bytes = serializeIndex({&Entries[0]}, {.Findings = {MakeFinding("a.h")}});
  const AnalysisResult Result =
      llvm::cantFail(Index::parse(Bytes))
          .analyzeModule(*Modules[0], Validation::None);
  EXPECT_EQ(serializeFindings(Result.Findings),
            serializeFindings(MakeFinding(getCanonicalPath("a.h"))));
}

TEST_F(IndexTest, LoadCachesUntilFileChanges) {
  const std::string Path = Directory.writeFile("index", Bytes);
  EXPECT_EQ(llvm::cantFail(Index::load(Path)),
            llvm::cantFail(Index::load(Path)));
  Directory.writeFile("index", llvm::StringRef(Bytes).drop_back());
  EXPECT_THAT(toString(Index::load(Path).takeError()),
              testing::StartsWith(Path + ": it is corrupt"));
}

} // namespace
} // namespace spanner_tidy
