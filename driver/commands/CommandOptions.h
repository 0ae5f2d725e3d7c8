//===--- CommandOptions.h - The parsed command line -------------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_COMMANDS_COMMANDOPTIONS_H
#define SPANNER_TIDY_DRIVER_COMMANDS_COMMANDOPTIONS_H

#include "driver/output/EmitResults.h"
#include "driver/output/Reports.h"
#include "driver/pipeline/PipelineOptions.h"
#include "driver/review/Review.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

enum class InventoryFormat : uint8_t { Table, JSON };

/// The flags of `size`. Each is absent unless the user gave it.
struct WorkloadFlags {
  std::optional<double> PeakQPS;
  std::optional<std::string> Latency;
  std::optional<double> SafetyFactor;
};

struct CommandOptions {
  /// The positional arguments.
  std::vector<std::string> Files;
  /// The arguments after `--`, if that is present.
  std::optional<std::vector<std::string>> CompileFlags;
  /// The compiler that CompileFlags are for, or empty.
  std::string Compiler;
  std::string DatabasePath;
  std::vector<std::string> QueryDriverGlobs;
  std::vector<std::string> ExtraArgsBefore, ExtraArgs;
  std::string CheckGlobs;
  /// The value of --explain.
  std::string CheckToExplain;
  /// The file that `extract` or `link` writes.
  std::string OutputPath;
  /// The value of --export-database.
  std::string ExportDirectory;
  /// Its paths are empty unless the user gave them.
  PipelineOptions Pipeline;
  ReviewOptions Review;
  ReportOptions Reports;
  OutputOptions Output;
  InventoryFormat Inventory = InventoryFormat::Table;
  WorkloadFlags WorkloadOverrides;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMMANDS_COMMANDOPTIONS_H
