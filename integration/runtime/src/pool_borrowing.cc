#include "pool_state.h"

#include "deadline.h"
#include <algorithm>
#include <format>

namespace spanner_runtime::internal {

PoolState::PoolState(std::vector<std::shared_ptr<SessionChannel>> channels,
                     PoolOptions options)
    : channels_(std::move(channels)), options_(std::move(options)),
      max_readers_(options_.max_sessions -
                   static_cast<std::int64_t>(
                       options_.write_fraction *
                       static_cast<double>(options_.max_sessions))),
      slots_(options_.max_sessions), slots_per_channel_(channels_.size()) {
  idle_slots_.reserve(slots_.size());
  vacant_slots_.reserve(slots_.size());
  for (Slot &slot : slots_) {
    slot.pool = this;
    vacant_slots_.push_back(&slot);
  }
}

StatusOr<Lease> PoolState::Borrow(Access access,
                                  std::chrono::milliseconds max_wait,
                                  CallSite site) {
  auto const now = Now();
  if (Slot *slot = cache_.TryTake()) {
    // `reader_count_` matters only if sessions are reserved for writes.
    bool const is_counted_correctly =
        slot->access == access || max_readers_ == options_.max_sessions;
    if (is_counted_correctly && IsSessionUsable(*slot, now)) {
      slot->last_used = now;
      slot->lease_record.BeginLease(site, now);
      return Lease(*slot);
    }
    ReturnWithLock(*slot);
  }
  return BorrowWithLock(access, max_wait, site, now);
}

void PoolState::Return(Slot &slot) {
  // The borrower's last RPC may have been sent immediately after the borrow.
  slot.last_server_activity = std::exchange(slot.last_used, Now());
  slot.lease_record.EndLease();
  if (slot.is_lost || !cache_.TryPut(slot))
    ReturnWithLock(slot);
}

/// Returns false if the session of `slot` has been replaced, or may have
/// expired because maintenance has not run in time.
bool PoolState::IsSessionUsable(Slot const &slot, Clock::TimePoint now) const {
  return options_.multiplexed
             ? multiplexed_session_.IsCurrent(slot.generation, now)
             : now - slot.last_server_activity < kSessionExpiry;
}

StatusOr<Lease> PoolState::BorrowWithLock(Access access,
                                          std::chrono::milliseconds max_wait,
                                          CallSite site, Clock::TimePoint now) {
  Lock lock(mutex_);
  // A cached slot must not cause a new session, a wait or a higher peak.
  if (idle_slots_.empty() || !CanBorrow(access) ||
      stats_.in_use == stats_.peak_in_use)
    ReclaimCachedSlots();
  // This preserves FIFO order, because GrantSlotsToWaiters() leaves no slot
  // that a waiter could use.
  Slot *slot = CanBorrow(access) ? &BorrowSlot(access, site, now)
                                 : WaitForSlot(lock, access, max_wait, site);
  if (slot == nullptr)
    return MakeBorrowError(lock, access);

  if (!slot->session.empty() && !IsSessionUsable(*slot, now))
    (void)DeleteSession(lock, *slot);
  if (slot->session.empty()) {
    Status status = options_.multiplexed ? AttachMultiplexedSession(lock, *slot)
                                         : CreateSessions(lock, {slot});
    if (!status.ok()) {
      slot->lease_record.EndLease();
      ++failed_borrow_count_;
      MarkReturned(*slot);
      ReleaseSlot(*slot);
      return status;
    }
  }
  lock.unlock();
  return Lease(*slot);
}

void PoolState::ReturnWithLock(Slot &slot) {
  // Declared first, so that it is destroyed after the lock is released.
  std::shared_ptr<PoolState> last_reference;
  Lock lock(mutex_);
  // The slot in this thread's entry was returned earlier, so it is reused
  // later.
  ReclaimCacheEntry(SlotCache::GetThreadIndex());
  MarkReturned(slot);
  if (slot.is_lost) {
    if (options_.multiplexed)
      multiplexed_session_.MarkLost(slot.generation);
    else
      ++stats_.lost;
    slot.session.clear();
  } else if (closed_) {
    (void)DeleteSession(lock, slot);
  }
  ReleaseSlot(slot);
  if (closed_ && CountOccupiedSlots() == 0)
    last_reference = std::move(self_);
}

void PoolState::ReclaimCacheEntry(std::size_t index) {
  if (Slot *slot = cache_.ResetEntry(index, stats_.waiting == 0 && !closed_)) {
    MarkReturned(*slot);
    ReleaseSlot(*slot);
  }
}

void PoolState::ReclaimCachedSlots() {
  for (std::size_t index = 0; index < SlotCache::kEntryCount; ++index)
    ReclaimCacheEntry(index);
}

bool PoolState::CanBorrow(Access access) const {
  return !closed_ && !(idle_slots_.empty() && vacant_slots_.empty()) &&
         (access == Access::kReadWrite || reader_count_ < max_readers_);
}

Slot &PoolState::BorrowSlot(Access access, CallSite site,
                            Clock::TimePoint now) {
  Slot *slot = nullptr;
  if (idle_slots_.empty()) {
    slot = &TakeVacantSlot();
  } else {
    slot = idle_slots_.back();
    idle_slots_.pop_back();
  }
  slot->is_idle = false;
  slot->access = access;
  slot->lease_record.BeginLease(site, now);
  slot->last_used = now;
  reader_count_ += access == Access::kRead ? 1 : 0;
  stats_.peak_in_use = std::max(stats_.peak_in_use, ++stats_.in_use);
  return *slot;
}

void PoolState::MarkReturned(Slot &slot) {
  reader_count_ -= slot.access == Access::kRead ? 1 : 0;
  --stats_.in_use;
}

Slot *PoolState::WaitForSlot(Lock &lock, Access access,
                             std::chrono::milliseconds max_wait,
                             CallSite site) {
  if (closed_ || max_wait.count() <= 0)
    return nullptr;
  Waiter waiter{
      .access = access, .site = site, .arrival_index = ++stats_.waits};
  WaitQueue &queue = GetWaitQueue(access);
  auto const position = queue.insert(queue.end(), &waiter);
  ++stats_.waiting;
  ReclaimCachedSlots();
  waiter.wakeup.wait_until(lock, ComputeDeadline(max_wait), [&] {
    return waiter.granted_slot != nullptr || closed_;
  });
  if (waiter.granted_slot == nullptr) {
    queue.erase(position);
    --stats_.waiting;
  }
  return waiter.granted_slot;
}

Status PoolState::MakeBorrowError(Lock &lock, Access access) {
  if (closed_)
    return Status(StatusCode::kFailedPrecondition,
                  "the session pool is shut down");
  ++stats_.exhaustions;
  bool const is_rest_reserved =
      access == Access::kRead && CanBorrow(Access::kReadWrite);
  auto const leases = ListLeases();
  lock.unlock();
  return Status(
      StatusCode::kResourceExhausted,
      std::format(
          "the session pool is exhausted: {} of {} sessions are borrowed{}{}",
          leases.size(), options_.max_sessions,
          is_rest_reserved ? ", and the rest are reserved for writes" : "",
          leases.empty() ? "" : ": " + DescribeLeases(leases)));
}

void PoolState::GrantSlotsToWaiters() {
  while (stats_.waiting > 0) {
    Waiter *earliest = nullptr;
    for (WaitQueue const &queue : wait_queues_) {
      if (queue.empty() || !CanBorrow(queue.front()->access))
        continue;
      if (earliest == nullptr ||
          queue.front()->arrival_index < earliest->arrival_index)
        earliest = queue.front();
    }
    if (earliest == nullptr)
      return;
    GetWaitQueue(earliest->access).pop_front();
    --stats_.waiting;
    earliest->granted_slot =
        &BorrowSlot(earliest->access, earliest->site, Now());
    earliest->wakeup.notify_one();
  }
}

Slot &PoolState::TakeVacantSlot() {
  Slot &slot = *vacant_slots_.back();
  vacant_slots_.pop_back();
  auto const least_loaded = std::ranges::min_element(slots_per_channel_);
  ++*least_loaded;
  slot.channel_index = least_loaded - slots_per_channel_.begin();
  return slot;
}

void PoolState::TakeIdleSlot(Slot &slot) {
  idle_slots_.erase(std::ranges::find(idle_slots_, &slot));
  slot.is_idle = false;
}

void PoolState::ReleaseSlot(Slot &slot, ReuseOrder order) {
  if (slot.session.empty()) {
    slot.is_lost = false;
    --slots_per_channel_[slot.channel_index];
    vacant_slots_.push_back(&slot);
  } else {
    slot.is_idle = true;
    if (order == ReuseOrder::kFirst)
      idle_slots_.push_back(&slot);
    else
      idle_slots_.insert(idle_slots_.begin(), &slot);
  }
  if (closed_)
    slot_released_.notify_all();
  else
    GrantSlotsToWaiters();
}

} // namespace spanner_runtime::internal
