//===--- UnitParser.cpp - From a unit to its diagnostics ------------------===//

#include "driver/parse/UnitParser.h"
#include "checks/tidy/FindingProvider.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "driver/compilation/CompilerFactory.h"
#include "driver/parse/DiagnosticConverter.h"
#include "driver/parse/PCHLoading.h"
#include "driver/parse/ParseAction.h"
#include "driver/scan/HeaderInput.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

namespace spanner_tidy::driver {

using namespace clang;

namespace {

/// Supplies the clang-tidy module with findings that the whole-program analysis
/// has already computed.
class PrecomputedFindingProvider : public FindingProvider {
public:
  PrecomputedFindingProvider(const ParseAction &Action, FixStyle Style)
      : Action(Action), Style(Style) {}

  AnalysisResult analyzeTranslationUnit(ASTContext &, const ProjectConfig &,
                                        StringRef) override {
    return {.Findings = Action.getFindings()};
  }

  ArrayRef<const NamedDecl *> getPrecompiledDefinitions() const override {
    return Action.getPrecompiledDefinitions();
  }

  FixStyle getFixStyle() const override { return Style; }

private:
  const ParseAction &Action;
  FixStyle Style;
};

} // namespace

/// Creates the engine through which the checks of \p Context report to
/// \p Consumer.
static std::unique_ptr<DiagnosticsEngine>
createTidyDiagnostics(tidy::ClangTidyContext &Context,
                      DiagnosticConsumer &Consumer) {
#if LLVM_VERSION_MAJOR >= 22
  auto Options = std::make_unique<DiagnosticOptions>();
  auto Engine = std::make_unique<DiagnosticsEngine>(
      DiagnosticIDs::create(), *Options, &Consumer, /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(Options), Engine.get());
#else
  auto Engine = std::make_unique<DiagnosticsEngine>(
      new DiagnosticIDs, new DiagnosticOptions, &Consumer,
      /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(Engine.get());
#endif
  return Engine;
}

static Diagnostic makeCompileFailureError(const TranslationUnit &Unit) {
  Diagnostic Error =
      makeError(Unit.File + ": not analyzed, because it does not compile");
  if (!Unit.CompileCommand.QueryFailure.empty())
    Error.Notes.push_back({.Text = Unit.CompileCommand.QueryFailure});
  return Error;
}

ParseResult parseUnit(const TranslationUnit &Unit, const ParseMode &Mode,
                      FindingCallback GetFindings) {
  tidy::ClangTidyContext TidyContext(
      std::make_unique<tidy::DefaultOptionsProvider>(
          tidy::ClangTidyGlobalOptions(), Unit.Settings->TidyOptions));
  tidy::ClangTidyDiagnosticConsumer Consumer(
      TidyContext, nullptr, /*RemoveIncompatibleErrors=*/false);
  const auto Engine = createTidyDiagnostics(TidyContext, Consumer);

  const std::unique_ptr<CompilerInstance> Compiler =
      Mode.PCH ? createCompilerWithPCH(Unit.CompileCommand, *Mode.PCH, Consumer,
                                       Mode.FileSystem)
               : createCompiler(Unit.CompileCommand, Consumer, Mode.FileSystem);
  if (!Compiler)
    return {.Status = ParseStatus::Failed,
            .Diagnostics = {makeError(
                Unit.File + ": Clang cannot use its compile command: " +
                llvm::join(Unit.CompileCommand.getArguments(), " "))}};
  if (Mode.SelectUnit)
    setHeaderInput(*Compiler, "");
  Compiler->getFrontendOpts().DisableFree = true;
  Compiler->getFrontendOpts().SkipFunctionBodies = Mode.SkipThirdPartyBodies;
  // After an error the unit is parsed again, so the rest of this parse is moot.
  Compiler->getDiagnostics().setErrorsAsFatal(Mode.SkipThirdPartyBodies);

  ParseAction Action(Unit.Settings->Config, Mode, GetFindings, TidyContext);
  PrecomputedFindingProvider Provider(Action, Mode.Fixes);
  FindingProvider::setInstance(Provider);
  Compiler->ExecuteAction(Action);

  ParseResult Result{.Status = Action.getStatus()};
  const DiagnosticConverter Converter(
      *Compiler, *Unit.Settings, Action.getUserFiles(), Action.getFindings());
  for (const tidy::ClangTidyError &Error : Consumer.take())
    Result.Diagnostics.push_back(Converter.convertError(Error));
  if (Result.Status == ParseStatus::Failed)
    Result.Diagnostics.push_back(makeCompileFailureError(Unit));
  return Result;
}

} // namespace spanner_tidy::driver
