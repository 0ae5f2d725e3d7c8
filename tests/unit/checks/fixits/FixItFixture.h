//===--- FixItFixture.h - A parsed file for fix-it tests --------*- C++ -*-===//
//
// The tests describe a small library by project rules, so that they parse in
// milliseconds. The fix-its for the real SDK are tested in tests/lit.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_TESTS_UNIT_CHECKS_FIXITS_FIXITFIXTURE_H
#define SPANNER_TIDY_TESTS_UNIT_CHECKS_FIXITS_FIXITFIXTURE_H

#include "checks/fixits/FunctionBodyIndex.h"
#include "tests/unit/TempDirectory.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include <memory>
#include <optional>
#include <string>

namespace spanner_tidy {

class FixItFixture : public testing::Test {
protected:
  FixItFixture() {
    Directory.writeFile(".spanner-tidy.yaml", R"(
exclude: [library/*]
names:
  pointers: [db::Pointer]
functions:
  - in: db
    name: Connect
    do: acquire:connection result
  - in: db
    name: Open
    do: acquire:reader result _ arg0.*
    fix:
      guard: finish
      code: |
        $arg0.Cancel();
        $resource.Finish();
  - in: db
    name: Watch
    do: acquire:reader result _ arg0.*
    fix:
      guard: finish
      code: $resource.Finish();
      cancel: $arg0.Cancel();
  - in: db::Reader
    name: Read
    do: advance:reader result this
  - in: db::Reader
    name: Finish
    do: release:reader this
)");
    Directory.writeFile("library/db.h", R"(
namespace db {
template <typename T> struct Pointer { T *Target; };
struct Connection {};
Pointer<Connection> Connect(int Id);
struct Context { void Cancel(); };
struct Reader { bool Read(); void Finish(); };
Reader Open(Context *);
Reader Watch(Context *);
}
void Use(const db::Pointer<db::Connection> &);
bool UnknownBool();
)");
    Directory.writeFile("absl/cleanup/cleanup.h", "");
  }

  /// Parses \p Code as the main file, with the library's header included.
  void parseSource(llvm::StringRef Code) {
    Function.reset();
    Index.reset();
    Source = Code;
    MainFile = Directory.writeFile("main.cc", Source);
    Unit = clang::tooling::buildASTFromCodeWithArgs(
        Source,
        {"-std=c++17", "-w", "-include", Directory.getPath("library/db.h")},
        MainFile);
    EXPECT_FALSE(Unit->getDiagnostics().hasErrorOccurred());
    Config = llvm::cantFail(ProjectConfig::load(MainFile));
    Index.emplace(Unit->getASTContext(), *Config);
  }

  /// Parses \p Code, and returns the index of its function `Test`.
  const FunctionBodyIndex &parseFunction(llvm::StringRef Code) {
    parseSource(Code);
    for (const clang::FunctionDecl *Definition : Index->getFunctions())
      if (Definition->getNameAsString() == "Test")
        return Function.emplace(*Definition, *Index);
    llvm::report_fatal_error("the source does not define 'Test'");
  }

  /// Returns the position of the first occurrence of \p Text in the main file.
  SourcePosition getPosition(llvm::StringRef Text) const {
    const size_t Offset = llvm::StringRef(Source).find(Text);
    EXPECT_NE(Offset, llvm::StringRef::npos) << Text.str();
    const llvm::StringRef Prefix = llvm::StringRef(Source).take_front(Offset);
    return {.File = MainFile,
            .Line = static_cast<uint32_t>(Prefix.count('\n') + 1),
            .Column = static_cast<uint32_t>(Offset - Prefix.rfind('\n'))};
  }

  TempDirectory Directory;
  std::string Source;
  std::string MainFile;
  std::unique_ptr<clang::ASTUnit> Unit;
  std::optional<ProjectConfig> Config;

private:
  std::optional<SyntaxIndex> Index;
  std::optional<FunctionBodyIndex> Function;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_TESTS_UNIT_CHECKS_FIXITS_FIXITFIXTURE_H
