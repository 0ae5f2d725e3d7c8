// The report of one run: its Activity, its exit status, and the verdict that
// follows from them.

#ifndef SPANNER_VERIFY_REPORT_H
#define SPANNER_VERIFY_REPORT_H

#include "spanner_runtime/testing/activity.h"

namespace spanner_verify {

using spanner_runtime::testing::Activity;
using spanner_runtime::testing::Sample;
using spanner_runtime::testing::Violation;

/// The values are the exit statuses.
enum class Verdict : std::uint8_t { kSound, kViolations, kFailed };

struct Report {
  /// The command's file name, without its arguments, which may hold data.
  std::string program;
  /// "emulator", "upstream" or "embedded".
  std::string backend;
  int command_status = 0;
  /// The time series are downsampled. The statistics below use every call.
  Activity activity;
  double median_ms = 0;
  double p99_ms = 0;
  double total_ms = 0;
  /// From the first call's start to the last one's end.
  double span_ms = 0;
};

Report MakeReport(std::string program, std::string backend, int command_status,
                  Activity activity);

Verdict GetVerdict(Report const &report);
/// Returns the verdict as a phrase, such as "2 violations".
std::string FormatSummary(Report const &report);
std::string DescribeBackend(Report const &report);

struct Metric {
  std::string label;
  std::string value;
};
/// Returns the same labels in the same order for every report.
std::vector<Metric> FormatMetrics(Report const &report);

void PrintReport(std::ostream &out, Report const &report);

} // namespace spanner_verify

#endif // SPANNER_VERIFY_REPORT_H
