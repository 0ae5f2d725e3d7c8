//===--- SingleUnitPipeline.h - One unit, without a cache -------*- C++ -*-===//
//
// A build system runs the stages of the analysis as separate actions, each of
// which processes one unit and uses no cache. This pipeline serves them, and
// --dump-ir.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_SINGLEUNITPIPELINE_H
#define SPANNER_TIDY_DRIVER_PIPELINE_SINGLEUNITPIPELINE_H

#include "checks/ir/Module.h"
#include "driver/diagnostics/RunResult.h"
#include "driver/pipeline/ParseScheduler.h"

namespace spanner_tidy::driver {

/// Parses one unit, and retains its AST until the findings are known.
class SingleUnitPipeline {
public:
  /// Builds the IR of \p SourceUnit. Of \p BaseOptions, only IsExhaustive and
  /// Fixes apply.
  SingleUnitPipeline(TranslationUnit SourceUnit,
                     const PipelineOptions &BaseOptions);

  /// Returns the unit's IR, or nothing if the unit does not compile.
  const std::optional<IndexEntry> &getIndexEntry() const { return Task.Entry; }

  /// Returns the path through which the compiler reached \p CanonicalPath,
  /// relative to the working directory. In a sandbox, that is a symbolic link
  /// whose target differs between machines.
  std::string getPortablePath(llvm::StringRef CanonicalPath) const;

  /// Converts \p Findings to diagnostics. Requires that the unit has IR.
  void checkFindings(std::vector<Finding> Findings);

  RunResult getResult() const;

private:
  TranslationUnit Unit;
  PipelineOptions Options;
  DiskCache DisabledCache;
  ProgressBar Progress;
  ScanCache Scans;
  WorkerPool Workers;
  ParseScheduler Scheduler;
  ParseTask Task;
};

/// Builds the IR of each selected unit of \p UnitSet, in order of file, and
/// passes it to \p Consume. The result has the errors and the file statistics.
RunResult buildModules(const TranslationUnitSet &UnitSet,
                       const PipelineOptions &Options,
                       llvm::function_ref<void(const ir::Module &)> Consume);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_SINGLEUNITPIPELINE_H
