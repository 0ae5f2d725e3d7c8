//===--- RunResult.h - The result of analyzing a build ----------*- C++ -*-===//
//
// The pipeline produces a RunResult, and the output formats consume it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_DIAGNOSTICS_RUNRESULT_H
#define SPANNER_TIDY_DRIVER_DIAGNOSTICS_RUNRESULT_H

#include "checks/diagnostics/AnalysisResult.h"
#include "driver/diagnostics/Diagnostic.h"
#include "llvm/ADT/StringSet.h"
#include <cstdint>
#include <vector>

namespace spanner_tidy::driver {

/// Each translation unit counts in exactly one of the first four fields.
struct FileStatistics {
  unsigned ParsedCount = 0;
  unsigned CachedCount = 0;
  unsigned SkippedCount = 0;
  unsigned FailedCount = 0;
  /// The parsed translation units that used a shared precompiled header.
  unsigned ParsedWithPCHCount = 0;
  unsigned BuiltPCHCount = 0;
};

struct RunResult {
  std::vector<Diagnostic> Findings;
  /// Errors and warnings about the run itself.
  std::vector<Diagnostic> RunDiagnostics;
  std::vector<InventoryEntry> Inventory;
  /// The sources and headers that the run reports on.
  llvm::StringSet<> ReportedFiles;
  /// Every finding, before NOLINT comments and the choice of checks apply.
  std::vector<std::pair<SourcePosition, CheckId>> UnfilteredFindings;
  /// True if RunDiagnostics reports a NOLINT or a baseline entry as unused.
  bool HasUnusedSuppressions = false;
  FileStatistics Statistics;
  /// The statistics of the base revision, if --since has analyzed it.
  std::optional<FileStatistics> BaseStatistics;
  /// The calls of the Spanner API in the reported files.
  unsigned CallSiteCount = 0;
  unsigned AnalyzedCallSiteCount = 0;
};

/// The exit status of the process.
enum class ExitStatus : uint8_t { Clean = 0, Findings = 1, Incomplete = 2 };

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_DIAGNOSTICS_RUNRESULT_H
