//===--- AnalysisJob.h - The analysis in a worker ---------------*- C++ -*-===//
//
// Runs the whole-program analysis in a worker process, so that the driver
// survives if it crashes, and caches its result.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_ANALYSISJOB_H
#define SPANNER_TIDY_DRIVER_PIPELINE_ANALYSISJOB_H

#include "checks/checkers/Analyze.h"
#include "checks/index/Index.h"
#include "driver/pipeline/DiskCache.h"
#include "driver/support/WorkerPool.h"

namespace spanner_tidy::driver {

/// Returns the result of analyzing the modules of \p Entries, which must have
/// been verified. It is an error if the worker crashes, for example because it
/// runs out of memory.
llvm::Expected<AnalysisResult>
runAnalysisJob(llvm::ArrayRef<const IndexEntry *> Entries, AnalysisScope Scope,
               DiskCache &Cache, WorkerPool &Workers);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_ANALYSISJOB_H
