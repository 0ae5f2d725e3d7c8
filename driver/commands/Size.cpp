//===--- Size.cpp - spanner-tidy size -------------------------------------===//
//
// Computes the size of a session pool for a workload, and prints the options
// that configure it.
//
//===----------------------------------------------------------------------===//

#include "checks/support/Format.h"
#include "driver/commands/CommandInputs.h"
#include "driver/commands/Commands.h"
#include "spanner_runtime/sizing.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <limits>

namespace spanner_tidy::driver {

using spanner_runtime::Workload;

/// Parses a duration with a unit. A bare number is rejected, since seconds and
/// milliseconds are easily confused.
static llvm::Expected<double> parseSeconds(llvm::StringRef Text) {
  for (const auto &[Suffix, UnitsPerSecond] :
       {std::pair("ms", 1e3), {"us", 1e6}, {"s", 1.0}}) {
    llvm::StringRef Digits = Text;
    if (double Value = 0;
        Digits.consume_back(Suffix) && llvm::to_float(Digits.rtrim(), Value))
      return Value / UnitsPerSecond;
  }
  return llvm::createStringError(std::format(
      "--latency: '{}' is not a time with its unit, such as 50ms or 0.05s",
      Text));
}

/// The comparisons are negated so that they reject NaN.
static llvm::Error validateWorkload(const Workload &Load) {
  for (const auto &[Flag, Value] :
       {std::pair("--qps", Load.peak_qps),
        {"--latency", Load.mean_transaction_seconds}})
    if (!(Value > 0) || std::isinf(Value))
      return llvm::createStringError(
          std::format("{} must be a number above 0", Flag));
  if (!(Load.safety_factor >= 1) || std::isinf(Load.safety_factor))
    return llvm::createStringError("--safety must be a number of at least 1");
  if (Load.peak_qps * Load.mean_transaction_seconds * Load.safety_factor >
      std::numeric_limits<int>::max())
    return llvm::createStringError(
        "this workload needs more sessions than the SDK's options can hold");
  return llvm::Error::success();
}

/// Takes the values that the flags omit from the project's configuration.
static llvm::Expected<Workload> getWorkload(const CommandOptions &Options) {
  const WorkloadFlags &Flags = Options.WorkloadOverrides;
  Workload Load;
  if (!Flags.PeakQPS || !Flags.Latency) {
    auto Settings = loadSelectedSettings(Options);
    if (!Settings)
      return Settings.takeError();
    const std::optional<Workload> &ConfiguredLoad =
        (*Settings)->Config.getRules().Workload;
    if (!ConfiguredLoad)
      return llvm::createStringError("give --qps and --latency, or declare a "
                                     "workload in .spanner-tidy.yaml");
    Load = *ConfiguredLoad;
  }
  Load.peak_qps = Flags.PeakQPS.value_or(Load.peak_qps);
  Load.safety_factor = Flags.SafetyFactor.value_or(Load.safety_factor);
  if (Flags.Latency)
    if (llvm::Error Err = parseSeconds(*Flags.Latency)
                              .moveInto(Load.mean_transaction_seconds))
      return Err;
  if (llvm::Error Err = validateWorkload(Load))
    return Err;
  return Load;
}

static std::string formatCalculation(const Workload &Load,
                                     const spanner_runtime::PoolSize &Size) {
  return std::format(
      R"({0:.10g} requests/s x {1:.10g} s = {3} sessions busy at the peak
{0:.10g} requests/s x {1:.10g} s x {2:.10g} safety = {4} sessions
{4} sessions / {5} a channel = {6} channel{7}
)",
      Load.peak_qps, Load.mean_transaction_seconds, Load.safety_factor,
      Size.min_sessions, Size.max_sessions,
      spanner_runtime::kRequestsPerChannel, Size.channels,
      Size.channels == 1 ? "" : "s");
}

static std::string formatPoolOptions(const spanner_runtime::PoolSize &Size) {
  return std::format(
      R"(
SDK 2.x, which pools sessions:
  google::cloud::Options{{}}
      .set<google::cloud::GrpcNumChannelsOption>({2})
      .set<google::cloud::spanner::SessionPoolMinSessionsOption>({0})
      .set<google::cloud::spanner::SessionPoolMaxSessionsPerChannelOption>({3})

SDK 3.x, which multiplexes one session and ignores the pool's options:
  google::cloud::Options{{}}
      .set<google::cloud::GrpcNumChannelsOption>({2})

The reference pool, for raw stubs:
  spanner_runtime::PoolOptions options;
  options.min_sessions = {0};
  options.max_sessions = {1};
  options.channels = {2};
)",
      Size.min_sessions, Size.max_sessions, Size.channels,
      spanner_runtime::PartsNeeded(Size.max_sessions, Size.channels));
}

CommandResult runSize(const CommandOptions &Options) {
  llvm::Expected<Workload> Load = getWorkload(Options);
  if (!Load)
    return Load.takeError();
  const spanner_runtime::PoolSize Size = SizePool(*Load);
  llvm::outs() << formatCalculation(*Load, Size) << formatPoolOptions(Size);
  return ExitStatus::Clean;
}

} // namespace spanner_tidy::driver
