//===--- Analyze.cpp - The commands on a whole build ----------------------===//
//
// Implements the default command, `index`, `inventory`, --dump-ir and
// --dump-reached-lines.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Analyze.h"
#include "checks/index/IndexLocation.h"
#include "checks/ir/Printer.h"
#include "checks/support/Paths.h"
#include "driver/commands/CommandInputs.h"
#include "driver/commands/Commands.h"
#include "driver/output/EmitResults.h"
#include "driver/output/ExportDatabase.h"
#include "driver/output/InventoryReport.h"
#include "driver/output/Reports.h"
#include "driver/pipeline/AnalysisPipeline.h"
#include "driver/pipeline/SingleUnitPipeline.h"
#include "driver/review/Review.h"
#include "driver/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

/// Like loadBuild, but it is an error if there is nothing to analyze.
static llvm::Expected<TranslationUnitSet>
loadAnalyzableBuild(const CommandOptions &Options, bool UseCache) {
  llvm::Expected<TranslationUnitSet> UnitSet = loadBuild(Options, UseCache);
  if (!UnitSet)
    return UnitSet;
  if (UnitSet->Units.empty() && UnitSet->InvalidEntries.empty())
    return UnitSet->DatabasePath.empty()
               ? llvm::createStringError(
                     "no C++ file was named, so there is nothing to analyze")
               : makeFileError(
                     UnitSet->DatabasePath,
                     "it lists no C++ file, so there is nothing to analyze");
  if (!UnitSet->Units.empty() &&
      llvm::all_of(UnitSet->Units, [](const TranslationUnit &Unit) {
        return Unit.Settings->EnabledChecks.empty();
      }))
    return llvm::createStringError("no check is enabled, so there is nothing "
                                   "to analyze; see --checks and .clang-tidy");
  return UnitSet;
}

/// Returns the pipeline options, with defaults for the cache and index paths.
static PipelineOptions getPipelineOptions(const CommandOptions &Options,
                                          const TranslationUnitSet &UnitSet) {
  PipelineOptions Pipeline = Options.Pipeline;
  Pipeline.CacheDirectory = getCacheDirectory(Options, UnitSet.DatabasePath);
  if (Pipeline.IndexPath.empty() && UnitSet.IsWholeProgram &&
      !Pipeline.IsExhaustive)
    Pipeline.IndexPath = getDefaultIndexPath(Pipeline.CacheDirectory);
  return Pipeline;
}

CommandResult runLint(const CommandOptions &Options) {
  llvm::Expected<TranslationUnitSet> UnitSet =
      loadAnalyzableBuild(Options, /*UseCache=*/true);
  if (!UnitSet)
    return UnitSet.takeError();
  llvm::Expected<ReviewResult> Review = reviewBuild(
      *UnitSet, getPipelineOptions(Options, *UnitSet), Options.Review);
  if (!Review)
    return Review.takeError();
  writeReports(*Review, Options.Reports);
  return emitResults(std::move(Review->Run), Options.Output,
                     Review->KnownFindingCount);
}

static llvm::Error createParentDirectory(llvm::StringRef File) {
  const std::string Path = getAbsolutePath(File);
  if (const std::error_code EC =
          llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)))
    return makeFileError(File, EC.message());
  return llvm::Error::success();
}

static llvm::Error writeExportedDatabase(const TranslationUnitSet &UnitSet,
                                         llvm::StringRef Directory) {
  const std::string Path = getAbsolutePath("compile_commands.json", Directory);
  if (llvm::sys::fs::equivalent(Path, UnitSet.DatabasePath))
    return makeFileError(
        Path, "--export-database would overwrite the build's own database");
  if (llvm::Error Err = createParentDirectory(Path))
    return Err;
  return writeFile(Path, exportDatabase(UnitSet));
}

CommandResult runIndex(const CommandOptions &Options) {
  llvm::Expected<TranslationUnitSet> UnitSet =
      loadAnalyzableBuild(Options, /*UseCache=*/true);
  if (!UnitSet)
    return UnitSet.takeError();
  if (!UnitSet->IsWholeProgram)
    return llvm::createStringError("'index' needs a compile_commands.json");
  const std::string &ExportDirectory = Options.ExportDirectory;
  if (!ExportDirectory.empty())
    if (llvm::Error Err = writeExportedDatabase(*UnitSet, ExportDirectory))
      return Err;

  PipelineOptions Pipeline = getPipelineOptions(Options, *UnitSet);
  Pipeline.SkipDiagnostics = true;
  // The plugin looks for the index beside the database that clang-tidy reads.
  if (Options.Pipeline.IndexPath.empty())
    Pipeline.IndexPath = getDefaultIndexPath(
        ExportDirectory.empty() ? Pipeline.CacheDirectory
                                : getDefaultCacheDirectory(ExportDirectory));
  if (llvm::Error Err = createParentDirectory(Pipeline.IndexPath))
    return Err;
  RunResult Result = analyzeBuild(*UnitSet, Pipeline);
  llvm::append_range(Result.RunDiagnostics, UnitSet->Warnings);
  return emitResults(std::move(Result), {.IsQuiet = Options.Output.IsQuiet,
                                         .CountsFindings = false});
}

CommandResult runInventory(const CommandOptions &Options) {
  llvm::Expected<TranslationUnitSet> UnitSet =
      loadAnalyzableBuild(Options, /*UseCache=*/true);
  if (!UnitSet)
    return UnitSet.takeError();
  PipelineOptions Pipeline = getPipelineOptions(Options, *UnitSet);
  Pipeline.SkipDiagnostics = true;
  RunResult Result = analyzeBuild(*UnitSet, Pipeline);
  if (Options.Inventory == InventoryFormat::JSON)
    printInventoryJSON(Result.Inventory, llvm::outs());
  else
    printInventoryTable(Result.Inventory, llvm::outs());
  return emitResults(std::move(Result), {.IsQuiet = true});
}

CommandResult runDumpIR(const CommandOptions &Options) {
  llvm::Expected<TranslationUnitSet> UnitSet =
      loadAnalyzableBuild(Options, /*UseCache=*/false);
  if (!UnitSet)
    return UnitSet.takeError();
  RunResult Result =
      buildModules(*UnitSet, Options.Pipeline, [](const ir::Module &Module) {
        ir::printModule(llvm::outs(), Module);
        // The worker that is forked next must not inherit buffered output.
        llvm::outs().flush();
      });
  return emitResults(std::move(Result), {.IsQuiet = true});
}

CommandResult runDumpReachedLines(const CommandOptions &Options) {
  llvm::Expected<TranslationUnitSet> UnitSet =
      loadAnalyzableBuild(Options, /*UseCache=*/false);
  if (!UnitSet)
    return UnitSet.takeError();
  std::vector<ir::Module> Modules;
  RunResult Result =
      buildModules(*UnitSet, Options.Pipeline, [&](const ir::Module &Module) {
        Modules.push_back(Module);
      });
  for (const SourcePosition &Line :
       findReachedLines(llvm::to_vector_of<const ir::Module *>(
           llvm::make_pointer_range(Modules))))
    llvm::outs() << Line.File << ':' << Line.Line << '\n';
  return emitResults(std::move(Result), {.IsQuiet = true});
}

} // namespace spanner_tidy::driver
