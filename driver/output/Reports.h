//===--- Reports.h - --format and --export-fixes ----------------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_REPORTS_H
#define SPANNER_TIDY_DRIVER_OUTPUT_REPORTS_H

#include "driver/output/ReportWriters.h"
#include "driver/review/Review.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace spanner_tidy::driver {

struct ReportFormat {
  llvm::StringLiteral Name;
  void (*Write)(const ReportContent &, llvm::raw_ostream &);
  bool ShowsSuggestedEdits = false;
};

struct ReportRequest {
  const ReportFormat *Format = nullptr;
  /// Empty for standard output.
  std::string Path;
};

struct ReportOptions {
  std::vector<ReportRequest> Requests;
  /// The value of --export-fixes.
  std::string ExportFixesPath;
  /// True if the exported fixes include the suggestions.
  bool ExportSuggestions = false;
};

/// Parses a value of --format, which is "KIND" or "KIND:FILE".
llvm::Expected<ReportRequest> parseReportRequest(llvm::StringRef Text);

/// Writes the exported fixes and the reports for \p Review. Each file that
/// cannot be written adds an error to its run diagnostics.
void writeReports(ReviewResult &Review, const ReportOptions &Options);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_REPORTS_H
