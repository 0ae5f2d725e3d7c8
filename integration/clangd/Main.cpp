//===--- Main.cpp - clangd with the checks built in -----------------------===//
//
// clangd loads no plugins, but LLVM installs its main function as a library.
// This program links that library with the checks, and the other files of this
// directory intercept some of its calls.
//
//===----------------------------------------------------------------------===//

#include "checks/fixits/SourceLocations.h"
#include "checks/index/Index.h"
#include "checks/support/Paths.h"
#include "checks/syntactic/BuildModule.h"
#include "checks/tidy/FindingProvider.h"
#include "driver/compilation/ClangDriver.h"
#include "integration/clangd/BackgroundIndexer.h"
#include "integration/clangd/Clangd.h"
#include "integration/clangd/GenericLambdas.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"

namespace spanner_tidy {

static llvm::cl::opt<bool> ShouldBuildIndex(
    "spanner-index", llvm::cl::init(true),
    llvm::cl::desc(
        "Build and refresh the index of the Spanner checks in the background"));

/// Finds the compilation database of the main file of \p Sources. The directory
/// of its command leads to a database that .clangd or the editor has named.
static std::optional<IndexLocation>
findProject(const clang::SourceManager &Sources) {
  const auto *Option = findClangdOption("compile-commands-dir");
  const llvm::ErrorOr<std::string> CommandDirectory =
      Sources.getFileManager()
          .getVirtualFileSystem()
          .getCurrentWorkingDirectory();
  for (const std::string &StartPath :
       {Option && !Option->empty() ? getAbsolutePath(*Option) : "",
        CommandDirectory ? *CommandDirectory : "", getMainFilePath(Sources)})
    if (std::optional<IndexLocation> Location = findIndexLocation(StartPath))
      return Location;
  return std::nullopt;
}

namespace {

/// clangd skips the bodies of functions in headers, so the index supplies them.
class EditorFindingProvider final : public FindingProvider {
public:
  AnalysisResult analyzeTranslationUnit(clang::ASTContext &AST,
                                        const ProjectConfig &Config,
                                        llvm::StringRef IndexOption) override {
    instantiateGenericLambdas(AST, Config);
    const std::optional<IndexLocation> Location =
        IndexOption.empty() ? findProject(AST.getSourceManager())
                            : IndexLocation{.IndexPath = IndexOption.str()};
    if (!Location || IndexOption == NoIndex)
      return FindingProvider::analyzeTranslationUnit(AST, Config, NoIndex);

    const bool IsBuiltHere = ShouldBuildIndex && IndexOption.empty();
    BackgroundIndexer::getInstance().addProject(
        *Location, Config.getRepositoryRoot(), IsBuiltHere);
    if (auto ProgramIndex =
            llvm::expectedToOptional(Index::load(Location->IndexPath)))
      return (*ProgramIndex)
          ->analyzeModule(buildModule(AST, Config),
                          Index::Validation::CheckSourcesAndRestoreHeaders);
    // The base class reports why an index cannot be read.
    const bool IsExpected =
        IsBuiltHere ||
        (IndexOption.empty() && !llvm::sys::fs::exists(Location->IndexPath));
    return FindingProvider::analyzeTranslationUnit(
        AST, Config,
        IsExpected ? llvm::StringRef(NoIndex) : Location->IndexPath);
  }

  bool isEditor() const override { return true; }
};

} // namespace
} // namespace spanner_tidy

int main(int Argc, char **Argv) {
  using namespace spanner_tidy;
  // Never destroyed, since clangd's threads may outlive main.
  FindingProvider::setInstance(*new EditorFindingProvider);
  // By default, clangd looks for Clang's builtin headers beside this program.
  if (auto *Option = findClangdOption("resource-dir"))
    Option->setInitialValue(driver::getResourceDirectory());
  // --help lists only the options in clangd's categories.
  if (const auto *Option =
          findClangdOption<llvm::cl::Option>("background-index"))
    ShouldBuildIndex.addCategory(*Option->Categories.front());
  return clang::clangd::clangdMain(Argc, Argv);
}
