// Renders a comparison as a self-contained HTML page, with inline SVG and CSS
// and no script.

#include "comparison.h"

#include <absl/strings/str_replace.h>
#include <algorithm>
#include <cmath>
#include <format>
#include <sstream>

namespace spanner_verify {
namespace {

constexpr char kPageHead[] = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>spanner-verify: before and after</title>
<style>
:root { color-scheme: light dark; --before: #c4570a; --after: #1a6fd4; --rule: #8884; }
@media (prefers-color-scheme: dark) { :root { --before: #f59e57; --after: #6cb2ff; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1080px; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.7em; margin: 0; } h1::first-letter { text-transform: uppercase; }
h2 { font-size: 1em; margin: 1em 0 0; }
li { overflow-wrap: anywhere; }
main { display: flex; flex-wrap: wrap; gap: 0 3em; align-items: start; }
section { flex: 1 1 420px; }
table { border-collapse: collapse; margin-top: 1em; font-variant-numeric: tabular-nums; }
td, th { padding: .35em 0 .35em 1.5em; text-align: right; border-bottom: 1px solid var(--rule); }
th:first-child { padding-left: 0; text-align: left; font-weight: normal; }
.differs td { font-weight: bold; }
.before { color: var(--before); } .after { color: var(--after); }
svg { width: 100%; font-size: 12px; fill: currentColor; }
line { stroke: var(--rule); } circle { opacity: .6; }
path { fill: none; stroke: currentColor; stroke-width: 2; }
path.before { stroke-dasharray: 5 2; }
</style>
)";

std::string EscapeHtml(std::string const &text) {
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

/// Maps values to pixel coordinates. Its ticks are round numbers that span the
/// values.
class Axis {
public:
  static Axis MakeLinear(double max_value, double min_step, double start_pixel,
                         double end_pixel) {
    double const target_step = std::max(max_value / 5, min_step);
    double const power = std::pow(10, std::floor(std::log10(target_step)));
    double step = 10 * power;
    for (double const factor : {5, 2, 1})
      step = factor * power >= target_step ? factor * power : step;
    Axis axis(false, start_pixel, end_pixel);
    for (int i = 0; i < 2 || axis.ticks_.back() < max_value; ++i)
      axis.ticks_.push_back(i * step);
    return axis;
  }

  static Axis MakeLogarithmic(double min_value, double max_value,
                              double start_pixel, double end_pixel) {
    Axis axis(true, start_pixel, end_pixel);
    axis.ticks_ = {
        std::pow(10, std::floor(std::log10(std::max(min_value, 1e-3))))};
    do
      axis.ticks_.push_back(10 * axis.ticks_.back());
    while (axis.ticks_.back() < max_value);
    return axis;
  }

  double operator()(double value) const {
    double const low = ticks_.front();
    double const high = ticks_.back();
    double const fraction =
        logarithmic_
            ? std::log(std::max(value, low) / low) / std::log(high / low)
            : value / high;
    return start_pixel_ + fraction * (end_pixel_ - start_pixel_);
  }

  std::vector<double> const &ticks() const { return ticks_; }

private:
  Axis(bool logarithmic, double start_pixel, double end_pixel)
      : logarithmic_(logarithmic), start_pixel_(start_pixel),
        end_pixel_(end_pixel) {}

  bool logarithmic_;
  double start_pixel_;
  double end_pixel_;
  std::vector<double> ticks_;
};

constexpr double kPlotLeft = 50;
constexpr double kPlotRight = 620;
constexpr double kPlotTop = 12;
constexpr double kPlotBottom = 190;

/// The samples of one run, with times relative to its first call.
struct Series {
  Series(char const *name, Activity const &activity)
      : name(name), sessions(activity.live_sessions),
        latencies(activity.latencies) {
    double const origin = latencies.empty() ? 0 : latencies.front().seconds;
    for (auto *samples : {&sessions, &latencies})
      for (Sample &sample : *samples) {
        sample.seconds = std::max(0.0, sample.seconds - origin);
        duration = std::max(duration, sample.seconds);
      }
  }

  char const *name;
  std::vector<Sample> sessions;
  std::vector<Sample> latencies;
  double duration = 0;
};

std::string RenderChart(char const *title, Axis const &x_axis,
                        Axis const &y_axis, std::string const &marks) {
  std::string svg =
      std::format("<h2>{}: <span class=before>before</span> and <span "
                  "class=after>after</span></h2>\n"
                  "<svg viewBox='0 0 640 230' role=img aria-label='{}'>\n",
                  title, title);
  for (double const tick : y_axis.ticks())
    svg +=
        std::format("<line x1='{:g}' x2='{:g}' y1='{:.1f}' y2='{:.1f}'/><text "
                    "x='{:g}' y='{:.1f}' text-anchor='end'>{:g}</text>\n",
                    kPlotLeft, kPlotRight, y_axis(tick), y_axis(tick),
                    kPlotLeft - 8, y_axis(tick) + 4, tick);
  for (double const tick : x_axis.ticks())
    svg += std::format(
        "<text x='{:.1f}' y='{:g}' text-anchor='middle'>{:g}</text>\n",
        x_axis(tick), kPlotBottom + 18, tick);
  svg += std::format("<text x='{:g}' y='{:g}' text-anchor='middle'>seconds "
                     "since the first call</text>\n",
                     (kPlotLeft + kPlotRight) / 2, kPlotBottom + 36);
  return svg + marks + "</svg>\n";
}

std::string RenderCharts(std::vector<Series> const &runs) {
  double duration = 0;
  double max_sessions = 0;
  double min_latency = 1;
  double max_latency = 1;
  for (Series const &run : runs) {
    duration = std::max(duration, run.duration);
    for (Sample const &sample : run.sessions)
      max_sessions = std::max(max_sessions, sample.value);
    for (Sample const &sample : run.latencies) {
      min_latency = std::min(min_latency, sample.value);
      max_latency = std::max(max_latency, sample.value);
    }
  }
  Axis const time_axis =
      Axis::MakeLinear(duration, 1e-3, kPlotLeft, kPlotRight);
  Axis const session_axis =
      Axis::MakeLinear(max_sessions, 1, kPlotBottom, kPlotTop);
  Axis const latency_axis =
      Axis::MakeLogarithmic(min_latency, max_latency, kPlotBottom, kPlotTop);

  std::string session_paths;
  std::string latency_points;
  for (Series const &run : runs) {
    session_paths += std::format("<path class={} d='M{:g} {:g}", run.name,
                                 kPlotLeft, kPlotBottom);
    for (Sample const &sample : run.sessions)
      session_paths += std::format("H{:.1f}V{:.1f}", time_axis(sample.seconds),
                                   session_axis(sample.value));
    session_paths += std::format("H{:.1f}'/>\n", time_axis(run.duration));
    latency_points += std::format("<g class={}>", run.name);
    for (Sample const &sample : run.latencies)
      latency_points +=
          std::format("<circle cx='{:.1f}' cy='{:.1f}' r='2'/>",
                      time_axis(sample.seconds), latency_axis(sample.value));
    latency_points += "</g>\n";
  }
  return RenderChart("Live sessions", time_axis, session_axis, session_paths) +
         RenderChart("Milliseconds for each call", time_axis, latency_axis,
                     latency_points);
}

} // namespace

std::string RenderHtml(Comparison const &comparison) {
  std::ostringstream page;
  page << kPageHead << "<h1>" << EscapeHtml(comparison.headline)
       << "</h1>\n<p><code>" << EscapeHtml(comparison.before.program)
       << "</code>, on " << DescribeBackend(comparison.before)
       << "</p>\n<ul>\n";
  for (auto const &[kind, violation] : comparison.violation_changes) {
    std::ostringstream text;
    text << violation;
    page << "<li><b>" << kind << ":</b> " << EscapeHtml(text.str()) << '\n';
  }
  for (std::string const &warning : comparison.warnings)
    page << "<li><b>note:</b> " << EscapeHtml(warning) << '\n';
  page << "</ul>\n<main>\n<table>\n"
          "<tr><th><th class=before>before<th class=after>after\n";
  for (auto const &[label, before, after] : comparison.rows)
    page << (before == after ? "<tr>" : "<tr class=differs>") << "<th>" << label
         << "<td>" << before << "<td>" << after << '\n';
  page << "</table>\n<section>\n"
       << RenderCharts({{"before", comparison.before.activity},
                        {"after", comparison.after.activity}})
       << "</section>\n</main>\n</html>\n";
  return page.str();
}

} // namespace spanner_verify
