//===--- SourceEditorTest.cpp - Tests of textual edits --------------------===//

#include "checks/fixits/SourceEditor.h"
#include "tests/unit/checks/fixits/FixItFixture.h"

namespace spanner_tidy {
namespace {

class SourceEditorTest : public FixItFixture {
protected:
  /// Parses \p Code, and calls \p Edit on the statement with `UnknownBool()`.
  /// Returns the edited code, or "failed".
  std::string editStatement(
      llvm::StringRef Code,
      llvm::function_ref<void(SourceEditor &, const clang::Stmt &)> Edit) {
    const FunctionBodyIndex &Function = parseFunction(Code);
    const clang::Expr *Call = Function.findCall(getPosition("UnknownBool()"));
    if (!Call)
      return "no call";
    SourceEditor Editor(Function);
    Edit(Editor, Function.getEnclosingStatement(*Call));
    return Editor.hasFailed()
               ? "failed"
               : llvm::cantFail(clang::tooling::applyAllReplacements(
                     Source, Editor.getEdits()));
  }
};

void insertBefore(SourceEditor &Editor, const clang::Stmt &Statement) {
  Editor.insertBefore(Statement, "New();");
}
void insertAfter(SourceEditor &Editor, const clang::Stmt &Statement) {
  Editor.insertAfter(Statement, "New();");
}
void removeStatement(SourceEditor &Editor, const clang::Stmt &Statement) {
  Editor.removeStatement(Statement);
}

TEST_F(SourceEditorTest, InsertionIntoABranchAddsBraces) {
  EXPECT_EQ(editStatement("void Test(bool c) {\n\tif (c) UnknownBool();\n}",
                          insertBefore),
            "void Test(bool c) {\n\tif (c) "
            "{\n\t\tNew();\n\t\tUnknownBool();\n\t}\n}");
}

TEST_F(SourceEditorTest, InsertionFollowsTheSemicolonAndItsComment) {
  EXPECT_EQ(editStatement("void Test() {\n  UnknownBool() /*a*/; // b\n}",
                          insertAfter),
            "void Test() {\n  UnknownBool() /*a*/; // b\n  New();\n}");
}

TEST_F(SourceEditorTest, RemovalDeletesTheWholeLine) {
  EXPECT_EQ(editStatement("void Test() {\n  UnknownBool();\n  return;\n}",
                          removeStatement),
            "void Test() {\n  return;\n}");
}

TEST_F(SourceEditorTest, RemovalLeavesAnEmptyBranch) {
  EXPECT_EQ(editStatement("void Test(bool c) { if (c) UnknownBool(); }",
                          removeStatement),
            "void Test(bool c) { if (c) {} }");
}

TEST_F(SourceEditorTest, InsertionAfterAPragmaFails) {
  EXPECT_EQ(editStatement("void Test() {\n  _Pragma(\"GCC diagnostic push\")\n "
                          " UnknownBool();\n}",
                          insertBefore),
            "failed");
}

} // namespace
} // namespace spanner_tidy
