//===--- ImportCollector.cpp - The modules that a unit imports ------------===//

#include "driver/compilation/ImportCollector.h"
#include "driver/compilation/ImportingCompiler.h"
#include "driver/compilation/ModuleCatalog.h"
#include "clang/Lex/Preprocessor.h"

namespace spanner_tidy::driver {

class ImportCollector::Callbacks final : public clang::PPCallbacks {
public:
  Callbacks(ImportCollector &Collector, const clang::Preprocessor &PP)
      : Collector(Collector), PP(PP) {}

  void moduleImport(clang::SourceLocation, clang::ModuleIdPath Path,
                    const clang::Module *) override {
    if (!Path.empty())
      Collector.addImport(getModuleName(Path));
  }

  void EndOfMainFile() override {
    Collector.UsesModules |= PP.isInNamedModule();
    // An implementation unit imports its interface implicitly.
    if (PP.isInImplementationUnit())
      Collector.addImport(PP.getNamedModuleName());
  }

private:
  ImportCollector &Collector;
  const clang::Preprocessor &PP;
};

void ImportCollector::observePreprocessor(clang::Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Callbacks>(*this, PP));
}

void ImportCollector::addImport(llvm::StringRef Name) {
  UsesModules = true;
  if (isStandardModule(Name) || !Names.insert(Name).second)
    return;
  std::optional<Command> Interface =
      Importer.Modules ? Importer.Modules->findInterface(Name, Importer)
                       : std::nullopt;
  if (Interface)
    PendingInterfaces.push_back(std::move(*Interface));
  else
    HasUnknownImport = true;
}

std::optional<Command> ImportCollector::takeNextInterface() {
  if (PendingInterfaces.empty())
    return std::nullopt;
  Command Interface = std::move(PendingInterfaces.back());
  PendingInterfaces.pop_back();
  return Interface;
}

} // namespace spanner_tidy::driver
