//===--- ApplyFixesTest.cpp - Tests of fix application --------------------===//

#include "driver/output/ApplyFixes.h"
#include "driver/output/UnifiedDiff.h"
#include "tests/unit/TempDirectory.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"
#include <array>
#include <random>

namespace spanner_tidy::driver {
namespace {

using namespace testing;

class ApplyFixesTest : public Test {
protected:
  TextEdit makeEdit(llvm::StringRef File, uint32_t Offset, uint32_t Length,
                    llvm::StringRef Text) const {
    return {Directory.getPath(File), Offset, Length, Text.str(),
            llvm::xxh3_64bits(Directory.readFile(File))};
  }
  void addFinding(std::vector<TextEdit> Fix) {
    Findings.push_back({.Check = CheckId::MissingDefer,
                        .Message = {.Text = "text", .Fix = std::move(Fix)},
                        .FormatStyle = "none"});
  }
  /// Applies the fixes, and returns the text of each run diagnostic.
  std::vector<std::string>
  applyAllFixes(bool IncludeSuggestions = false) const {
    std::vector<std::string> Messages;
    for (const Diagnostic &Diag :
         applyFixes(Findings, IncludeSuggestions).RunDiagnostics)
      Messages.push_back(Diag.Message.Text);
    return Messages;
  }

  TempDirectory Directory;
  std::string SourcePath = Directory.writeFile("a.cc", "one two three\n");
  std::string HeaderPath = Directory.writeFile("b.h", "four\n");
  std::vector<Diagnostic> Findings;
};

TEST_F(ApplyFixesTest, SharedEditIsAppliedOnce) {
  const TextEdit Include = makeEdit("a.cc", 0, 0, "#include <x>\n");
  addFinding({Include, makeEdit("a.cc", 4, 3, "2")});
  addFinding({Include, makeEdit("a.cc", 8, 5, "3")});
  EXPECT_THAT(applyAllFixes(), IsEmpty());
  EXPECT_EQ(Directory.readFile("a.cc"), "#include <x>\none 2 3\n");
}

TEST_F(ApplyFixesTest, InsertionsAtOneOffsetKeepFindingOrder) {
  addFinding({makeEdit("a.cc", 4, 0, "z ")});
  addFinding({makeEdit("a.cc", 4, 0, "a ")});
  EXPECT_THAT(applyAllFixes(), IsEmpty());
  EXPECT_EQ(Directory.readFile("a.cc"), "one z a two three\n");
}

TEST_F(ApplyFixesTest, OverlappingFixIsSkippedInEveryFile) {
  addFinding({makeEdit("a.cc", 0, 7, "12")});
  addFinding({makeEdit("a.cc", 4, 9, "23"), makeEdit("b.h", 0, 4, "4")});
  EXPECT_THAT(applyAllFixes(), ElementsAre(HasSubstr("overlaps another")));
  EXPECT_EQ(Directory.readFile("a.cc"), "12 three\n");
  EXPECT_EQ(Directory.readFile("b.h"), "four\n");
}

TEST_F(ApplyFixesTest, FixIsSkippedIfFileChangedAfterParsing) {
  addFinding({makeEdit("a.cc", 0, 3, "1"), makeEdit("b.h", 0, 4, "4")});
  Directory.writeFile("b.h", "five\n");
  EXPECT_THAT(applyAllFixes(),
              ElementsAre(HasSubstr("b.h: it has changed since")));
  EXPECT_EQ(Directory.readFile("a.cc"), "one two three\n");
  EXPECT_EQ(Directory.readFile("b.h"), "five\n");
}

TEST_F(ApplyFixesTest, ReadOnlyFileBlocksOnlyFixesThatEditIt) {
  addFinding({makeEdit("a.cc", 0, 3, "1"), makeEdit("b.h", 0, 4, "4")});
  addFinding({makeEdit("a.cc", 8, 5, "3")});
  ASSERT_FALSE(
      llvm::sys::fs::setPermissions(HeaderPath, llvm::sys::fs::all_read));
  EXPECT_THAT(applyAllFixes(), ElementsAre(HasSubstr("b.h: it is read-only")));
  EXPECT_EQ(Directory.readFile("a.cc"), "one two 3\n");
  EXPECT_EQ(Directory.readFile("b.h"), "four\n");
  EXPECT_THAT(Directory.listFiles(),
              UnorderedElementsAre(SourcePath, HeaderPath));
}

TEST_F(ApplyFixesTest, SuggestionIsAppliedOnlyOnRequest) {
  addFinding({});
  Findings[0].Notes.push_back(
      {.Text = "note", .Fix = {makeEdit("b.h", 0, 4, "4")}});
  applyAllFixes();
  EXPECT_EQ(Directory.readFile("b.h"), "four\n");
  applyAllFixes(/*IncludeSuggestions=*/true);
  EXPECT_EQ(Directory.readFile("b.h"), "4\n");
}

TEST_F(ApplyFixesTest, UnifiedDiffProducesSameContentsAsEdits) {
  const std::string PatchProgram = llvm::sys::findProgramByName("patch").get();
  std::minstd_rand Random(1);
  const auto GenerateText = [&](unsigned TokenLimit) {
    std::string Text;
    for (unsigned Count = Random() % TokenLimit; Count; --Count)
      Text += std::array{"a", "b ", "\n", "\n", "\r\n"}[Random() % 5];
    return Text;
  };
  for (int Iteration = 0; Iteration < 200; ++Iteration) {
    const std::string Original = "x" + GenerateText(80);
    Directory.writeFile("a.cc", Original);
    Findings.clear();
    for (size_t Offset = Random() % 10; Offset <= Original.size();
         Offset += 1 + Random() % 40) {
      const size_t Length =
          std::min<size_t>(Random() % 6, Original.size() - Offset);
      addFinding({makeEdit("a.cc", Offset, Length, GenerateText(5))});
      Offset += Length;
    }
    for (const FileChange &Change :
         planFixes(Findings, /*IncludeSuggestions=*/false).Changes) {
      std::string Patch;
      llvm::raw_string_ostream OS(Patch);
      printUnifiedDiff(Change, OS);
      ASSERT_EQ(llvm::sys::ExecuteAndWait(
                    PatchProgram, {PatchProgram, "--silent", "--binary",
                                   "--force", "--fuzz=0", SourcePath,
                                   Directory.writeFile("fix.patch", Patch)}),
                0)
          << Patch;
      ASSERT_EQ(Directory.readFile("a.cc"), Change.NewContents) << Patch;
    }
  }
}

} // namespace

} // namespace spanner_tidy::driver
