//===--- TestSource.h - IR from inline source code --------------*- C++ -*-===//
//
// The sources of these tests describe their resources with project rules, so
// they parse in milliseconds. The rules for the SDK are tested on its headers,
// in tests/lit.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_TESTS_UNIT_CHECKS_TESTSOURCE_H
#define SPANNER_TIDY_TESTS_UNIT_CHECKS_TESTSOURCE_H

#include "checks/analysis/Program.h"
#include "checks/syntactic/BuildModule.h"
#include "tests/unit/TempDirectory.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/ErrorHandling.h"
#include <deque>
#include <memory>
#include <vector>

namespace spanner_tidy {

/// A project of small source files, each of which implicitly includes shop.h.
class TestSourceFixture : public testing::Test {
protected:
  TestSourceFixture() {
    Directory.writeFile(".spanner-tidy.yaml", R"(
handlers: [{function: Handle}]
resources: [{kind: connection, acquire: Connect}]
)");
    Directory.writeFile("shop.h", R"(
struct RowIterator { bool Next(); void Stop(); };
RowIterator Query();
struct Connection { void Ping(); };
Connection Connect();
bool UnknownBool();
)");
  }

  /// Writes \p Source to the file \p Name and parses it. The first line of
  /// \p Source is line 1.
  std::unique_ptr<clang::ASTUnit>
  parseSource(llvm::StringRef Name, llvm::StringRef Source,
              const std::string &StandardFlag = "-std=c++17") {
    auto Unit = clang::tooling::buildASTFromCodeWithArgs(
        Source, {StandardFlag, "-w", "-include", Directory.getPath("shop.h")},
        Directory.writeFile(Name, Source));
    EXPECT_FALSE(Unit->getDiagnostics().hasErrorOccurred());
    return Unit;
  }

  /// Returns the configuration that applies to the file \p Name.
  ProjectConfig loadConfig(llvm::StringRef Name) const {
    return llvm::cantFail(ProjectConfig::load(Directory.getPath(Name)));
  }

  /// Parses \p Source as the file \p Name, and appends its IR to Modules.
  const ir::Module &addSource(llvm::StringRef Name, llvm::StringRef Source,
                              const std::string &StandardFlag = "-std=c++17") {
    const auto Unit = parseSource(Name, Source, StandardFlag);
    Modules.push_back(&ModuleStorage.emplace_back(
        buildModule(Unit->getASTContext(), loadConfig(Name))));
    return *Modules.back();
  }

  /// Returns the function named \p Name, which must exist.
  static const LinkedFunction &getFunction(const Program &LinkedProgram,
                                           llvm::StringRef Name) {
    for (const LinkedFunction &Function : LinkedProgram.getFunctions())
      if (Function.Body.Name == Name)
        return Function;
    llvm::report_fatal_error("the program has no function named " + Name);
  }

  /// Returns the first \p InstT in the function named \p Name.
  template <ir::InstructionStruct InstT>
  static ProgramPoint findInstruction(const Program &LinkedProgram,
                                      llvm::StringRef Name) {
    const LinkedFunction &Function = getFunction(LinkedProgram, Name);
    const auto &Instructions = Function.Body.Instructions;
    const auto Match =
        llvm::find_if(Instructions, [](const ir::Instruction &Inst) {
          return Inst.is<InstT>();
        });
    EXPECT_TRUE(Match != Instructions.end());
    return {.Function = &Function,
            .Index = static_cast<uint32_t>(Match - Instructions.begin())};
  }

  TempDirectory Directory;
  std::vector<const ir::Module *> Modules;

private:
  std::deque<ir::Module> ModuleStorage;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_TESTS_UNIT_CHECKS_TESTSOURCE_H
