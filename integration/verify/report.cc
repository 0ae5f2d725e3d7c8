#include "report.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <ostream>

namespace spanner_verify {
namespace {

constexpr std::size_t kMaxSamples = 2000;

/// Keeps at most `kMaxSamples` evenly spaced samples, including the first and
/// the last.
void Downsample(std::vector<Sample> &samples) {
  if (samples.size() <= kMaxSamples)
    return;
  for (std::size_t i = 0; i < kMaxSamples; ++i)
    samples[i] = samples[i * (samples.size() - 1) / (kMaxSamples - 1)];
  samples.resize(kMaxSamples);
}

} // namespace

Report MakeReport(std::string program, std::string backend, int command_status,
                  Activity activity) {
  Report report{.program = std::move(program),
                .backend = std::move(backend),
                .command_status = command_status,
                .activity = std::move(activity)};
  std::vector<double> latencies_ms;
  latencies_ms.reserve(report.activity.latencies.size());
  for (Sample const &sample : report.activity.latencies) {
    latencies_ms.push_back(sample.value);
    double const start = sample.seconds - report.activity.latencies[0].seconds;
    report.span_ms = std::max(report.span_ms, 1e3 * start + sample.value);
  }
  if (!latencies_ms.empty()) {
    std::ranges::sort(latencies_ms);
    report.median_ms = latencies_ms[latencies_ms.size() / 2];
    report.p99_ms = latencies_ms[latencies_ms.size() * 99 / 100];
    report.total_ms =
        std::accumulate(latencies_ms.begin(), latencies_ms.end(), 0.0);
  }
  Downsample(report.activity.latencies);
  Downsample(report.activity.live_sessions);
  return report;
}

Verdict GetVerdict(Report const &report) {
  if (report.command_status != 0 || report.activity.calls == 0)
    return Verdict::kFailed;
  return report.activity.violations.empty() ? Verdict::kSound
                                            : Verdict::kViolations;
}

std::string FormatSummary(Report const &report) {
  if (report.command_status != 0)
    return std::format("failed: the command ended with status {}",
                       report.command_status);
  if (report.activity.calls == 0)
    return "failed: the command made no Spanner call, which proves nothing";
  std::size_t const count = report.activity.violations.size();
  if (count == 0)
    return "sound";
  return std::format("{} violation{}", count, count == 1 ? "" : "s");
}

std::string DescribeBackend(Report const &report) {
  if (report.backend == "emulator")
    return "Google's emulator";
  return report.backend == "embedded" ? "the embedded backend (no SQL engine)"
                                      : "an upstream server";
}

std::vector<Metric> FormatMetrics(Report const &report) {
  std::vector<Metric> metrics;
  for (auto const &count : spanner_runtime::testing::kCounts)
    metrics.push_back(
        {count.label, std::to_string(report.activity.*count.member)});
  for (auto const &[label, milliseconds] :
       {std::pair{"Median call", report.median_ms},
        {"99th percentile call", report.p99_ms},
        {"Time in calls", report.total_ms},
        {"First call to last", report.span_ms}})
    metrics.push_back({label, std::format("{:.2f} ms", milliseconds)});
  return metrics;
}

void PrintReport(std::ostream &out, Report const &report) {
  out << "spanner-verify: " << report.program << ", on "
      << DescribeBackend(report) << '\n';
  if (report.activity.calls > 0)
    for (auto const &[label, value] : FormatMetrics(report))
      out << std::format("  {:<24}{:>12}\n", label, value);
  for (Violation const &violation : report.activity.violations)
    out << "violation: " << violation << '\n';
  out << "spanner-verify: " << FormatSummary(report) << '\n';
}

} // namespace spanner_verify
