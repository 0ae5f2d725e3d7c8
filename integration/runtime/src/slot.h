// A slot of a pool holds at most one session, and has at most one lease.

#ifndef SPANNER_RUNTIME_SLOT_H
#define SPANNER_RUNTIME_SLOT_H

#include "spanner_runtime/session_pool.h"
#include <atomic>
#include <optional>

namespace spanner_runtime::internal {

/// Data that different threads write is aligned to this size.
inline constexpr std::size_t kCacheLineBytes = 64;

/// The call site and the start time of a slot's lease. It is a sequence lock:
/// the slot's owner writes it, and any thread may read it, without blocking.
class LeaseRecord {
public:
  void BeginLease(CallSite site, Clock::TimePoint now) {
    file_.store(site.file, std::memory_order_release);
    line_.store(site.line, std::memory_order_release);
    start_time_.store(now, std::memory_order_release);
    IncrementSequence();
  }
  void EndLease() { IncrementSequence(); }

  /// Returns the number of leases that have begun.
  std::int64_t CountLeases() const { return (sequence_.load() + 1) / 2; }

  /// Returns the current lease, unless it ends during this call.
  std::optional<OutstandingLease> ReadLease(Clock::TimePoint now) const {
    std::int64_t const sequence = sequence_.load();
    OutstandingLease const lease{
        {file_.load(), line_.load()},
        std::chrono::duration_cast<std::chrono::milliseconds>(
            now - std::min(now, start_time_.load()))};
    if (sequence % 2 == 0 || sequence != sequence_.load())
      return std::nullopt;
    return lease;
  }

private:
  void IncrementSequence() {
    sequence_.store(sequence_.load(std::memory_order_relaxed) + 1,
                    std::memory_order_release);
  }

  /// Odd during a lease. The other members change only while it is even.
  std::atomic<std::int64_t> sequence_{0};
  std::atomic<char const *> file_{""};
  std::atomic<int> line_{0};
  std::atomic<Clock::TimePoint> start_time_;
};

struct alignas(kCacheLineBytes) Slot {
  PoolState *pool = nullptr;
  LeaseRecord lease_record;
  std::atomic<bool> is_lost{false};
  /// Guarded by the pool's lock.
  bool is_idle = false;

  // Accessed only by the slot's owner. The pool's lock owns the idle slots.
  /// The kind of access under which the pool counts the slot.
  Access access = Access::kRead;
  /// When the slot was last borrowed or returned.
  Clock::TimePoint last_used;
  /// A lower bound on the time of the session's last RPC.
  Clock::TimePoint last_server_activity;
  /// Empty if the slot holds no session.
  std::string session;
  /// If `session` is multiplexed, its generation.
  std::int64_t generation = 0;
  std::size_t channel_index = 0;
};

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_SLOT_H
