// The settings of a SessionPool. Start from the defaults, or derive them from a
// workload with PoolOptionsFor().

#ifndef SPANNER_RUNTIME_POOL_OPTIONS_H
#define SPANNER_RUNTIME_POOL_OPTIONS_H

#include "google/cloud/status.h"
#include "spanner_runtime/sizing.h"
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace spanner_runtime {

/// Measures the age of sessions and leases. Waits always use real time.
class Clock {
public:
  using TimePoint = std::chrono::steady_clock::time_point;

  virtual ~Clock() = default;

  /// May be called from any thread. Must not block, and must be monotonic.
  virtual TimePoint Now() const = 0;
};

/// The server may drop a session that has been idle for this long.
inline constexpr std::chrono::hours kSessionExpiry{1};

/// The largest `max_sessions` that a pool accepts.
inline constexpr std::int64_t kMostSessions = 100000;

struct PoolOptions {
  /// The number of sessions that are created before the first borrow, and are
  /// never evicted.
  std::int64_t min_sessions = 25;
  /// The limit on sessions, including those being created or deleted.
  std::int64_t max_sessions = 400;
  /// The number of gRPC channels that MakeSessionPool() opens.
  std::int64_t channels = 4;
  /// The fraction of `max_sessions`, rounded down, that is reserved for
  /// `Access::kReadWrite`.
  double write_fraction = 0;
  /// The timeout of Borrow() on an exhausted pool. Zero fails immediately.
  std::chrono::milliseconds max_wait = std::chrono::seconds(30);
  /// The interval between pings of an idle session. Must be less than
  /// `kSessionExpiry`.
  std::chrono::seconds keep_alive_interval = std::chrono::minutes(50);
  /// Sessions above the minimum are deleted once idle for this long.
  std::chrono::seconds max_idle_time = std::chrono::minutes(30);
  /// The interval at which a background thread calls Maintain(). Zero disables
  /// the thread.
  std::chrono::milliseconds maintenance_interval = std::chrono::seconds(5);
  /// The timeout of the pool's own RPCs: create, ping, delete and roll back.
  std::chrono::milliseconds rpc_timeout = std::chrono::seconds(30);
  /// The database role and the labels of each session.
  std::string creator_role;
  std::map<std::string, std::string> labels;
  /// Null means the system's monotonic clock.
  std::shared_ptr<Clock const> clock;
  /// If true, all leases share one multiplexed session. `max_sessions` then
  /// limits the concurrent leases, and `min_sessions`, `keep_alive_interval`
  /// and `max_idle_time` have no effect.
  bool multiplexed = false;
  /// How long a request is resent after its first transient error. Zero
  /// disables that.
  std::chrono::milliseconds retry_timeout = std::chrono::minutes(10);
  /// The limit on the delay before a retry starts at `initial_backoff`, and
  /// doubles up to `max_backoff`. A delay that the server requests overrides
  /// it.
  std::chrono::milliseconds initial_backoff{10};
  std::chrono::milliseconds max_backoff = std::chrono::seconds(5);
  /// A query buffers up to this many bytes while it waits for a resume token.
  /// Beyond that it returns the rows, and cannot resume until the next token.
  std::size_t resume_buffer_bytes = std::size_t{128} << 20;
  /// Whether writes are routed to the leader region of the instance.
  bool route_to_leader = true;
  /// A channel with a running call sends an HTTP/2 ping after receiving nothing
  /// for this long. It reconnects if the ping is not acknowledged within the
  /// same time, or within 20 seconds if that is shorter.
  std::chrono::milliseconds channel_ping_interval = std::chrono::minutes(2);
};

/// Returns the default options, with `min_sessions`, `max_sessions` and
/// `channels` from SizePool().
PoolOptions PoolOptionsFor(Workload const &workload);

/// Returns `kInvalidArgument`, with the name of the field, if `options` is
/// invalid.
google::cloud::Status Validate(PoolOptions const &options);

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_POOL_OPTIONS_H
