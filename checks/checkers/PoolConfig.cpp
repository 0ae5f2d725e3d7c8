//===--- PoolConfig.cpp - spanner-pool-config -----------------------------===//
//
// Reports session pool options that are ignored, contradict each other, or are
// too small for the configured workload.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"
#include "spanner_runtime/sizing.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

using ir::OptionKind;
using spanner_runtime::kRequestsPerChannel;
using spanner_runtime::PartsNeeded;

constexpr int64_t DefaultChannelCount = 4;
constexpr int64_t SessionExpirySeconds = 3600;
/// Larger than any plausible limit, and small enough to multiply by itself.
constexpr int64_t MaxLimit = int64_t(1) << 30;

namespace {

/// The number of requests that a connection can serve at once.
struct PoolCapacity {
  int64_t ChannelCount;
  int64_t SessionsPerChannel;

  int64_t getTotal() const { return ChannelCount * SessionsPerChannel; }
  std::string describe() const {
    return std::format("{} ({} x {} channel{})", getTotal(), SessionsPerChannel,
                       ChannelCount, ChannelCount == 1 ? "" : "s");
  }
};

} // namespace

static OptionKind getOption(const OptionAssignment &Assignment) {
  return Assignment.Point.getInstruction().get<ir::ConfigureInst>().Option;
}

static bool isPoolOption(OptionKind Option) {
  using enum OptionKind;
  return is_contained(
      {MinSessions, SessionsPerChannel, MaxIdle, KeepAlive, OnExhaustion},
      Option);
}

static bool opensConnection(const OptionsSnapshot &Options) {
  return Options.Point.getInstruction().is<ir::AcquireInst>();
}

static bool isDiscarded(const OptionsSnapshot &Options) {
  return Options.Point.getInstruction().is<ir::DiscardOptionsInst>();
}

static const OptionAssignment *findAssignment(const OptionsSnapshot &Options,
                                              OptionKind Option) {
  const auto Match = std::ranges::find(Options.Assignments, Option, getOption);
  return Match == Options.Assignments.end() ? nullptr : &*Match;
}

static bool isMultiplexed(const OptionsSnapshot &Options) {
  return Options.Point.Function->Module.SdkMajorVersion >= 3 ||
         findAssignment(Options, OptionKind::Multiplexed);
}

/// Returns the assignment of \p Option, unless there is no pool to apply it to.
static const OptionAssignment *
findPoolAssignment(const OptionsSnapshot &Options, OptionKind Option) {
  return isMultiplexed(Options) ? nullptr : findAssignment(Options, Option);
}

/// Returns the value that the SDK uses for \p Option, if it is known.
static std::optional<int64_t> getEffectiveLimit(const OptionsSnapshot &Options,
                                                OptionKind Option,
                                                int64_t DefaultValue) {
  const OptionAssignment *Assignment = findAssignment(Options, Option);
  if (Assignment ? !Assignment->Value : !Options.IsComplete)
    return std::nullopt;
  return std::clamp<int64_t>(Assignment ? *Assignment->Value : DefaultValue, 1,
                             MaxLimit);
}

static std::optional<PoolCapacity>
computeCapacity(const OptionsSnapshot &Options) {
  const std::optional<int64_t> ChannelCount =
      getEffectiveLimit(Options, OptionKind::Channels, DefaultChannelCount);
  const std::optional<int64_t> SessionsPerChannel =
      isMultiplexed(Options)
          ? kRequestsPerChannel
          : getEffectiveLimit(Options, OptionKind::SessionsPerChannel,
                              kRequestsPerChannel);
  if (!ChannelCount || !SessionsPerChannel)
    return std::nullopt;
  return PoolCapacity{*ChannelCount, *SessionsPerChannel};
}

static std::string describeLoad(const spanner_runtime::Workload &Workload) {
  return std::format("{:g} queries/s x {:g} s", Workload.peak_qps,
                     Workload.mean_transaction_seconds);
}

static void checkMinimum(const OptionsSnapshot &Options,
                         std::optional<PoolCapacity> Capacity,
                         FindingCollector &Findings) {
  const OptionAssignment *Minimum =
      findPoolAssignment(Options, OptionKind::MinSessions);
  if (!Minimum || !Minimum->Value)
    return;
  if (Capacity && *Minimum->Value > Capacity->getTotal())
    Findings.report(Minimum->Point,
                    std::format("a minimum of {} sessions is above the pool's "
                                "capacity of {}, and is silently lowered",
                                *Minimum->Value, Capacity->describe()));

  const auto &Workload = Options.Point.Function->Module.Workload;
  if (Workload.peak_qps <= 0 || *Minimum->Value > 0)
    return;
  const spanner_runtime::PoolSize Required = SizePool(Workload);
  Finding &Report = Findings.report(
      Minimum->Point,
      std::format("with a minimum of 0 the first requests meet a cold pool; "
                  "the workload keeps {} sessions busy ({})",
                  Required.min_sessions, describeLoad(Workload)));
  if (!Capacity || Required.min_sessions <=
                       std::max(Capacity->getTotal(), Required.max_sessions))
    Report.Fix =
        ChangeOptionFix{Minimum->Point.getPosition(), Required.min_sessions};
}

