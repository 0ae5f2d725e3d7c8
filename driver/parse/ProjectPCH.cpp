//===--- ProjectPCH.cpp - Precompiling user headers -----------------------===//

#include "driver/parse/ProjectPCH.h"
#include "checks/frontend/UserDefinitions.h"
#include "checks/support/Serialization.h"
#include "driver/parse/CodeClassifier.h"
#include "driver/parse/InstantiationRecorder.h"
#include "driver/parse/PCHLoading.h"
#include "driver/parse/PCHLookups.h"
#include "driver/parse/PCHWriter.h"
#include "driver/scan/HeaderInput.h"
#include "driver/scan/RecordingFileSystem.h"
#include "driver/scan/Scanner.h"
#include "clang/Serialization/ASTWriter.h"

namespace spanner_tidy::driver {

using namespace clang;

namespace {

/// Maps locations to the elements of SharedPCH::Headers.
class HeaderLocator {
public:
  HeaderLocator(const SharedPCH &PCH, const DependencyTable &Dependencies) {
    for (const Dependency &File : Dependencies.getUserFiles(PCH.Dependencies))
      if (std::ranges::contains(PCH.Headers, File.StateDigest,
                                &HeaderVariant::File))
        HeadersByPath[File.RealPath] = File.StateDigest;
  }

  /// Returns the innermost header that contains or includes \p Loc, or 0.
  uint64_t findHeader(SourceLocation Loc, const SourceManager &Sources) {
    if (Loc.isInvalid())
      return 0;
    const FileID File = Sources.getFileID(Sources.getExpansionLoc(Loc));
    if (const auto It = HeadersById.find(File); It != HeadersById.end())
      return It->second;
    uint64_t Header = HeadersByPath.lookup(getCanonicalPath(File, Sources));
    if (!Header)
      Header = findHeader(Sources.getIncludeLoc(File), Sources);
    return HeadersById[File] = Header;
  }

private:
  llvm::StringMap<uint64_t> HeadersByPath;
  llvm::DenseMap<FileID, uint64_t> HeadersById;
};

class WriteProjectPCHAction : public WritePCHAction {
public:
  WriteProjectPCHAction(const ProjectConfig &Config, HeaderLocator &Locator,
                        const DependencyTable &Dependencies, SharedPCH &Result)
      : WritePCHAction(&Config, Result), Config(Config), Locator(Locator) {
    GenericHeaders = collectGenericHeaders(Result.Headers, Result.Dependencies,
                                           Dependencies);
  }

private:
  void addConsumers(ConsumerList &Consumers) override {
    Consumers.push_back(
        std::make_unique<InstantiationRecorder>(Instantiations));
  }

  uint64_t findHeaderToReject(SourceLocation Loc) override {
    return Locator.findHeader(Loc, getCompilerInstance().getSourceManager());
  }

  void ExecuteAction() override {
    restrictPCHLookups(getCompilerInstance());
    WritePCHAction::ExecuteAction();
  }

  void describePCH(ASTWriter &Writer) override {
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred())
      return;
    ASTContext &AST = getCompilerInstance().getASTContext();
    const SourceManager &Sources = AST.getSourceManager();
    RuleMatcher Rules(AST, Config);
    forEachUserDefinition(AST, Rules, [&](const NamedDecl &Definition) {
      uint64_t Header =
          Locator.findHeader(Instantiations.lookup(&Definition), Sources);
      if (!Header)
        Header = Locator.findHeader(Definition.getLocation(), Sources);
      if (!Definition.isTemplated())
        Result.Definitions.push_back(
            {.Header = Header,
             .DeclId = Writer.getDeclID(&Definition).getRawValue(),
             .IsVariable = isa<VarDecl>(Definition)});
    });
  }

  const ProjectConfig &Config;
  HeaderLocator &Locator;
  InstantiationMap Instantiations;
};

} // namespace

uint64_t ProjectPCHSource::computeDigest() const {
  return spanner_tidy::computeDigest(CompileCommand, Text, Base->Path,
                                     Settings->ModuleDigest, Headers);
}

/// Returns the files of those of \p Expected that \p Actual lacks.
static std::vector<uint64_t>
findChangedHeaders(ArrayRef<HeaderVariant> Expected,
                   ArrayRef<HeaderVariant> Actual) {
  std::vector<uint64_t> Files;
  for (const HeaderVariant &Header : Expected)
    if (!std::ranges::contains(Actual, Header.Digest, &HeaderVariant::Digest))
      Files.push_back(Header.File);
  return Files;
}

SharedPCH buildProjectPCH(const ProjectPCHSource &Source, StringRef Path,
                          FileCache &Files, DependencyTable &Dependencies) {
  Command CompileCommand = Source.CompileCommand;
  CompileCommand.File = HeaderInputFile;
  ScanResult Scan =
      Scanner(Files, Dependencies)
          .scanText(Source.Text, CompileCommand, *Source.Settings);
  SharedPCH Result{.Path = Path.str(),
                   .SourceDigest = Source.computeDigest(),
                   .LanguageFlags = CompileCommand.LanguageFlags,
                   .MacroFlags = CompileCommand.Macros,
                   .Dependencies = std::move(Scan.Dependencies),
                   .RejectedHeaders =
                       findChangedHeaders(Source.Headers, Scan.Headers),
                   .BasePath = Source.Base->Path,
                   .SettingsDigest = Source.Settings->ModuleDigest,
                   .Headers = Scan.Headers};
  if (!Result.RejectedHeaders.empty())
    return Result;

  HeaderLocator Locator(Result, Dependencies);
  DiagnosticConsumer ErrorCounter;
  if (const auto Compiler = createCompilerWithPCH(
          CompileCommand, *Source.Base, ErrorCounter,
          llvm::makeIntrusiveRefCnt<RecordingFileSystem>(Files)))
    WriteProjectPCHAction(Source.Settings->Config, Locator, Dependencies,
                          Result)
        .compileAndWrite(*Compiler, Source.Text);
  return Result;
}

} // namespace spanner_tidy::driver
