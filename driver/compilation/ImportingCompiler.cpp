//===--- ImportingCompiler.cpp - A compiler that finds modules ------------===//

#include "driver/compilation/ImportingCompiler.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Config/llvm-config.h"

namespace spanner_tidy::driver {

std::string getModuleName(clang::ModuleIdPath Path) {
  // The whole dotted name is one identifier.
#if LLVM_VERSION_MAJOR >= 22
  return Path.front().getIdentifierInfo()->getName().str();
#else
  return Path.front().first->getName().str();
#endif
}

clang::ModuleLoadResult ImportingCompiler::loadModule(
    clang::SourceLocation ImportLoc, clang::ModuleIdPath Path,
    clang::Module::NameVisibilityKind Visibility, bool IsInclusionDirective) {
  if (Interfaces && !IsInclusionDirective) {
    clang::HeaderSearchOptions &Search = getHeaderSearchOpts();
    std::vector<std::string> IncludeDirectories;
    for (const clang::HeaderSearchOptions::Entry &Entry : Search.UserEntries)
      IncludeDirectories.push_back(Entry.Path);
    const std::string Name = getModuleName(Path);
    if (llvm::Error Error =
            Interfaces->loadInterface(Name, IncludeDirectories)) {
      // clang-tidy's consumer does not know this engine's custom diagnostics,
      // and the text of this built-in one is its argument.
      getDiagnostics().Report(ImportLoc, clang::diag::err_pp_hash_error)
          << "cannot import the module '" + Name +
                 "': " + toString(std::move(Error));
    } else {
      Search.PrebuiltModuleFiles.insert(Interfaces->getPaths().begin(),
                                        Interfaces->getPaths().end());
      if (OnImport)
        OnImport(Name);
    }
  }
  return CompilerInstance::loadModule(ImportLoc, Path, Visibility,
                                      IsInclusionDirective);
}

} // namespace spanner_tidy::driver
