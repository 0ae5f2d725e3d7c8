//===--- IncrementalAnalysisTest.cpp - Tests of cached results ------------===//

#include "checks/checkers/Analyze.h"
#include "checks/index/MemoryResultCache.h"
#include "checks/index/ModuleComponents.h"
#include "checks/support/Format.h"
#include "tests/unit/checks/TestSource.h"

namespace spanner_tidy {
namespace {

class CountingCache final : public ResultCache {
public:
  std::optional<std::string> load(uint64_t Key) override {
    return Entries.load(Key);
  }
  void store(uint64_t Key, llvm::StringRef Bytes) override {
    ++StoreCount;
    Entries.store(Key, Bytes);
  }

  MemoryResultCache Entries{SIZE_MAX};
  unsigned StoreCount = 0;
};

class IncrementalAnalysisTest : public TestSourceFixture {
protected:
  IncrementalAnalysisTest() {
    addSource("finish.cc", "void Finish(RowIterator &Rows) { Rows.Stop(); }");
    addSource("read.cc", "void Finish(RowIterator &);"
                         "void Read() { auto Rows = Query(); Finish(Rows); }");
    addSource("open.cc", "void Open() { Connect().Ping(); }");
    EXPECT_EQ(countAnalyzedFiles(), 3U);
  }

  /// Replaces the module at \p Index with that of \p Source.
  void editSource(size_t Index, llvm::StringRef Name, llvm::StringRef Source) {
    Modules[Index] = &addSource(Name, Source);
    Modules.pop_back();
  }

  /// Returns the number of files whose results were not in the cache, and
  /// checks that the cache and the threads have no effect on the result.
  unsigned countAnalyzedFiles() {
    Cache.StoreCount = 0;
    Result = analyzeProgram(Modules, AnalysisScope::WholeProgram,
                            {.ThreadCount = 3, .Cache = &Cache});
    EXPECT_EQ(serializeAnalysisResult(Result),
              serializeAnalysisResult(
                  analyzeProgram(Modules, AnalysisScope::WholeProgram)));
    return Cache.StoreCount;
  }

  CountingCache Cache;
  AnalysisResult Result;
};

TEST_F(IncrementalAnalysisTest, MovedCodeIsNotAnalyzedAgain) {
  editSource(2, "open.cc",
             "int Other() { return 1; }\n\n"
             "void Open() { Connect().Ping(); }");
  EXPECT_EQ(countAnalyzedFiles(), 0U);
  ASSERT_EQ(Result.Findings.size(), 1U);
  EXPECT_EQ(Result.Findings.front().Position.Line, 3U);
}

TEST_F(IncrementalAnalysisTest, EditedCalleeIsAnalyzedWithItsCallers) {
  editSource(0, "finish.cc", "void Finish(RowIterator &Rows) { Rows.Next(); }");
  EXPECT_EQ(countAnalyzedFiles(), 2U);
  EXPECT_EQ(Result.Findings.size(), 2U);
}

TEST_F(IncrementalAnalysisTest, EditedCallerIsAnalyzedAlone) {
  editSource(1, "read.cc", "void Read() { auto Rows = Query(); }");
  EXPECT_EQ(countAnalyzedFiles(), 1U);
  EXPECT_EQ(Result.Findings.size(), 2U);
}

TEST_F(IncrementalAnalysisTest, ManyFilesAreAnalyzedOnSeveralThreads) {
  constexpr unsigned FileCount = 12;
  for (unsigned Index = 0; Index != FileCount; ++Index)
    addSource(
        std::format("file{}.cc", Index),
        std::format("void Finish(RowIterator &); void Read{}() {{"
                    "auto Rows = Query(); if (Rows.Next()) Finish(Rows); }}",
                    Index));
  EXPECT_EQ(countAnalyzedFiles(), FileCount);
  EXPECT_EQ(Result.Findings.size(), FileCount + 1);
}

TEST_F(IncrementalAnalysisTest, OnlyModulesWithCommonSymbolsAreRelated) {
  ModuleComponents Components;
  Components.addModule(addSource("a.cc", "void B(); void A() { B(); }"));
  Components.addModule(addSource("b.cc", "void C(); void B() { C(); }"));
  Components.addModule(addSource("d.cc", "void D() {}"));
  const llvm::BitVector Related =
      Components.findRelatedModules(addSource("c.cc", "void C() {}"));
  EXPECT_TRUE(Related[0]);
  EXPECT_TRUE(Related[1]);
  EXPECT_FALSE(Related[2]);
}

TEST(MemoryResultCacheTest, EvictsOnlyEntriesThatAreNotUsed) {
  MemoryResultCache Cache(/*MaxBytes=*/2);
  for (uint64_t Key = 0; Key != 10; ++Key) {
    Cache.store(Key, "x");
    EXPECT_EQ(Cache.load(0), "x");
  }
  EXPECT_EQ(Cache.load(1), std::nullopt);
}

} // namespace
} // namespace spanner_tidy
