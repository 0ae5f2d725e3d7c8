// A fake server and a manual clock, for testing the pool without gRPC.

#ifndef SPANNER_RUNTIME_TESTS_FAKE_SERVER_H
#define SPANNER_RUNTIME_TESTS_FAKE_SERVER_H

#include "spanner_runtime/session_pool.h"
#include <atomic>
#include <functional>
#include <mutex>

namespace spanner_runtime {

class ManualClock final : public Clock {
public:
  TimePoint Now() const override {
    return TimePoint(std::chrono::seconds(seconds_));
  }
  void Advance(std::chrono::seconds duration) { seconds_ += duration.count(); }

private:
  std::atomic<std::int64_t> seconds_{0};
};

class FakeServer {
public:
  /// Runs before each RPC. If it returns an error, the RPC fails with that
  /// error.
  std::function<Status()> before_call = [] { return Status(); };
  int max_batch_size = 100;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();

  /// Returns options with no minimum, no waiting and no maintenance thread.
  PoolOptions MakeOptions(int max_sessions) const {
    PoolOptions options;
    options.min_sessions = 0;
    options.max_sessions = max_sessions;
    options.channels = 1;
    options.max_wait = options.maintenance_interval = {};
    options.clock = clock;
    return options;
  }

  StatusOr<std::unique_ptr<SessionPool>> MakePool(PoolOptions const &options) {
    std::vector<std::shared_ptr<SessionChannel>> channels(options.channels);
    for (auto &channel : channels)
      channel = std::make_shared<Channel>(*this);
    return SessionPool::Create(std::move(channels), options);
  }

  /// Simulates an RPC on `session`. Fails if the session was deleted or has
  /// expired.
  Status UseSession(std::string const &session) {
    std::scoped_lock const lock(mutex_);
    auto const entry = last_use_.find(session);
    if (entry != last_use_.end() &&
        clock->Now() - entry->second < kSessionExpiry) {
      entry->second = clock->Now();
      return {};
    }
    last_use_.erase(session);
    return Status(StatusCode::kNotFound, "Session not found: " + session);
  }

  void DropAllSessions() {
    std::scoped_lock const lock(mutex_);
    last_use_.clear();
  }

  std::int64_t CountLiveSessions() const {
    std::scoped_lock const lock(mutex_);
    return static_cast<std::int64_t>(last_use_.size());
  }
  std::int64_t created_count() const { return created_count_; }
  /// The maximum number of sessions that existed concurrently.
  std::int64_t peak_count() const { return peak_count_; }

private:
  class Channel final : public SessionChannel {
  public:
    explicit Channel(FakeServer &server) : server_(server) {}

    StatusOr<std::vector<std::string>> Create(int count) override {
      if (Status status = server_.before_call(); !status.ok())
        return status;
      return server_.CreateSessions(std::min(count, server_.max_batch_size));
    }
    StatusOr<std::string> CreateMultiplexed() override {
      if (Status status = server_.before_call(); !status.ok())
        return status;
      return "m" + std::to_string(++server_.created_count_);
    }
    Status Ping(std::string const &session) override {
      Status status = server_.before_call();
      return status.ok() ? server_.UseSession(session) : status;
    }
    Status Delete(std::string const &session) override {
      Status status = server_.before_call();
      std::scoped_lock const lock(server_.mutex_);
      // Erase the session even on failure, because the pool no longer tracks
      // it.
      server_.last_use_.erase(session);
      return status;
    }

  private:
    FakeServer &server_;
  };

  std::vector<std::string> CreateSessions(int count) {
    std::scoped_lock const lock(mutex_);
    std::vector<std::string> names(count);
    for (std::string &name : names) {
      name = "s" + std::to_string(++created_count_);
      last_use_[name] = clock->Now();
    }
    peak_count_ = std::max(peak_count_.load(),
                           static_cast<std::int64_t>(last_use_.size()));
    return names;
  }

  mutable std::mutex mutex_;
  std::map<std::string, Clock::TimePoint> last_use_;
  std::atomic<std::int64_t> created_count_{0};
  std::atomic<std::int64_t> peak_count_{0};
};

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_TESTS_FAKE_SERVER_H
