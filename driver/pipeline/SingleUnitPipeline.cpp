//===--- SingleUnitPipeline.cpp - One unit, without a cache ---------------===//

#include "driver/pipeline/SingleUnitPipeline.h"
#include "checks/support/Paths.h"

namespace spanner_tidy::driver {

SingleUnitPipeline::SingleUnitPipeline(TranslationUnit SourceUnit,
                                       const PipelineOptions &BaseOptions)
    : Unit(std::move(SourceUnit)),
      Options{.JobCount = 1,
              .IsExhaustive = BaseOptions.IsExhaustive,
              .Fixes = BaseOptions.Fixes},
      Progress(ProgressStyle::None), Scans(DisabledCache, /*BuildName=*/""),
      Workers(Options.JobCount),
      Scheduler(Options, Scans, DisabledCache, Workers, Progress) {
  // The IR may contain __FILE__, and must not depend on the working directory.
  Unit.CompileCommand.CodeGenFlags.push_back(
      "-fmacro-prefix-map=" + getAbsolutePath(".") + "/=");
  Task.Unit = &Unit;
  Task.Scan =
      Scans.scanUnits(Unit, Options.JobCount, Workers, Progress).front();
  Scheduler.runTasks(&Task);
}

std::string
SingleUnitPipeline::getPortablePath(llvm::StringRef CanonicalPath) const {
  for (const DependencyId Id : Task.Scan->Dependencies)
    if (const Dependency &File = Scans.getDependencies()[Id];
        File.RealPath == CanonicalPath)
      return getRelativePath(File.Path);
  return getRelativePath(CanonicalPath);
}

void SingleUnitPipeline::checkFindings(std::vector<Finding> Findings) {
  Task.Findings = std::move(Findings);
  if (!Task.Findings.empty())
    Scheduler.runTasks(&Task);
}

RunResult SingleUnitPipeline::getResult() const {
  RunResult Result;
  FileStatistics &Statistics = Result.Statistics;
  ++(Task.HasFailed ? Statistics.FailedCount : Statistics.ParsedCount);
  for (const Diagnostic &Diag : Task.Diagnostics)
    (Diag.isFinding() ? Result.Findings : Result.RunDiagnostics)
        .push_back(Diag);
  return Result;
}

RunResult buildModules(const TranslationUnitSet &UnitSet,
                       const PipelineOptions &Options,
                       llvm::function_ref<void(const ir::Module &)> Consume) {
  RunResult Result;
  const auto AddFailure = [&](llvm::ArrayRef<Diagnostic> Errors) {
    ++Result.Statistics.FailedCount;
    llvm::append_range(Result.RunDiagnostics, Errors);
  };
  for (const InvalidEntry &Entry : UnitSet.InvalidEntries)
    if (UnitSet.isSelected(Entry.File))
      AddFailure(Entry.Error);

  for (const TranslationUnit &Unit : UnitSet.Units) {
    if (!UnitSet.isSelected(Unit.File))
      continue;
    const SingleUnitPipeline Pipeline(Unit, Options);
    const std::optional<IndexEntry> &Entry = Pipeline.getIndexEntry();
    if (!Entry) {
      AddFailure(Pipeline.getResult().RunDiagnostics);
      continue;
    }
    llvm::Expected<ir::Module> Module =
        ir::deserializeModule(Entry->SerializedModule);
    if (!Module) {
      AddFailure(makeError(Unit.File + ": " + toString(Module.takeError())));
      continue;
    }
    ++Result.Statistics.ParsedCount;
    Consume(*Module);
  }
  return Result;
}

} // namespace spanner_tidy::driver