static void checkCapacity(const OptionsSnapshot &Options, PoolCapacity Capacity,
                          FindingCollector &Findings) {
  const auto &Workload = Options.Point.Function->Module.Workload;
  if (Workload.peak_qps <= 0)
    return;
  const int64_t RequiredTotal = SizePool(Workload).max_sessions;
  if (Capacity.getTotal() >= RequiredTotal)
    return;

  // More sessions on each channel help only up to the limit of a channel.
  const OptionAssignment *PerChannel =
      findPoolAssignment(Options, OptionKind::SessionsPerChannel);
  const int64_t RequiredPerChannel =
      PartsNeeded(RequiredTotal, Capacity.ChannelCount);
  const bool CanRaisePerChannel =
      PerChannel && RequiredPerChannel <= kRequestsPerChannel;
  const OptionAssignment *Target =
      CanRaisePerChannel ? PerChannel
                         : findAssignment(Options, OptionKind::Channels);
  Finding &Report = Findings.report(
      Target       ? Target->Point
      : PerChannel ? PerChannel->Point
                   : Options.Point,
      std::format("a capacity of {} is below the {} that the workload needs "
                  "({} x {:g})",
                  Capacity.describe(), RequiredTotal, describeLoad(Workload),
                  Workload.safety_factor));
  addNote(Report, Options.Point,
          "at the peak, requests on this connection queue or fail");
  if (Target)
    Report.Fix = ChangeOptionFix{
        Target->Point.getPosition(),
        CanRaisePerChannel
            ? RequiredPerChannel
            : PartsNeeded(RequiredTotal, Capacity.SessionsPerChannel)};
}

static void checkPoolOption(const OptionsSnapshot &Options,
                            const OptionAssignment &Assignment,
                            bool IsMultiplexed, FindingCollector &Findings) {
  const auto &[Point, Value] = Assignment;
  const OptionKind Option = getOption(Assignment);
  if (IsMultiplexed) {
    Finding &Report = Findings.report(
        Point,
        "this pool option has no effect, because sessions are multiplexed");
    addNote(Report, Point,
            "there is no pool; the number of channels is the only size left to "
            "set");
    Report.Fix = RemoveOptionFix{};
  } else if (isDiscarded(Options)) {
    Finding &Report = Findings.report(
        Options.Point, "pool options that are given to a Client are ignored; "
                       "give them to MakeConnection");
    addNote(Report, Point, "this one is set here");
  } else if (Option == OptionKind::KeepAlive && Value >= SessionExpirySeconds) {
    Findings.report(Point,
                    std::format("a keep-alive of {} minutes comes too late: "
                                "the server drops a session that has been idle "
                                "for 60",
                                *Value / 60));
  } else if (Option == OptionKind::SessionsPerChannel &&
             Value > kRequestsPerChannel) {
    Findings.report(Point,
                    std::format("{} sessions on a channel are more than the {} "
                                "requests that it carries; add channels",
                                *Value, kRequestsPerChannel));
  }
}

void checkPoolConfig(AnalysisManager &Analyses, FindingCollector &Findings) {
  const ArrayRef<OptionsSnapshot> Snapshots =
      Analyses.Symbolic.OptionsSnapshots;
  // An assignment has no effect if every connection that it reaches is
  // multiplexed. If it reaches none, its last snapshot is used.
  DenseMap<ProgramPoint, bool> IsMultiplexed;
  DenseSet<ProgramPoint> ReachesConnection;
  for (const OptionsSnapshot &Options :
       make_filter_range(Snapshots, opensConnection)) {
    const std::optional<PoolCapacity> Capacity = computeCapacity(Options);
    checkMinimum(Options, Capacity, Findings);
    if (Capacity)
      checkCapacity(Options, *Capacity, Findings);
    for (const OptionAssignment &Assignment : Options.Assignments) {
      ReachesConnection.insert(Assignment.Point);
      IsMultiplexed.try_emplace(Assignment.Point, true).first->second &=
          isMultiplexed(Options);
    }
  }
  for (const OptionsSnapshot &Options : reverse(Snapshots))
    for (const OptionAssignment &Assignment : Options.Assignments)
      IsMultiplexed.try_emplace(Assignment.Point, isMultiplexed(Options));

  // Options that reach a connection may also be passed to its Client.
  for (const OptionsSnapshot &Options : Snapshots)
    for (const OptionAssignment &Assignment : Options.Assignments)
      if (isPoolOption(getOption(Assignment)) &&
          !(isDiscarded(Options) &&
            ReachesConnection.contains(Assignment.Point)))
        checkPoolOption(Options, Assignment,
                        IsMultiplexed.lookup(Assignment.Point), Findings);
}

} // namespace spanner_tidy
