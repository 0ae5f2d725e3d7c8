//===--- Main.cpp - clang-tidy with the checks built in -------------------===//
//
// With --wrap, the linker redirects clang-tidy's call of ClangTool's
// constructor to constructTool, which adjusts the compile commands.
// CMakeLists.txt defines the mangled name.
//
//===----------------------------------------------------------------------===//

#include "clang-tidy/tool/ClangTidyMain.h"
#include "driver/compilation/ClangDriver.h"
#include "driver/compilation/CommandAdjuster.h"
#include "driver/compilation/ToolchainResolver.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

using namespace clang::tooling;

namespace spanner_tidy {
namespace {

llvm::cl::list<std::string> QueryDriver(
    "query-driver", llvm::cl::CommaSeparated, llvm::cl::value_desc("GLOBS"),
    llvm::cl::desc("Compilers inside the repository that may be run"));

/// Adds the defaults of each entry's compiler, and removes the arguments that
/// Clang does not support.
class AdjustedDatabase : public CompilationDatabase {
public:
  explicit AdjustedDatabase(const CompilationDatabase &Base)
      : Base(Base), Toolchains(QueryDriver) {}

  std::vector<CompileCommand>
  getCompileCommands(llvm::StringRef File) const override {
    std::vector<CompileCommand> Entries = Base.getCompileCommands(File);
    for (CompileCommand &Entry : Entries) {
      if (Entry.CommandLine.empty())
        continue;
      driver::removeUnsupportedArguments(Entry);
      const std::string Failure = driver::addToolchainFlags(Entry, Toolchains);
      if (!Failure.empty() && ReportedFailures.insert(Failure).second)
        llvm::WithColor::note() << Failure << '\n';
      // By default, clang-tidy looks for Clang's builtin headers beside this
      // program. A -resource-dir of the user's comes later, and overrides this.
      Entry.CommandLine.insert(Entry.CommandLine.begin() + 1,
                               "-resource-dir=" +
                                   driver::getResourceDirectory());
    }
    return Entries;
  }

private:
  const CompilationDatabase &Base;
  mutable driver::ToolchainResolver Toolchains;
  mutable llvm::StringSet<> ReportedFailures;
};

} // namespace

using ToolConstructor = void(ClangTool *, const CompilationDatabase &,
                             llvm::ArrayRef<std::string>,
                             std::shared_ptr<clang::PCHContainerOperations>,
                             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>,
                             llvm::IntrusiveRefCntPtr<clang::FileManager>);
ToolConstructor constructRealTool asm("__real_" TOOL_CONSTRUCTOR);
ToolConstructor constructTool asm("__wrap_" TOOL_CONSTRUCTOR);

void constructTool(ClangTool *Tool, const CompilationDatabase &Database,
                   llvm::ArrayRef<std::string> Files,
                   std::shared_ptr<clang::PCHContainerOperations> Containers,
                   llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FileSystem,
                   llvm::IntrusiveRefCntPtr<clang::FileManager> FileManager) {
  // The tool keeps a reference, and clang-tidy has one tool at a time.
  static std::optional<AdjustedDatabase> Adjusted;
  constructRealTool(Tool, Adjusted.emplace(Database), Files,
                    std::move(Containers), std::move(FileSystem),
                    std::move(FileManager));
}

} // namespace spanner_tidy

int main(int Argc, const char **Argv) {
  return clang::tidy::clangTidyMain(Argc, Argv);
}
