//===--- AnalysisPipeline.h - Analyzing a whole build -----------*- C++ -*-===//
//
// The pipeline has four stages:
//
//   1. Scan each unit for its dependencies, or validate the cached scan.
//   2. Parse the units that use Spanner, unless their IR is cached.
//   3. Analyze the program. While other units could change the result, parse
//      them and analyze again.
//   4. Run the clang-tidy checks on each unit that has findings, which builds
//      their fixes and applies NOLINT.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_ANALYSISPIPELINE_H
#define SPANNER_TIDY_DRIVER_PIPELINE_ANALYSISPIPELINE_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/diagnostics/RunResult.h"
#include "driver/pipeline/PipelineOptions.h"

namespace spanner_tidy::driver {

/// Returns the findings of \p UnitSet, and an error or a warning for everything
/// that could not be analyzed.
RunResult analyzeBuild(const TranslationUnitSet &UnitSet,
                       const PipelineOptions &Options);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_ANALYSISPIPELINE_H
