#include "multiplexed_session.h"

namespace spanner_runtime::internal {

StatusOr<MultiplexedSession::Handle>
MultiplexedSession::GetOrCreate(SessionChannel &channel, Clock::TimePoint now,
                                std::chrono::days max_age) {
  std::unique_lock lock(mutex_);
  while (name_.empty() || now - creation_time_.load() >= max_age) {
    if (is_creating_) {
      creation_finished_.wait(lock, [this] { return !is_creating_; });
    } else {
      is_creating_ = true;
      lock.unlock();
      auto name = channel.CreateMultiplexed();
      lock.lock();
      is_creating_ = false;
      creation_finished_.notify_all();
      creation_status_ =
          name && name->empty()
              ? Status(StatusCode::kInternal, "the server created no session")
              : name.status();
      if (creation_status_.ok()) {
        name_ = *std::move(name);
        creation_time_ = now;
        ++generation_;
        ++created_count_;
      }
    }
    if (!creation_status_.ok())
      return creation_status_;
  }
  return Handle{name_, generation_};
}

void MultiplexedSession::MarkLost(std::int64_t generation) {
  std::scoped_lock const lock(mutex_);
  if (generation != generation_)
    return;
  name_.clear();
  ++generation_;
  ++lost_count_;
}

void MultiplexedSession::CopyCountsTo(PoolStats &stats) const {
  std::scoped_lock const lock(mutex_);
  stats.created = created_count_;
  stats.lost = lost_count_;
  stats.replaced = created_count_ - lost_count_ - (name_.empty() ? 0 : 1);
}

} // namespace spanner_runtime::internal
