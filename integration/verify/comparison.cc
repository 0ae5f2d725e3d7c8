#include "comparison.h"

#include <algorithm>
#include <format>
#include <map>
#include <ostream>
#include <ranges>

namespace spanner_verify {
namespace {

/// Sums the counts of each violation over all processes. The key is the
/// message, because the check name depends on the count.
std::map<std::string, Violation> SumViolationsByMessage(Report const &report) {
  std::map<std::string, Violation> totals;
  for (Violation const &violation : report.activity.violations) {
    auto const [total, is_new] = totals.emplace(violation.message, violation);
    if (!is_new)
      total->second.count += violation.count;
  }
  return totals;
}

std::vector<Comparison::ViolationChange> DiffViolations(Report const &before,
                                                        Report const &after) {
  std::vector<Comparison::ViolationChange> violation_changes;
  auto remaining = SumViolationsByMessage(after);
  for (auto const &[message, old_violation] : SumViolationsByMessage(before)) {
    auto const node = remaining.extract(message);
    if (!node) {
      violation_changes.push_back({"gone", old_violation});
      continue;
    }
    Violation const &new_violation = node.mapped();
    char const *direction =
        new_violation.count < old_violation.count ? "fewer" : "more";
    violation_changes.push_back(
        {new_violation.count == old_violation.count ? "remains" : direction,
         new_violation});
  }
  for (auto const &[message, new_violation] : remaining)
    violation_changes.push_back({"new", new_violation});
  return violation_changes;
}

void SetVerdict(Comparison &comparison) {
  auto const has_change = [&](char const *kind) {
    return std::ranges::any_of(
        comparison.violation_changes,
        [&](auto const &change) { return change.kind == kind; });
  };
  Report const &before = comparison.before;
  // A failed first run is still usable if it has a violation, which may have
  // caused the failure.
  if (GetVerdict(before) == Verdict::kFailed &&
      before.activity.violations.empty()) {
    comparison.headline =
        "inconclusive: the first run " + FormatSummary(before);
    return;
  }
  comparison.verdict = GetVerdict(comparison.after);
  if (comparison.verdict == Verdict::kFailed)
    comparison.headline =
        "inconclusive: the second run " + FormatSummary(comparison.after);
  else if (comparison.verdict == Verdict::kSound)
    comparison.headline = has_change("gone")
                              ? "fixed: every violation is gone"
                              : "sound: neither run has a violation";
  else if (has_change("new") || has_change("more"))
    comparison.headline = "worse: there are new violations";
  else if (has_change("gone") || has_change("fewer"))
    comparison.headline = "improved, but violations remain";
  else
    comparison.headline = "unchanged: the violations remain";
}

} // namespace

Comparison CompareReports(Report before, Report after) {
  Comparison comparison;
  for (auto const &[before_metric, after_metric] :
       std::views::zip(FormatMetrics(before), FormatMetrics(after)))
    comparison.rows.push_back({.label = before_metric.label,
                               .before = before_metric.value,
                               .after = after_metric.value});
  comparison.violation_changes = DiffViolations(before, after);

  if (before.backend != after.backend)
    comparison.warnings.push_back("the second run was on " +
                                  DescribeBackend(after) +
                                  ", so the times cannot be compared");
  if (before.activity.units_of_work != after.activity.units_of_work)
    comparison.warnings.emplace_back("the runs did different amounts of work");
  if (before.command_status != 0)
    comparison.warnings.push_back("the first run " + FormatSummary(before));

  comparison.before = std::move(before);
  comparison.after = std::move(after);
  SetVerdict(comparison);
  return comparison;
}

void PrintComparison(std::ostream &out, Comparison const &comparison) {
  auto const print_row = [&](Comparison::MetricRow const &cells) {
    out << std::format("  {:<24}{:>12}{:>12}\n", cells.label, cells.before,
                       cells.after);
  };
  out << comparison.before.program << ", on "
      << DescribeBackend(comparison.before) << '\n';
  print_row({"", "before", "after"});
  std::ranges::for_each(comparison.rows, print_row);
  for (auto const &[kind, violation] : comparison.violation_changes)
    out << kind << ": " << violation << '\n';
  for (std::string const &warning : comparison.warnings)
    out << "note: " << warning << '\n';
  out << "verdict: " << comparison.headline << '\n';
}

} // namespace spanner_verify
