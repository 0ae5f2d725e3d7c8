// Also built with ThreadSanitizer and AddressSanitizer.

#include "fake_server.h"

#include <gtest/gtest.h>
#include <random>
#include <set>
#include <thread>

namespace spanner_runtime {
namespace {

using namespace std::chrono_literals;

void RunInThreads(int count, std::function<void(int)> const &work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i)
    threads.emplace_back(work, i);
}

TEST(PoolStressTest, LeaseIsExclusiveAmongThousandThreads) {
  FakeServer server;
  PoolOptions options = server.MakeOptions(1);
  options.max_wait = 1h;
  auto const pool = server.MakePool(options).value();
  // Only the lease guards this counter, so two concurrent leases are a data
  // race.
  int use_count = 0;
  Lease initial_lease = pool->Borrow().value();
  std::jthread releaser([&] {
    while (pool->Stats().waiting < 1000)
      std::this_thread::sleep_for(1ms);
    initial_lease.Return();
  });
  RunInThreads(1000, [&](int) {
    for (int i = 0; i < 5; ++i) {
      Lease const lease = pool->Borrow().value();
      ++use_count;
      EXPECT_EQ(pool->Outstanding().size(), 1U);
    }
  });
  releaser.join();
  EXPECT_EQ(use_count, 5000);
  EXPECT_EQ(server.created_count(), 1);
  EXPECT_TRUE(pool->Shutdown().ok());
}

TEST(PoolStressTest, LeasesAreListedConsistentlyWhileThreadsBorrow) {
  FakeServer server;
  PoolOptions options = server.MakeOptions(3);
  options.max_wait = 1h;
  auto const pool = server.MakePool(options).value();
  constexpr CallSite kSites[] = {{"0", 0}, {"1", 1}, {"2", 2}, {"3", 3}};
  RunInThreads(4, [&](int thread_index) {
    for (int i = 0; i < 5000; ++i) {
      EXPECT_TRUE(pool->Borrow(Access::kRead, kSites[thread_index]));
      for (auto const &[site, age] : pool->Outstanding())
        EXPECT_EQ(site.file, kSites[site.line].file);
    }
  });
  EXPECT_EQ(pool->Stats().borrows, 20000);
  EXPECT_EQ(pool->Stats().in_use, 0);
}

TEST(PoolStressTest, MultiplexedSessionIsReplacedWhileThreadsBorrow) {
  FakeServer server;
  PoolOptions options = server.MakeOptions(8);
  options.multiplexed = true;
  options.maintenance_interval = 1ms;
  auto const pool = server.MakePool(options).value();
  RunInThreads(8, [&](int thread_index) {
    std::mt19937 random(thread_index);
    for (int i = 0; i < 2000; ++i) {
      Lease const lease = pool->Borrow().value();
      EXPECT_TRUE(lease.session().starts_with('m'));
      if (random() % 50 == 0)
        (void)lease.Observe(Status(StatusCode::kNotFound, "Session not found"));
      if (random() % 50 == 0)
        server.clock->Advance(std::chrono::days(random() % 30));
    }
  });
  EXPECT_TRUE(pool->Shutdown().ok());
  PoolStats const stats = pool->Stats();
  EXPECT_GT(stats.lost, 0);
  EXPECT_GT(stats.replaced, 0);
}

/// Threads that randomly borrow, return, expire sessions, inject failures and
/// shut down one pool.
class RandomScenario {
public:
  explicit RandomScenario(unsigned seed) : seed_(seed) {
    std::mt19937 random(seed);
    options_ = server_.MakeOptions(1 + static_cast<int>(random() % 6));
    options_.min_sessions = std::uniform_int_distribution<std::int64_t>(
        0, options_.max_sessions)(random);
    options_.channels = 1 + static_cast<int>(random() % 3);
    options_.write_fraction = random() % 2 == 0 ? 0 : 0.4;
    options_.maintenance_interval = 1ms * (random() % 2);
    server_.max_batch_size = 1 + static_cast<int>(random() % 3);
    server_.before_call = [this] {
      std::this_thread::yield();
      bool const should_fail = is_failing_ && ++call_count_ % 3 == 0;
      return should_fail ? Status(StatusCode::kUnavailable, "down") : Status();
    };
    pool_ = server_.MakePool(options_).value();
  }

  void Run() {
    std::vector<std::vector<Lease>> leases_by_thread(kThreadCount);
    RunInThreads(kThreadCount, [&](int thread_index) {
      std::mt19937 random(seed_ * kThreadCount + thread_index);
      for (int step = 0; step < 150; ++step)
        RunRandomOperation(random, leases_by_thread[thread_index]);
    });
    is_failing_ = false;
    (void)pool_->Shutdown();
    PoolStats const stats = pool_->Stats();
    EXPECT_EQ(stats.in_use,
              static_cast<std::int64_t>(borrowed_sessions_.size()));
    EXPECT_EQ(stats.idle + stats.waiting, 0);
    EXPECT_EQ(stats.created, server_.created_count());
    EXPECT_EQ(stats.created,
              stats.deleted + stats.lost + stats.failed_deletes + stats.in_use);
    EXPECT_LE(server_.peak_count(), options_.max_sessions);

    // The last leases are returned while the pool is being destroyed.
    RunInThreads(kThreadCount + 1, [&](int thread_index) {
      if (thread_index == kThreadCount / 2)
        pool_.reset();
      if (thread_index < kThreadCount)
        leases_by_thread[thread_index].clear();
    });
    // Sessions that shutdown skipped because the server was unavailable remain
    // on the server.
    EXPECT_LE(server_.CountLiveSessions(), stats.failed_deletes);
  }

private:
  static constexpr int kThreadCount = 6;

  void RunRandomOperation(std::mt19937 &random, std::vector<Lease> &leases) {
    auto const choice = random() % 1000;
    if (choice < 400)
      Borrow(random, leases);
    else if (choice < 850)
      Return(leases);
    else if (choice < 900)
      server_.clock->Advance(1min * (random() % 70));
    else if (choice < 950)
      (void)pool_->Maintain();
    else if (choice < 970)
      server_.DropAllSessions();
    else if (choice < 999)
      is_failing_ = random() % 2 == 0;
    else
      (void)pool_->Shutdown(1ms);
  }

  void Borrow(std::mt19937 &random, std::vector<Lease> &leases) {
    Access const access =
        random() % 2 == 0 ? Access::kRead : Access::kReadWrite;
    auto lease = pool_->Borrow(access, 1ms * (random() % 8 == 0));
    if (!lease)
      return;
    (void)lease->Observe(server_.UseSession(lease->session()));
    std::scoped_lock const lock(mutex_);
    EXPECT_TRUE(borrowed_sessions_.insert(lease->session()).second)
        << "the session was borrowed twice";
    EXPECT_LE(static_cast<std::int64_t>(borrowed_sessions_.size()),
              options_.max_sessions);
    leases.push_back(*std::move(lease));
  }

  void Return(std::vector<Lease> &leases) {
    if (leases.empty())
      return;
    {
      std::scoped_lock const lock(mutex_);
      borrowed_sessions_.erase(leases.back().session());
    }
    leases.pop_back();
  }

  unsigned seed_;
  FakeServer server_;
  PoolOptions options_;
  std::atomic<bool> is_failing_{false};
  std::atomic<int> call_count_{0};
  std::mutex mutex_;
  std::set<std::string> borrowed_sessions_;
  std::unique_ptr<SessionPool> pool_;
};

TEST(PoolStressTest, RandomOperationsPreserveInvariants) {
  for (unsigned seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomScenario(seed).Run();
  }
}

} // namespace
} // namespace spanner_runtime
