// The pool's state machine, shared by a SessionPool and its leases.
//
// A pool has `max_sessions` slots. The thread that removes a slot from
// `idle_slots_` or `vacant_slots_` owns it until ReleaseSlot(), and makes any
// RPC for it with the lock released. Owning a slot therefore reserves capacity:
// a borrower that gets a vacant slot creates the session itself.
//
// A returned slot normally goes to `cache_`, without the lock. It still counts
// as in use there, so code that needs exact counts or another slot first
// reclaims the cached ones. The cache is disabled while a borrower waits, which
// preserves FIFO order, and after Close().
//
// In a multiplexed pool, each slot holds the name of the same session.
//
// pool_borrowing.cc implements borrowing and returning. pool_maintenance.cc
// implements session creation, keep-alive, eviction and shutdown.

#ifndef SPANNER_RUNTIME_POOL_STATE_H
#define SPANNER_RUNTIME_POOL_STATE_H

#include "multiplexed_session.h"
#include "slot_cache.h"
#include <array>
#include <condition_variable>
#include <ctime>
#include <list>
#include <mutex>

namespace spanner_runtime::internal {

class PoolState : public std::enable_shared_from_this<PoolState> {
public:
  PoolState(std::vector<std::shared_ptr<SessionChannel>> channels,
            PoolOptions options);

  StatusOr<Lease> Borrow(Access access, std::chrono::milliseconds max_wait,
                         CallSite site);
  void Return(Slot &slot);

  Status RefillToMinimum();
  Status Maintain();
  /// Rejects all further borrows. Returns false if the pool was already closed.
  bool Close();
  /// Waits up to `grace` for outstanding leases, and deletes the idle sessions.
  /// Requires a prior Close().
  Status Drain(std::chrono::milliseconds grace);
  /// Keeps this object alive after its SessionPool is destroyed, until the last
  /// lease is returned.
  void RetainUntilLeasesReturn();

  std::vector<OutstandingLease> Outstanding();
  PoolStats Stats();
  PoolOptions const &options() const { return options_; }
  SessionChannel &GetChannel(Slot const &slot) const {
    return *channels_[slot.channel_index];
  }

private:
  using Lock = std::unique_lock<std::mutex>;

  /// The end of the idle list at which ReleaseSlot() inserts a slot.
  enum class ReuseOrder : bool { kFirst, kLast };

  struct Waiter {
    Access access;
    CallSite site;
    std::int64_t arrival_index;
    Slot *granted_slot = nullptr;
    std::condition_variable wakeup;
  };
  using WaitQueue = std::list<Waiter *>;

  Clock::TimePoint Now() const {
    if (options_.clock)
      return options_.clock->Now();
#ifdef CLOCK_MONOTONIC_COARSE
    // Precise to a few milliseconds, at a fraction of steady_clock's cost.
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return Clock::TimePoint(std::chrono::seconds(now.tv_sec) +
                            std::chrono::nanoseconds(now.tv_nsec));
#else
    return std::chrono::steady_clock::now();
#endif
  }

  bool IsSessionUsable(Slot const &slot, Clock::TimePoint now) const;
  StatusOr<Lease> BorrowWithLock(Access access,
                                 std::chrono::milliseconds max_wait,
                                 CallSite site, Clock::TimePoint now);
  void ReturnWithLock(Slot &slot);

  // These methods require the lock. Those with a `lock` parameter release it
  // temporarily.
  bool CanBorrow(Access access) const;
  Slot &BorrowSlot(Access access, CallSite site, Clock::TimePoint now);
  void MarkReturned(Slot &slot);
  void ReclaimCacheEntry(std::size_t index);
  void ReclaimCachedSlots();
  Slot *WaitForSlot(Lock &lock, Access access,
                    std::chrono::milliseconds max_wait, CallSite site);
  Status MakeBorrowError(Lock &lock, Access access);
  void GrantSlotsToWaiters();
  WaitQueue &GetWaitQueue(Access access) {
    return wait_queues_[std::to_underlying(access)];
  }
  Slot &TakeVacantSlot();
  void TakeIdleSlot(Slot &slot);
  void ReleaseSlot(Slot &slot, ReuseOrder order = ReuseOrder::kFirst);
  Status CreateSessions(Lock &lock, std::vector<Slot *> const &slots);
  Status AttachMultiplexedSession(Lock &lock, Slot &slot);
  Status DeleteSession(Lock &lock, Slot &slot);
  Status EvictOrPing(Lock &lock, Slot &slot);
  std::vector<OutstandingLease> ListLeases() const;
  std::int64_t CountOccupiedSlots() const {
    return static_cast<std::int64_t>(slots_.size() - vacant_slots_.size());
  }

  SlotCache cache_;
  std::vector<std::shared_ptr<SessionChannel>> const channels_;
  PoolOptions const options_;
  std::int64_t const max_readers_;

  MultiplexedSession multiplexed_session_;

  std::mutex mutex_;
  std::vector<Slot> slots_;
  /// Both have capacity for every slot, so they never reallocate. The last
  /// element of `idle_slots_` is borrowed first.
  std::vector<Slot *> idle_slots_;
  std::vector<Slot *> vacant_slots_;
  std::vector<std::int64_t> slots_per_channel_;
  std::array<WaitQueue, 2> wait_queues_;
  std::int64_t reader_count_ = 0;
  std::int64_t failed_borrow_count_ = 0;
  /// Stats() computes `idle` and `borrows`.
  PoolStats stats_;
  bool closed_ = false;
  std::condition_variable slot_released_;
  std::shared_ptr<PoolState> self_;
};

/// Formats `leases`, which are sorted oldest first, grouped by call site, as in
/// "2 from orders.cc:41 (held 0.2 to 12.5 s); 1 from ...".
std::string DescribeLeases(std::vector<OutstandingLease> const &leases);

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_POOL_STATE_H
