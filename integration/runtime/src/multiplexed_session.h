// The one session that all leases of a multiplexed pool share. Thread-safe.

#ifndef SPANNER_RUNTIME_MULTIPLEXED_SESSION_H
#define SPANNER_RUNTIME_MULTIPLEXED_SESSION_H

#include "spanner_runtime/session_pool.h"
#include <atomic>
#include <condition_variable>
#include <mutex>

namespace spanner_runtime::internal {

class MultiplexedSession {
public:
  /// The age at which maintenance replaces the session.
  static constexpr std::chrono::days kReplacementAge{7};
  /// The age at which a borrower replaces it, if maintenance has not. The
  /// server may drop a session after 28 days.
  static constexpr std::chrono::days kMaxAge{27};

  struct Handle {
    std::string name;
    /// Changes whenever the session is replaced or lost.
    std::int64_t generation = 0;
  };

  /// Returns the session. If there is none that is younger than `max_age`,
  /// first creates one on `channel`; concurrent callers share that RPC.
  StatusOr<Handle> GetOrCreate(SessionChannel &channel, Clock::TimePoint now,
                               std::chrono::days max_age);

  /// Returns true if a new lease may use the session of `generation`.
  /// Lock-free.
  bool IsCurrent(std::int64_t generation, Clock::TimePoint now) const {
    return generation == generation_ && now - creation_time_.load() < kMaxAge;
  }

  /// Discards the session of `generation`, unless it is already replaced.
  void MarkLost(std::int64_t generation);

  /// Sets the counts of created, lost and replaced sessions in `stats`.
  void CopyCountsTo(PoolStats &stats) const;

private:
  mutable std::mutex mutex_;
  std::condition_variable creation_finished_;
  bool is_creating_ = false;
  Status creation_status_;
  /// Empty if there is no session.
  std::string name_;
  std::atomic<std::int64_t> generation_{0};
  std::atomic<Clock::TimePoint> creation_time_;
  std::int64_t created_count_ = 0;
  std::int64_t lost_count_ = 0;
};

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_MULTIPLEXED_SESSION_H
