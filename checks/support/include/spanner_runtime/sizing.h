// Computes the number of sessions and channels that a workload needs. The
// analyzer and the runtime library both use this header, so it depends on the
// standard library alone.

#ifndef SPANNER_RUNTIME_SIZING_H
#define SPANNER_RUNTIME_SIZING_H

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace spanner_runtime {

/// The number of concurrent requests that one gRPC channel supports.
inline constexpr std::int64_t kRequestsPerChannel = 100;

/// The traffic that one process sends to one database.
struct Workload {
  double peak_qps = 0;
  double mean_transaction_seconds = 0;
  double safety_factor = 2.0;
};

struct PoolSize {
  /// The mean number of sessions in use at peak load: QPS x latency (Little's
  /// law).
  std::int64_t min_sessions = 0;
  /// The same mean, multiplied by the safety factor.
  std::int64_t max_sessions = 0;
  /// The minimum number of channels that supports `max_sessions`.
  std::int64_t channels = 0;
};

/// Returns `total` divided by `part_size`, rounded up.
constexpr std::int64_t PartsNeeded(std::int64_t total, std::int64_t part_size) {
  return (total + part_size - 1) / part_size;
}

/// Returns the pool size for `workload`. Each value is rounded up, and is
/// between 1 and 10^12.
inline PoolSize SizePool(Workload const &workload) {
  auto round_up = [](double sessions) {
    // 3000 x 0.07 is 210.00000000000003 in binary, and must not become 211.
    double const rounded = std::ceil(sessions * (1 - 1e-12));
    return static_cast<std::int64_t>(rounded >= 1 ? std::min(rounded, 1e12)
                                                  : 1);
  };
  double const busy_sessions =
      workload.peak_qps * workload.mean_transaction_seconds;
  std::int64_t const max_sessions =
      round_up(busy_sessions * workload.safety_factor);
  return {std::min(round_up(busy_sessions), max_sessions), max_sessions,
          PartsNeeded(max_sessions, kRequestsPerChannel)};
}

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_SIZING_H
