#include "pool_state.h"

#include "deadline.h"
#include <algorithm>
#include <format>
#include <functional>
#include <string_view>

namespace spanner_runtime::internal {
namespace {

/// Returns true if `status` implies that further RPCs would time out too.
bool IsServerUnavailable(Status const &status) {
  return status.code() == StatusCode::kUnavailable ||
         status.code() == StatusCode::kDeadlineExceeded;
}

void KeepFirstError(Status &first_error, Status status) {
  if (first_error.ok())
    first_error = std::move(status);
}

} // namespace

/// Creates a session for each of `slots`, which share a channel.
Status PoolState::CreateSessions(Lock &lock, std::vector<Slot *> const &slots) {
  for (auto next = slots.begin(); next != slots.end();) {
    lock.unlock();
    auto names =
        GetChannel(**next).Create(static_cast<int>(slots.end() - next));
    auto const now = Now();
    lock.lock();
    if (!names)
      return std::move(names).status();
    if (names->empty())
      return Status(StatusCode::kInternal, "the server created no session");
    for (auto name = names->begin();
         name != names->end() && next != slots.end(); ++name, ++next) {
      (*next)->session = std::move(*name);
      (*next)->last_used = (*next)->last_server_activity = now;
      ++stats_.created;
    }
  }
  return {};
}

Status PoolState::AttachMultiplexedSession(Lock &lock, Slot &slot) {
  lock.unlock();
  auto handle = multiplexed_session_.GetOrCreate(GetChannel(slot), Now(),
                                                 MultiplexedSession::kMaxAge);
  lock.lock();
  if (!handle)
    return std::move(handle).status();
  slot.session = std::move(handle->name);
  slot.generation = handle->generation;
  return {};
}

Status PoolState::DeleteSession(Lock &lock, Slot &slot) {
  // The protocol forbids deleting a multiplexed session.
  if (options_.multiplexed) {
    slot.session.clear();
    return {};
  }
  lock.unlock();
  Status status = GetChannel(slot).Delete(slot.session);
  lock.lock();
  slot.session.clear();
  if (status.code() == StatusCode::kNotFound) {
    ++stats_.lost;
    return {};
  }
  ++(status.ok() ? stats_.deleted : stats_.failed_deletes);
  return status;
}

Status PoolState::RefillToMinimum() {
  Lock lock(mutex_);
  if (options_.multiplexed && !closed_) {
    lock.unlock();
    return multiplexed_session_
        .GetOrCreate(*channels_.front(), Now(),
                     MultiplexedSession::kReplacementAge)
        .status();
  }
  std::vector<std::vector<Slot *>> batches(channels_.size());
  while (!closed_ && CountOccupiedSlots() < options_.min_sessions) {
    Slot &slot = TakeVacantSlot();
    batches[slot.channel_index].push_back(&slot);
  }
  Status status;
  for (auto const &batch : batches) {
    if (status.ok() && !closed_)
      status = CreateSessions(lock, batch);
    for (Slot *slot : batch)
      ReleaseSlot(*slot);
  }
  return status;
}

/// Evicts or pings an idle slot, if it is due.
Status PoolState::EvictOrPing(Lock &lock, Slot &slot) {
  auto const now = Now();
  bool const should_evict = CountOccupiedSlots() > options_.min_sessions &&
                            std::chrono::duration_cast<std::chrono::seconds>(
                                now - slot.last_used) >= options_.max_idle_time;
  if (!should_evict &&
      now - slot.last_server_activity < options_.keep_alive_interval)
    return {};

  TakeIdleSlot(slot);
  Status status;
  if (should_evict) {
    status = DeleteSession(lock, slot);
  } else {
    lock.unlock();
    status = GetChannel(slot).Ping(slot.session);
    lock.lock();
    ++stats_.pings;
    if (status.ok())
      slot.last_server_activity = now;
    if (status.code() == StatusCode::kNotFound) {
      ++stats_.lost;
      slot.session.clear();
      status = {};
    }
  }
  // A ping does not count as a use, so it must not delay the eviction.
  ReleaseSlot(slot, ReuseOrder::kLast);
  return status;
}

Status PoolState::Maintain() {
  Status status;
  if (!options_.multiplexed) {
    Lock lock(mutex_);
    ReclaimCachedSlots();
    // Only one slot is taken at a time, so that the others can be borrowed.
    for (Slot *slot : std::vector<Slot *>(idle_slots_)) {
      if (closed_ || !slot->is_idle)
        continue;
      Status slot_status = EvictOrPing(lock, *slot);
      if (IsServerUnavailable(slot_status))
        return status.ok() ? slot_status : status;
      KeepFirstError(status, std::move(slot_status));
    }
  }
  KeepFirstError(status, RefillToMinimum());
  return status;
}

bool PoolState::Close() {
  Lock const lock(mutex_);
  for (WaitQueue const &queue : wait_queues_)
    for (Waiter *waiter : queue)
      waiter->wakeup.notify_one();
  bool const was_open = !std::exchange(closed_, true);
  ReclaimCachedSlots();
  return was_open;
}

Status PoolState::Drain(std::chrono::milliseconds grace) {
  Lock lock(mutex_);
  slot_released_.wait_until(lock, ComputeDeadline(grace),
                            [&] { return stats_.in_use == 0; });
  Status first_error;
  bool is_server_unavailable = false;
  // Slots in maintenance are released within `rpc_timeout`, so wait for them.
  while (CountOccupiedSlots() > stats_.in_use) {
    if (idle_slots_.empty()) {
      slot_released_.wait(lock);
      continue;
    }
    Slot &slot = *idle_slots_.back();
    idle_slots_.pop_back();
    slot.is_idle = false;
    if (is_server_unavailable) {
      ++stats_.failed_deletes;
      slot.session.clear();
    } else {
      Status status = DeleteSession(lock, slot);
      is_server_unavailable = IsServerUnavailable(status);
      KeepFirstError(first_error, std::move(status));
    }
    ReleaseSlot(slot);
  }

  if (auto const leases = ListLeases(); !leases.empty())
    return Status(
        StatusCode::kFailedPrecondition,
        "the session pool was shut down with sessions still borrowed: " +
            DescribeLeases(leases));
  if (!first_error.ok())
    return Status(first_error.code(), "not every session could be deleted: " +
                                          first_error.message());
  return {};
}

void PoolState::RetainUntilLeasesReturn() {
  Lock const lock(mutex_);
  if (CountOccupiedSlots() > 0)
    self_ = shared_from_this();
}

std::vector<OutstandingLease> PoolState::ListLeases() const {
  auto const now = Now();
  std::vector<OutstandingLease> leases;
  for (Slot const &slot : slots_)
    if (auto const lease = slot.lease_record.ReadLease(now))
      leases.push_back(*lease);
  std::ranges::sort(leases, std::greater(), &OutstandingLease::age);
  return leases;
}

std::vector<OutstandingLease> PoolState::Outstanding() {
  Lock const lock(mutex_);
  return ListLeases();
}

PoolStats PoolState::Stats() {
  Lock const lock(mutex_);
  ReclaimCachedSlots();
  PoolStats stats = stats_;
  stats.borrows = -failed_borrow_count_;
  for (Slot const &slot : slots_)
    stats.borrows += slot.lease_record.CountLeases();
  if (options_.multiplexed)
    multiplexed_session_.CopyCountsTo(stats);
  else
    stats.idle = std::ssize(idle_slots_);
  return stats;
}

std::string DescribeLeases(std::vector<OutstandingLease> const &leases) {
  struct CallSiteGroup {
    CallSite site;
    int count;
    std::chrono::duration<double> oldest, newest;
  };
  std::vector<CallSiteGroup> groups;
  std::map<std::pair<std::string_view, int>, std::size_t> group_index_by_site;
  for (auto const &[site, age] : leases) {
    auto const [entry, is_new] =
        group_index_by_site.try_emplace({site.file, site.line}, groups.size());
    if (is_new)
      groups.push_back(
          {.site = site, .count = 0, .oldest = age, .newest = age});
    ++groups[entry->second].count;
    groups[entry->second].newest = age;
  }

  std::string text;
  for (auto const &[site, count, oldest, newest] : groups) {
    text += std::format("{}{} from {}:{} (held ", text.empty() ? "" : "; ",
                        count, site.file, site.line);
    if (count > 1)
      text += std::format("{:.1f} to ", newest.count());
    text += std::format("{:.1f} s)", oldest.count());
  }
  return text;
}

} // namespace spanner_runtime::internal
