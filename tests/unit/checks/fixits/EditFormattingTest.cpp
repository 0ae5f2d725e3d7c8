//===--- EditFormattingTest.cpp - Tests of edit formatting ----------------===//

#include "checks/fixits/EditFormatting.h"
#include "gmock/gmock.h"

namespace spanner_tidy {
namespace {

using clang::tooling::Replacement;
using clang::tooling::Replacements;

std::string applyEdits(llvm::StringRef Code, const Replacements &Edits) {
  return llvm::cantFail(clang::tooling::applyAllReplacements(Code, Edits));
}

TEST(EditFormattingTest, LineEndingsFollowTheFile) {
  EXPECT_EQ(convertLineEndings("a\nb\r\n", "x\r\ny"), "a\r\nb\r\n");
  EXPECT_EQ(convertLineEndings("a\nb\r\n", "x\ny"), "a\nb\n");
}

TEST(EditFormattingTest, InsertionsKeepTheirOrderAndPrecedeAReplacement) {
  const Replacements Edits = llvm::cantFail(combineEdits(
      {Replacement("a.cc", 1, 1, "X"), Replacement("a.cc", 1, 0, "2"),
       Replacement("a.cc", 1, 0, "1")}));
  EXPECT_EQ(applyEdits("abc", Edits), "a21Xc");
}

TEST(EditFormattingTest, OverlappingEditsAreAnError) {
  EXPECT_TRUE(llvm::errorToBool(combineEdits({Replacement("a.cc", 0, 2, "X"),
                                              Replacement("a.cc", 1, 2, "Y")})
                                    .takeError()));
}

TEST(EditFormattingTest, OnlyEditedLinesAreFormatted) {
  const llvm::StringRef Code = "int  a;\nint  b;\n";
  const Replacements Edits(Replacement("a.cc", 13, 1, "c"));
  const auto Format = [&](const clang::format::FormatStyle &Style) {
    return applyEdits(Code, llvm::cantFail(formatEdits(
                                Code, Edits, Style, /*ShouldCleanUp=*/false)));
  };
  EXPECT_EQ(Format(clang::format::getLLVMStyle()), "int  a;\nint c;\n");
  EXPECT_EQ(Format(clang::format::getNoStyle()), "int  a;\nint  c;\n");
}

} // namespace
} // namespace spanner_tidy
