// Compares the reports of two runs, and formats the result as text or as a
// self-contained HTML page.

#ifndef SPANNER_VERIFY_COMPARISON_H
#define SPANNER_VERIFY_COMPARISON_H

#include "report.h"

namespace spanner_verify {

struct Comparison {
  struct MetricRow {
    std::string label;
    std::string before;
    std::string after;
  };
  struct ViolationChange {
    /// "gone", "fewer", "remains", "more" or "new".
    std::string kind;
    /// The violation in the second run, or in the first if it is gone.
    Violation violation;
  };

  Report before;
  Report after;
  /// The verdict of the second run, or `kFailed` if either run is inconclusive.
  Verdict verdict = Verdict::kFailed;
  /// Starts with "fixed", "sound", "improved", "unchanged", "worse" or
  /// "inconclusive".
  std::string headline;
  std::vector<MetricRow> rows;
  std::vector<ViolationChange> violation_changes;
  /// Reasons why the two runs may not be comparable.
  std::vector<std::string> warnings;
};

Comparison CompareReports(Report before, Report after);

void PrintComparison(std::ostream &out, Comparison const &comparison);
std::string RenderHtml(Comparison const &comparison);

} // namespace spanner_verify

#endif // SPANNER_VERIFY_COMPARISON_H
