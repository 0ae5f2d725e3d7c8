//===--- FindingProvider.cpp - The source of findings ---------------------===//

#include "checks/tidy/FindingProvider.h"
#include "checks/checkers/Analyze.h"
#include "checks/index/Index.h"
#include "checks/index/IndexLocation.h"
#include "checks/support/Paths.h"
#include "checks/syntactic/BuildModule.h"
#include "checks/tidy/TidyCommandLine.h"
#include "llvm/Support/FileSystem.h"

namespace spanner_tidy {

std::string selectIndex(llvm::StringRef IndexOption,
                        llvm::StringRef SourceFile) {
  if (!IndexOption.empty())
    return IndexOption == NoIndex ? "" : IndexOption.str();
  const std::string BuildPath = getBuildPathArgument();
  const std::optional<IndexLocation> Location = findIndexLocation(
      BuildPath.empty() ? getCanonicalPath(SourceFile) : BuildPath);
  return Location && llvm::sys::fs::exists(Location->IndexPath)
             ? Location->IndexPath
             : "";
}

AnalysisResult
FindingProvider::analyzeTranslationUnit(clang::ASTContext &AST,
                                        const ProjectConfig &Config,
                                        llvm::StringRef IndexOption) {
  const ir::Module Module = buildModule(AST, Config);
  const std::string IndexPath = selectIndex(IndexOption, Module.getMainFile());
  if (IndexPath.empty())
    return analyzeProgram(&Module, AnalysisScope::Partial);
  auto ProgramIndex = Index::load(IndexPath);
  if (ProgramIndex) {
    AnalysisResult Result =
        (*ProgramIndex)->analyzeModule(Module, Index::Validation::CheckSources);
    // The index has neither the sources in other languages nor those that
    // became relevant after it was written, so --fix must not rely on their
    // absence.
    for (Finding &Defect : Result.Findings)
      Defect.Conditions.IsWholeProgram = false;
    return Result;
  }

  AnalysisResult Result = analyzeProgram(&Module, AnalysisScope::Partial);
  Result.IncompleteFunctions.push_back(
      {.Position = {.File = Module.getMainFile(), .Line = 1, .Column = 1},
       .Message = "this file was analyzed alone, because the index cannot be "
                  "read: " +
                  toString(ProgramIndex.takeError()),
       .MainFile = Module.getMainFile()});
  return Result;
}

static FindingProvider *&getInstancePointer() {
  static FindingProvider DefaultProvider;
  static FindingProvider *Instance = &DefaultProvider;
  return Instance;
}

FindingProvider &FindingProvider::getInstance() {
  return *getInstancePointer();
}

void FindingProvider::setInstance(FindingProvider &Provider) {
  getInstancePointer() = &Provider;
}

} // namespace spanner_tidy
