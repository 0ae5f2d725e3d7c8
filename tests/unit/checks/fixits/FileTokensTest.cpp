//===--- FileTokensTest.cpp - Tests of unexpanded tokens ------------------===//

#include "checks/fixits/FileTokens.h"
#include "clang/Basic/LangOptions.h"
#include "gmock/gmock.h"

namespace spanner_tidy {
namespace {

FileTokens lexFile(llvm::StringRef Code) {
  clang::LangOptions Language;
  Language.CPlusPlus = true;
  return {Code, Language};
}

TEST(FileTokensTest, MembersAreNotUnqualifiedNames) {
  const FileTokens Tokens = lexFile("a.b->c + d::e");
  std::string Names;
  for (const RawToken &Token : Tokens.getTokens({.Begin = 0, .End = 100}))
    if (Token.IsUnqualifiedName)
      Names += Token.Text;
  EXPECT_EQ(Names, "ad");
}

TEST(FileTokensTest, IncludeGuardIsNotABranch) {
  const llvm::StringRef Code = "#ifndef A_H\n#define A_H\nint outer;\n"
                               "#if B\nint inner;\n#endif\n#endif\n";
  const FileTokens Tokens = lexFile(Code);
  EXPECT_EQ(Tokens.findBranch(Code.find("outer")), nullptr);
  EXPECT_NE(Tokens.findBranch(Code.find("inner")), nullptr);
}

TEST(FileTokensTest, OnlyAliasesInBranchesAreConditional) {
  const FileTokens Tokens = lexFile("using Fixed = int;\n#if A\n"
                                    "using Id = int;\n#else\n"
                                    "#define Id long\n#endif\n");
  EXPECT_EQ(Tokens.getConditionalAliases("Id").size(), 2U);
  EXPECT_TRUE(Tokens.getConditionalAliases("Fixed").empty());
}

} // namespace
} // namespace spanner_tidy
