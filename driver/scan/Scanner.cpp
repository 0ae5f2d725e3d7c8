//===--- Scanner.cpp - Scanning a unit without parsing it -----------------===//

#include "driver/scan/Scanner.h"
#include "driver/compilation/CompilerFactory.h"
#include "driver/compilation/ImportCollector.h"
#include "driver/scan/DirectiveFilter.h"
#include "driver/scan/HeaderInput.h"
#include "driver/scan/ScanCallbacks.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Config/llvm-config.h"

namespace spanner_tidy::driver {

using namespace clang;

using DirectiveProvider =
    std::function<std::optional<DirectiveList>(FileEntryRef)>;

/// Makes the preprocessor of \p Compiler lex only the directives that
/// \p Provider returns for each file.
static void setDirectiveProvider(CompilerInstance &Compiler,
                                 DirectiveProvider Provider) {
#if LLVM_VERSION_MAJOR >= 22
  struct Getter : DependencyDirectivesGetter {
    explicit Getter(DirectiveProvider Provider)
        : Provider(std::move(Provider)) {}
    std::unique_ptr<DependencyDirectivesGetter>
    cloneFor(FileManager &) override {
      return std::make_unique<Getter>(Provider);
    }
    std::optional<DirectiveList> operator()(FileEntryRef File) override {
      return Provider(File);
    }
    DirectiveProvider Provider;
  };
  Compiler.setDependencyDirectivesGetter(
      std::make_unique<Getter>(std::move(Provider)));
#else
  Compiler.getPreprocessorOpts().DependencyDirectivesForFile =
      std::move(Provider);
#endif
}

namespace {

class ScanAction : public PreprocessOnlyAction {
public:
  ScanAction(RecordingFileSystem &FileSystem, SourceInfoCache &SourceInfos,
             const FileSettings &Settings, ImportCollector &Imports,
             ScanResult &Result)
      : FileSystem(FileSystem), SourceInfos(SourceInfos), Settings(Settings),
        Imports(Imports), Result(Result) {}

  /// Returns the directives to execute for \p File.
  std::optional<DirectiveList> getDirectives(FileEntryRef File) {
    return Filter->selectDirectives(FileSystem.accessFile(File.getName()));
  }

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    auto OwnedFilter = std::make_unique<DirectiveFilter>(PP, SourceInfos);
    Filter = OwnedFilter.get();
    PP.addPPCallbacks(std::move(OwnedFilter));
    auto OwnedCallbacks = std::make_unique<ScanCallbacks>(
        PP, FileSystem, SourceInfos, Settings, Result);
    ScanCallbacks &Callbacks = *OwnedCallbacks;
    PP.addPPCallbacks(std::move(OwnedCallbacks));
    Imports.observePreprocessor(PP);
    PreprocessOnlyAction::ExecuteAction();
    Callbacks.finalizeResult();
    Result.IsComplete = Filter->isExact();
  }

  RecordingFileSystem &FileSystem;
  SourceInfoCache &SourceInfos;
  const FileSettings &Settings;
  ImportCollector &Imports;
  ScanResult &Result;
  DirectiveFilter *Filter = nullptr;
};

} // namespace

ScanResult Scanner::scanUnit(const TranslationUnit &Unit) {
  return scanInput(std::nullopt, Unit.CompileCommand, *Unit.Settings);
}

ScanResult Scanner::scanText(StringRef Text, const Command &CompileCommand,
                             const FileSettings &Settings) {
  return scanInput(Text, CompileCommand, Settings);
}

/// Scans \p Text, or without it the file that \p CompileCommand names.
ScanResult Scanner::scanInput(std::optional<StringRef> Text,
                              const Command &CompileCommand,
                              const FileSettings &Settings) {
  ScanResult Result;
  const auto FileSystem = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(
      SourceInfos.getFileCache());
  ImportCollector Imports(CompileCommand);
  const auto Preprocess = [&](const Command &Input, ScanResult &Output) {
    DiagnosticConsumer ErrorCounter;
    if (const auto Compiler = createCompiler(Input, ErrorCounter, FileSystem)) {
      if (Text && &Input == &CompileCommand)
        setHeaderInput(*Compiler, *Text);
      // One worker scans many units, so it must free each.
      Compiler->getFrontendOpts().DisableFree = false;
      ScanAction Action(*FileSystem, SourceInfos, Settings, Imports, Output);
      setDirectiveProvider(*Compiler, [&](FileEntryRef File) {
        return Action.getDirectives(File);
      });
      if (!Compiler->ExecuteAction(Action))
        Output.IsComplete = false;
    }
  };
  Preprocess(CompileCommand, Result);
  // FileSystem records the files of the imported modules as dependencies.
  while (const std::optional<Command> Interface = Imports.takeNextInterface()) {
    ScanResult Imported;
    Preprocess(*Interface, Imported);
    Result.UsesSpanner |= Imported.UsesSpanner;
    Result.HasMissingInput |= Imported.HasMissingInput;
    Result.IsComplete &= Imported.IsComplete;
  }
  Result.HasMissingInput |= Imports.hasUnknownImport();
  Result.IsComplete &= !Imports.hasUnknownImport();
  Result.CanUseSharedPCH &= !Imports.usesModules();
  Result.CanUseSharedPCH &= Result.IsComplete;
  Result.Dependencies = FileSystem->internDependencies(Dependencies);
  for (const DependencyId Id : Result.Dependencies)
    Result.DependencyDigest += Dependencies[Id].computeKey();
  return Result;
}

} // namespace spanner_tidy::driver
