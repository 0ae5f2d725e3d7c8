//===--- TidyModule.cpp - The clang-tidy module ---------------------------===//
//
// Every check is registered as an instance of one class. The first check that
// reaches the end of a translation unit runs the analysis for all of them. Each
// then emits its own findings as diagnostics, with their fix-its.
//
//===----------------------------------------------------------------------===//

#include "checks/diagnostics/CheckRegistry.h"
#include "checks/fixits/FixItBuilder.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/index/Index.h"
#include "checks/support/Version.h"
#include "checks/tidy/FindingProvider.h"
#include "checks/tidy/HeaderFilter.h"
#include "checks/tidy/NoLint.h"
#include "checks/tidy/TidyCommandLine.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

using namespace clang;

namespace spanner_tidy {

namespace {

/// The state that all checks of one translation unit share.
struct SharedAnalysis {
  const ASTContext *AST = nullptr;
  /// Config and FixIts are empty if the configuration is invalid.
  std::optional<ProjectConfig> Config;
  AnalysisResult Result;
  std::optional<FixItBuilder> FixIts;
};

class SpannerCheck : public tidy::ClangTidyCheck {
public:
  SpannerCheck(const CheckInfo &Info, tidy::ClangTidyContext *Context)
      : ClangTidyCheck(Info.Name, Context), Info(Info), TidyContext(*Context),
        IndexOption(Options.getLocalOrGlobal("Index", "")) {}

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    Headers = &PP->getHeaderSearchInfo();
  }
  void storeOptions(tidy::ClangTidyOptions::OptionMap &StoredOptions) override;
  void check(const ast_matchers::MatchFinder::MatchResult &Match) override {
    AST = Match.Context;
  }
  void onEndOfTranslationUnit() override;

private:
  /// Returns the check under whose name a warning about the analysis is
  /// emitted.
  StringRef getWarningCheckName() const;
  /// Sets Analysis, and runs the analysis unless another check already has.
  void ensureAnalyzed();
  /// Returns true if a NOLINT comment at \p Loc names this check or its
  /// counterpart.
  bool isFindingSuppressed(SourceLocation Loc) const;
  DiagnosticIDs::Level getDiagnosticLevel() const;
  void emitFinding(const Finding &Defect);
  /// \p FindingLoc is the location of the diagnostic that has the note.
  void emitNote(const Note &Explanation, SourceLocation FindingLoc);

  const CheckInfo &Info;
  tidy::ClangTidyContext &TidyContext;
  const std::string IndexOption;
  ASTContext *AST = nullptr;
  const HeaderSearch *Headers = nullptr;
  std::shared_ptr<SharedAnalysis> Analysis;
};

class SpannerModule : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    for (const CheckInfo &Info : getAllChecks())
      Factories.registerCheckFactory(
          Info.Name, [&Info](StringRef, tidy::ClangTidyContext *Context) {
            return std::make_unique<SpannerCheck>(Info, Context);
          });
  }

  /// Makes the findings of error-level checks errors. clang-tidy would take a
  /// diagnostic that is emitted as an error for a compiler's: it would exempt
  /// it from the line filter, and apply no fix.
  tidy::ClangTidyOptions getModuleOptions() override {
    std::vector<StringRef> ErrorChecks;
    for (const CheckInfo &Info : getAllChecks())
      if (Info.Level == Severity::Error)
        ErrorChecks.push_back(Info.Name);
    tidy::ClangTidyOptions Options;
    Options.WarningsAsErrors = llvm::join(ErrorChecks, ",");
    return Options;
  }
};

} // namespace

static const tidy::ClangTidyModuleRegistry::Add<SpannerModule>
    Registration("spanner-module", "Finds misuse of Cloud Spanner.");

void SpannerCheck::storeOptions(
    tidy::ClangTidyOptions::OptionMap &StoredOptions) {
  Options.store(StoredOptions, "Index", IndexOption);
  // A cache of clang-tidy results hashes the output of --dump-config, but not
  // the plugin, the rules or the index. These options make its key depend on
  // them.
  const std::string SourceFile = getFirstSourceArgument();
  Expected<ProjectConfig> Config = ProjectConfig::load(SourceFile);
  Options.store(StoredOptions, "Rules",
                getVersion().str() + "-" +
                    (Config ? llvm::utohexstr(Config->getRules().Digest)
                            : toString(Config.takeError())));
  if (const std::string Path = selectIndex(IndexOption, SourceFile);
      !Path.empty()) {
    auto ProgramIndex = Index::load(Path);
    Options.store(StoredOptions, "IndexDigest",
                  ProgramIndex
                      ? llvm::utohexstr((*ProgramIndex)->computeStateDigest())
                      : toString(ProgramIndex.takeError()));
  }
}

