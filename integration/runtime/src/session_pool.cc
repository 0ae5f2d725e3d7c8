#include "spanner_runtime/session_pool.h"

#include "pool_state.h"
#include <algorithm>
#include <iostream>
#include <stop_token>
#include <thread>

namespace spanner_runtime {

bool IsSessionLost(Status const &status) {
  if (status.code() != StatusCode::kNotFound)
    return false;
  auto const &metadata = status.error_info().metadata();
  auto const type = metadata.find(internal::kResourceTypeKey);
  return type == metadata.end()
             ? status.message().contains("Session not found")
             : type->second == "type.googleapis.com/google.spanner.v1.Session";
}

std::string const &Lease::session() const { return slot_->session; }

SessionChannel &Lease::channel() const {
  return slot_->pool->GetChannel(*slot_);
}

bool Lease::is_multiplexed() const {
  return slot_->pool->options().multiplexed;
}

Status Lease::Observe(Status status) const {
  if (IsSessionLost(status))
    slot_->is_lost = true;
  return status;
}

void Lease::ReturnSlot(internal::Slot &slot) noexcept {
  slot.pool->Return(slot);
}

/// Calls Maintain() on a background thread until it is destroyed.
class SessionPool::Maintainer {
public:
  explicit Maintainer(internal::PoolState &state)
      : thread_([&state](std::stop_token const &stop_token) {
          while (SleepUnlessStopped(state.options().maintenance_interval,
                                    stop_token))
            (void)state.Maintain();
        }) {}

private:
  /// Sleeps for `duration`. Returns false as soon as a stop is requested.
  static bool SleepUnlessStopped(std::chrono::milliseconds duration,
                                 std::stop_token const &stop_token) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    return !std::condition_variable_any().wait_for(
        lock, stop_token, duration,
        [&] { return stop_token.stop_requested(); });
  }

  std::jthread thread_;
};

StatusOr<std::unique_ptr<SessionPool>>
SessionPool::Create(std::vector<std::shared_ptr<SessionChannel>> channels,
                    PoolOptions options) {
  if (Status status = Validate(options); !status.ok())
    return status;
  if (channels.empty() || std::ranges::contains(channels, nullptr))
    return Status(StatusCode::kInvalidArgument,
                  "a pool needs at least one channel, and none may be null");

  auto state = std::make_shared<internal::PoolState>(std::move(channels),
                                                     std::move(options));
  std::unique_ptr<SessionPool> pool(new SessionPool(state));
  if (Status status = state->RefillToMinimum(); !status.ok()) {
    (void)pool->Shutdown();
    return status;
  }
  if (state->options().maintenance_interval.count() > 0)
    pool->maintainer_ = std::make_unique<Maintainer>(*state);
  return pool;
}

SessionPool::SessionPool(std::shared_ptr<internal::PoolState> state)
    : state_(std::move(state)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): the format strings are constants.
SessionPool::~SessionPool() {
  if (state_->Close())
    if (Status const status = state_->Drain({}); !status.ok())
      std::cerr << "spanner_runtime: " << status.message() << '\n';
  maintainer_.reset();
  state_->RetainUntilLeasesReturn();
}

StatusOr<Lease> SessionPool::Borrow(Access access, CallSite site) {
  return state_->Borrow(access, state_->options().max_wait, site);
}

StatusOr<Lease> SessionPool::Borrow(Access access,
                                    std::chrono::milliseconds max_wait,
                                    CallSite site) {
  return state_->Borrow(access, max_wait, site);
}

Status SessionPool::Maintain() { return state_->Maintain(); }

Status SessionPool::Shutdown(std::chrono::milliseconds grace) {
  state_->Close();
  return state_->Drain(grace);
}

std::vector<OutstandingLease> SessionPool::Outstanding() const {
  return state_->Outstanding();
}

PoolStats SessionPool::Stats() const { return state_->Stats(); }

PoolOptions const &SessionPool::options() const { return state_->options(); }

} // namespace spanner_runtime
