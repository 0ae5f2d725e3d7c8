//===--- PipelineOptions.h - Options of an analysis run ---------*- C++ -*-===//
//
// Declares the options that the analysis pipelines share.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_PIPELINEOPTIONS_H
#define SPANNER_TIDY_DRIVER_PIPELINE_PIPELINEOPTIONS_H

#include "checks/fixits/FixStyle.h"
#include "driver/support/Files.h"
#include "driver/support/ProgressBar.h"
#include <cstdint>
#include <string>

namespace spanner_tidy::driver {

struct PipelineOptions {
  /// The number of worker processes that run at the same time.
  unsigned JobCount = 1;
  /// Whether to parse every unit in full, and to use no cache.
  bool IsExhaustive = false;
  /// Whether to stop after the analysis, without converting its findings to
  /// diagnostics.
  bool SkipDiagnostics = false;
  ProgressStyle Progress = ProgressStyle::None;
  FixStyle Fixes = FixStyle::Best;
  std::string CacheDirectory;
  uint64_t MaxCacheBytes = 0;
  /// The path at which to write the index, or empty.
  std::string IndexPath;
  /// File contents that replace those on disk.
  FileOverrides Overrides;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_PIPELINEOPTIONS_H