StringRef SpannerCheck::getWarningCheckName() const {
  for (const CheckInfo &Check : getAllChecks())
    if (Check.Level == Severity::Warning &&
        TidyContext.isCheckEnabled(Check.Name))
      return Check.Name;
  return Info.Name;
}

void SpannerCheck::ensureAnalyzed() {
  // The checks own the analysis, so it is freed with the translation unit.
  static thread_local std::weak_ptr<SharedAnalysis> LatestAnalysis;
  Analysis = LatestAnalysis.lock();
  if (Analysis && Analysis->AST == AST)
    return;
  LatestAnalysis = Analysis = std::make_shared<SharedAnalysis>();
  Analysis->AST = AST;

  const SourceManager &Sources = AST->getSourceManager();
  if (llvm::Error Err = ProjectConfig::load(getMainFilePath(Sources))
                            .moveInto(Analysis->Config)) {
    diag(Sources.getLocForStartOfFile(Sources.getMainFileID()), "%0",
         DiagnosticIDs::Error)
        << toString(std::move(Err));
    return;
  }
  FindingProvider &Provider = FindingProvider::getInstance();
  Analysis->Result =
      Provider.analyzeTranslationUnit(*AST, *Analysis->Config, IndexOption);
  Analysis->FixIts.emplace(*AST, *Headers, *Analysis->Config,
                           Provider.getFixStyle(), areDiagsSelfContained(),
                           Provider.getPrecompiledDefinitions());
  for (const IncompleteFunction &Function :
       Analysis->Result.IncompleteFunctions)
    TidyContext.diag(getWarningCheckName(),
                     getSourceLocation(Function.Position, *AST), "%0")
        << Function.Message;
}

void SpannerCheck::onEndOfTranslationUnit() {
  if (!AST)
    return;
  ensureAnalyzed();
  for (const Finding &Defect : Analysis->Result.Findings)
    if (Defect.Check == Info.Id)
      emitFinding(Defect);
}

bool SpannerCheck::isFindingSuppressed(SourceLocation Loc) const {
  const SourceManager &Sources = AST->getSourceManager();
  return Loc.isValid() &&
         (isSuppressedByNoLint(Info.Name, Loc, Sources) ||
          (Info.Counterpart &&
           isSuppressedByNoLint(getCheckName(*Info.Counterpart), Loc,
                                Sources)));
}

DiagnosticIDs::Level SpannerCheck::getDiagnosticLevel() const {
  // WarningsAsErrors does not apply to a remark.
  return Info.Level == Severity::Advice &&
                 !TidyContext.treatAsError(Info.Name) &&
                 !FindingProvider::getInstance().isEditor()
             ? DiagnosticIDs::Remark
             : DiagnosticIDs::Warning;
}

void SpannerCheck::emitFinding(const Finding &Defect) {
  SourceManager &Sources = AST->getSourceManager();
  const SourceLocation Loc = getSourceLocation(Defect.Position, *AST);
  markAsUserHeader(Loc, Sources);
  if (isFindingSuppressed(Loc))
    return;

  // The edits of a suggestion are attached to a note, so that --fix skips them.
  const FixIt Fix = Analysis->FixIts->buildFixIt(Defect);
  const StringRef FixNote =
      Fix.Suggestion.empty() && FindingProvider::getInstance().isEditor()
          ? Fix.Title
          : Fix.Suggestion;
  diag(Loc, "%0", getDiagnosticLevel())
      << Defect.Message
      << (FixNote.empty() ? ArrayRef(Fix.Hints) : ArrayRef<FixItHint>());
  for (const Note &Explanation : Defect.Notes)
    emitNote(Explanation, Loc);
  if (!FixNote.empty() && !Fix.Hints.empty())
    diag(Loc, "%0", DiagnosticIDs::Note) << FixNote << Fix.Hints;
  if (const SourceLocation IncludeLoc = findIncludeNoteLocation(
          Loc, Sources, *Analysis->Config, TidyContext.getOptions());
      IncludeLoc.isValid())
    diag(IncludeLoc, "its file is included from here", DiagnosticIDs::Note);
}

void SpannerCheck::emitNote(const Note &Explanation,
                            SourceLocation FindingLoc) {
  // The file of the note may be missing, as in a build sandbox. Also,
  // clang-tidy drops a note on a line with NOLINT, and all notes after it. In
  // both cases, the position becomes a part of the message.
  const SourceLocation Loc = getSourceLocation(Explanation.Position, *AST);
  if (Loc.isValid() &&
      !isSuppressedByNoLint(Info.Name, Loc, AST->getSourceManager()))
    diag(Loc, "%0", DiagnosticIDs::Note) << Explanation.Message;
  else
    diag(FindingLoc, "%0:%1: %2", DiagnosticIDs::Note)
        << Explanation.Position.File << Explanation.Position.Line
        << Explanation.Message;
}

} // namespace spanner_tidy
