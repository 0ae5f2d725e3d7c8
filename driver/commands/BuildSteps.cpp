//===--- BuildSteps.cpp - extract, link and check -------------------------===//
//
// These commands run the stages of the analysis as separate actions of a build
// system. Each reads only its arguments and the files that they include, uses
// no cache, and writes paths relative to the working directory.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Analyze.h"
#include "checks/index/Index.h"
#include "checks/ir/Module.h"
#include "checks/support/Format.h"
#include "checks/support/Serialization.h"
#include "checks/support/Version.h"
#include "driver/commands/CommandInputs.h"
#include "driver/commands/Commands.h"
#include "driver/output/EmitResults.h"
#include "driver/pipeline/SingleUnitPipeline.h"
#include "driver/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/iterator.h"
#include "llvm/Support/FileSystem.h"

namespace spanner_tidy::driver {

/// Returns the translation unit of the one file in \p Options, or std::nullopt
/// if that file is excluded or is not C++.
static llvm::Expected<std::optional<TranslationUnit>>
loadSingleUnit(const CommandOptions &Options) {
  if (Options.Files.size() != 1 ||
      llvm::sys::fs::is_directory(Options.Files.front()))
    return llvm::createStringError("name exactly one source file");
  llvm::Expected<TranslationUnitSet> UnitSet =
      loadBuild(Options, /*UseCache=*/false);
  if (!UnitSet)
    return UnitSet.takeError();
  for (const InvalidEntry &Entry : UnitSet->InvalidEntries)
    if (UnitSet->isSelected(Entry.File))
      return llvm::createStringError(Entry.Error.Message.Text);
  for (TranslationUnit &Unit : UnitSet->Units)
    if (UnitSet->isSelected(Unit.File))
      return std::move(Unit);
  return std::nullopt;
}

/// Returns the first line of a file that `extract` writes.
static std::string getExtractFormatName() {
  return std::format("spanner-tidy IR 2 {}\n", getVersion());
}

static CommandResult writeStepOutput(const CommandOptions &Options,
                                     llvm::StringRef Contents) {
  if (llvm::Error Err = writeFile(Options.OutputPath, Contents))
    return Err;
  return ExitStatus::Clean;
}

CommandResult runExtract(const CommandOptions &Options) {
  llvm::Expected<std::optional<TranslationUnit>> Unit = loadSingleUnit(Options);
  if (!Unit)
    return Unit.takeError();
  // The list is empty for a file that is not analyzed.
  std::vector<IndexEntry> Entries;
  if (*Unit) {
    const SingleUnitPipeline Pipeline(std::move(**Unit), Options.Pipeline);
    if (!Pipeline.getIndexEntry())
      return emitResults(Pipeline.getResult(), Options.Output);
    IndexEntry &Entry = Entries.emplace_back(*Pipeline.getIndexEntry());
    llvm::Expected<ir::Module> Module =
        ir::deserializeModule(Entry.SerializedModule);
    if (!Module)
      return Module.takeError();
    for (std::string &Path : Module->Paths)
      Path = Pipeline.getPortablePath(Path);
    for (SourceVersion &Source : Entry.Sources)
      Source.File = Pipeline.getPortablePath(Source.File);
    Entry.SerializedModule = ir::serializeModule(*Module);
  }
  return writeStepOutput(
      Options, addChecksumHeader(getExtractFormatName(), toBytes(Entries)));
}

static llvm::Expected<std::vector<IndexEntry>>
readExtractedEntries(llvm::StringRef Path) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  const std::optional<llvm::StringRef> Payload =
      stripChecksumHeader(getExtractFormatName(), (*Buffer)->getBuffer());
  std::vector<IndexEntry> Entries;
  if (!Payload || !fromBytes(*Payload, Entries))
    return makeFileError(
        Path, "it is corrupt, or not written by 'extract' of this version");
  return Entries;
}

CommandResult runLink(const CommandOptions &Options) {
  if (Options.Files.empty())
    return llvm::createStringError("name the files that 'extract' wrote");
  std::vector<IndexEntry> Entries;
  std::vector<ir::Module> Modules;
  for (const std::string &Path : Options.Files) {
    llvm::Expected<std::vector<IndexEntry>> FileEntries =
        readExtractedEntries(Path);
    if (!FileEntries)
      return FileEntries.takeError();
    for (IndexEntry &Entry : *FileEntries) {
      if (llvm::Error Err = ir::deserializeModule(Entry.SerializedModule)
                                .moveInto(Modules.emplace_back()))
        return makeFileError(Path, toString(std::move(Err)));
      Entries.push_back(std::move(Entry));
    }
  }
  const AnalysisResult Result = analyzeProgram(
      llvm::to_vector_of<const ir::Module *>(llvm::make_pointer_range(Modules)),
      AnalysisScope::WholeProgram);
  const auto EntryPointers = llvm::make_pointer_range(Entries);
  return writeStepOutput(
      Options,
      serializeIndex({EntryPointers.begin(), EntryPointers.end()}, Result));
}

CommandResult runCheck(const CommandOptions &Options) {
  if (Options.Pipeline.IndexPath.empty())
    return llvm::createStringError(
        "'check' needs --index, as written by 'link'");
  auto ProgramIndex = Index::load(Options.Pipeline.IndexPath);
  if (!ProgramIndex)
    return ProgramIndex.takeError();
  llvm::Expected<std::optional<TranslationUnit>> Unit = loadSingleUnit(Options);
  if (!Unit)
    return Unit.takeError();
  if (!*Unit || (*ProgramIndex)->isKnownClean((*Unit)->File))
    return emitResults({.Statistics = {.SkippedCount = 1}}, Options.Output);

  SingleUnitPipeline Pipeline(std::move(**Unit), Options.Pipeline);
  AnalysisResult Analysis;
  if (const std::optional<IndexEntry> &Entry = Pipeline.getIndexEntry()) {
    llvm::Expected<ir::Module> Module =
        ir::deserializeModule(Entry->SerializedModule);
    if (!Module)
      return Module.takeError();
    // The build system keeps the index up to date, and a sandbox lacks the
    // sources of the other entries.
    Analysis = (*ProgramIndex)->analyzeModule(*Module, Index::Validation::None);
    Pipeline.checkFindings(std::move(Analysis.Findings));
  }
  RunResult Result = Pipeline.getResult();
  for (const IncompleteFunction &Function : Analysis.IncompleteFunctions)
    Result.RunDiagnostics.push_back(
        makeError(Function.Message, Function.Position));
  return emitResults(std::move(Result), Options.Output);
}

} // namespace spanner_tidy::driver
