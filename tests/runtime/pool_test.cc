#include "fake_server.h"

#include <cmath>
#include <gmock/gmock.h>
#include <thread>

namespace spanner_runtime {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SessionPoolTest : public ::testing::Test {
protected:
  void CreatePool() { pool = server.MakePool(options).value(); }

  std::vector<Lease> BorrowLeases(int count, Access access = Access::kRead) {
    std::vector<Lease> leases(count);
    for (Lease &lease : leases)
      lease = pool->Borrow(access).value();
    return leases;
  }

  void WaitForWaiterCount(int count) {
    while (pool->Stats().waiting < count)
      std::this_thread::yield();
  }

  void FailCalls(StatusCode code) {
    server.before_call = [this, code] {
      ++failed_call_count;
      return Status(code, "injected failure");
    };
  }
  void StopFailingCalls() {
    server.before_call = [] { return Status(); };
  }

  FakeServer server;
  PoolOptions options = server.MakeOptions(4);
  int failed_call_count = 0;
  std::unique_ptr<SessionPool> pool;
};

TEST_F(SessionPoolTest, CreateReachesMinimumDespitePartialBatches) {
  server.max_batch_size = 3;
  options.min_sessions = options.max_sessions = 20;
  options.channels = 4;
  CreatePool();
  EXPECT_EQ(server.CountLiveSessions(), 20);
  std::map<SessionChannel *, int> sessions_per_channel;
  for (Lease const &lease : BorrowLeases(20))
    ++sessions_per_channel[&lease.channel()];
  EXPECT_EQ(sessions_per_channel.size(), 4U);
  for (auto const &[channel, count] : sessions_per_channel)
    EXPECT_EQ(count, 5);
}

TEST_F(SessionPoolTest, FailedCreateDeletesItsSessions) {
  server.max_batch_size = 1;
  options.min_sessions = 4;
  server.before_call = [call_count = 0]() mutable {
    return ++call_count == 3 ? Status(StatusCode::kPermissionDenied, "denied")
                             : Status();
  };
  EXPECT_EQ(server.MakePool(options).status().code(),
            StatusCode::kPermissionDenied);
  EXPECT_EQ(server.created_count(), 2);
  EXPECT_EQ(server.CountLiveSessions(), 0);
}

TEST_F(SessionPoolTest, EmptyBatchReturnsInternalError) {
  server.max_batch_size = 0;
  CreatePool();
  EXPECT_EQ(pool->Borrow().status().code(), StatusCode::kInternal);
}

TEST_F(SessionPoolTest, BorrowReusesMostRecentlyReturnedSession) {
  CreatePool();
  auto leases = BorrowLeases(3);
  for (int const i : {0, 2, 1})
    leases[i].Return();
  leases = BorrowLeases(2);
  EXPECT_EQ(leases[0].session(), "s2");
  EXPECT_EQ(leases[1].session(), "s3");
}

TEST_F(SessionPoolTest, MovedLeaseIsReturnedOnce) {
  CreatePool();
  auto leases = BorrowLeases(2);
  leases[0] = std::move(leases[1]);
  EXPECT_FALSE(leases[1]);
  EXPECT_EQ(leases[0].session(), "s2");
  EXPECT_EQ(pool->Stats().in_use, 1);
  leases[0].Return();
  leases.clear();
  EXPECT_EQ(pool->Stats().idle, 2);
}

TEST_F(SessionPoolTest, ExhaustionErrorListsCallSitesAndAges) {
  CreatePool();
  auto const old_lease = pool->Borrow(Access::kRead, CallSite{"old.cc", 7});
  server.clock->Advance(90s);
  int const line = __LINE__ + 1;
  auto const default_site_lease = pool->Borrow();
  auto const remaining_leases = BorrowLeases(2);
  server.clock->Advance(2s);
  Status const status = pool->Borrow().status();
  EXPECT_EQ(status.code(), StatusCode::kResourceExhausted);
  EXPECT_THAT(
      status.message(),
      AllOf(HasSubstr("4 of 4 sessions are borrowed: 1 from old.cc:7 "
                      "(held 92.0 s); "),
            HasSubstr("pool_test.cc:" + std::to_string(line) + " (held 2.0 s)"),
            HasSubstr("2 from ")));
  EXPECT_EQ(pool->Outstanding().front().age, 92s);
  EXPECT_EQ(server.created_count(), 4);
}

TEST_F(SessionPoolTest, BorrowFailsAfterTimeout) {
  CreatePool();
  auto leases = BorrowLeases(4);
  EXPECT_EQ(pool->Borrow(Access::kRead, 5ms).status().code(),
            StatusCode::kResourceExhausted);
  leases.clear();
  PoolStats const stats = pool->Stats();
  EXPECT_EQ(stats.waits, 1);
  EXPECT_EQ(stats.exhaustions, 1);
  EXPECT_EQ(stats.waiting + stats.in_use, 0);
}

TEST_F(SessionPoolTest, WaitersAreServedInFifoOrder) {
  options.max_sessions = 1;
  options.max_wait = std::chrono::milliseconds::max();
  CreatePool();
  Lease initial_lease = pool->Borrow().value();
  std::vector<int> served_order;
  std::vector<std::thread> threads;
  for (int i = 0; i < 5; ++i) {
    threads.emplace_back([&, i] {
      Lease const lease =
          pool->Borrow(i % 2 == 0 ? Access::kRead : Access::kReadWrite).value();
      served_order.push_back(i);
    });
    WaitForWaiterCount(i + 1);
  }
  initial_lease.Return();
  initial_lease = pool->Borrow().value();
  EXPECT_THAT(served_order, ElementsAre(0, 1, 2, 3, 4));
  for (std::thread &thread : threads)
    thread.join();
}

TEST_F(SessionPoolTest, ReadsCannotBorrowSessionsReservedForWrites) {
  options.write_fraction = 0.5;
  CreatePool();
  auto read_leases = BorrowLeases(2);
  EXPECT_THAT(pool->Borrow().status().message(),
              HasSubstr("the rest are reserved for writes"));
  std::thread reader([&] { EXPECT_TRUE(pool->Borrow(Access::kRead, 1h)); });
  WaitForWaiterCount(1);
  EXPECT_EQ(BorrowLeases(2, Access::kReadWrite).size(), 2U);
  EXPECT_EQ(pool->Stats().waiting, 1);
  read_leases.clear();
  reader.join();
  EXPECT_EQ(BorrowLeases(4, Access::kReadWrite).size(), 4U);
}

TEST_F(SessionPoolTest, KeepAlivePreventsExpiry) {
  options.min_sessions = 2;
  CreatePool();
  for (int minute = 0; minute < 300; ++minute) {
    server.clock->Advance(1min);
    EXPECT_TRUE(pool->Maintain().ok());
  }
  EXPECT_EQ(pool->Stats().pings, 12);
  for (Lease const &lease : BorrowLeases(2))
    EXPECT_TRUE(server.UseSession(lease.session()).ok());
  EXPECT_EQ(server.created_count(), 2);
}

TEST_F(SessionPoolTest, LeaseDurationCountsTowardExpiry) {
  options.min_sessions = 1;
  CreatePool();
  Lease lease = pool->Borrow().value();
  server.clock->Advance(40min);
  lease.Return();
  for (int iteration = 0; iteration < 2; ++iteration) {
    server.clock->Advance(15min);
    EXPECT_TRUE(pool->Maintain().ok());
  }
  EXPECT_TRUE(server.UseSession(pool->Borrow()->session()).ok());
  EXPECT_EQ(server.created_count(), 1);
}

TEST_F(SessionPoolTest, BorrowReplacesExpiredSession) {
  options.min_sessions = 1;
  CreatePool();
  server.clock->Advance(61min);
  EXPECT_TRUE(server.UseSession(pool->Borrow()->session()).ok());
  EXPECT_EQ(server.CountLiveSessions(), 1);
}

TEST_F(SessionPoolTest, MaintainEvictsIdleSessionsDownToMinimum) {
  options.min_sessions = 1;
  options.max_idle_time = 70min;
  CreatePool();
  BorrowLeases(4);
  server.clock->Advance(55min);
  EXPECT_TRUE(pool->Maintain().ok());
  EXPECT_EQ(server.CountLiveSessions(), 4);
  server.clock->Advance(15min);
  EXPECT_TRUE(pool->Maintain().ok());
  EXPECT_EQ(server.CountLiveSessions(), 1);
}

TEST_F(SessionPoolTest, MaintainReplacesLostSessions) {
  options.min_sessions = 2;
  CreatePool();
  server.DropAllSessions();
  {
    Lease lease = pool->Borrow().value();
    EXPECT_TRUE(
        IsSessionLost(lease.Observe(server.UseSession(lease.session()))));
  }
  server.clock->Advance(50min);
  EXPECT_TRUE(pool->Maintain().ok());
  EXPECT_EQ(pool->Stats().lost, 2);
  EXPECT_EQ(server.CountLiveSessions(), 2);
}

TEST_F(SessionPoolTest, MissingTableErrorKeepsSession) {
  CreatePool();
  (void)pool->Borrow()->Observe(Status(StatusCode::kNotFound, "No table T"));
  EXPECT_EQ(pool->Stats().idle, 1);
}

TEST_F(SessionPoolTest, FailedSessionCreationReleasesSlot) {
  options.max_sessions = 1;
  CreatePool();
  FailCalls(StatusCode::kUnavailable);
  EXPECT_EQ(pool->Borrow().status().code(), StatusCode::kUnavailable);
  StopFailingCalls();
  EXPECT_TRUE(pool->Borrow());
}

TEST_F(SessionPoolTest, RpcsRunWithoutPoolLock) {
  CreatePool();
  int call_count = 0;
  server.before_call = [&] {
    ++call_count;
    (void)pool->Stats(); // Would deadlock.
    return Status();
  };
  BorrowLeases(2);
  server.clock->Advance(30min);
  EXPECT_TRUE(pool->Maintain().ok());
  BorrowLeases(1);
  EXPECT_TRUE(pool->Shutdown().ok());
  EXPECT_EQ(call_count, 6);
}

TEST_F(SessionPoolTest, MaintenanceThreadEvictsIdleSessions) {
  options.maintenance_interval = 1ms;
  CreatePool();
  BorrowLeases(3);
  server.clock->Advance(30min);
  while (pool->Stats().deleted < 3)
    std::this_thread::yield();
  EXPECT_EQ(server.CountLiveSessions(), 0);
}

TEST_F(SessionPoolTest, DestructorInterruptsMaintenanceInterval) {
  options.maintenance_interval = 5min;
  CreatePool();
  BorrowLeases(1);
  auto const start_time = std::chrono::steady_clock::now();
  pool.reset();
  EXPECT_LT(std::chrono::steady_clock::now() - start_time, 1min);
}

TEST_F(SessionPoolTest, ShutdownListsLeasesThatThenOutliveThePool) {
  options.min_sessions = 3;
  CreatePool();
  Lease lease = pool->Borrow(Access::kRead, CallSite{"leak.cc", 3}).value();
  server.clock->Advance(5s);
  EXPECT_THAT(pool->Shutdown().message(),
              HasSubstr("1 from leak.cc:3 (held 5.0 s)"));
  EXPECT_EQ(pool->Borrow().status().code(), StatusCode::kFailedPrecondition);
  pool.reset();
  EXPECT_TRUE(server.UseSession(lease.session()).ok());
  lease.Return();
  EXPECT_EQ(server.CountLiveSessions(), 0);
}

TEST_F(SessionPoolTest, DestructorReportsLeakedLease) {
  CreatePool();
  auto const lease = pool->Borrow(Access::kRead, CallSite{"leak.cc", 3});
  ::testing::internal::CaptureStderr();
  pool.reset();
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("leak.cc:3"));
}

TEST_F(SessionPoolTest, ShutdownWakesWaitersAndWaitsForLeases) {
  CreatePool();
  auto leases = BorrowLeases(4);
  std::thread waiter([&] {
    EXPECT_EQ(pool->Borrow(Access::kRead, 1h).status().code(),
              StatusCode::kFailedPrecondition);
    leases.clear();
  });
  WaitForWaiterCount(1);
  EXPECT_TRUE(pool->Shutdown(1h).ok());
  EXPECT_EQ(server.CountLiveSessions(), 0);
  waiter.join();
}

TEST_F(SessionPoolTest, ShutdownStopsDeletingWhenServerIsUnavailable) {
  options.min_sessions = 4;
  CreatePool();
  FailCalls(StatusCode::kUnavailable);
  EXPECT_EQ(pool->Shutdown().code(), StatusCode::kUnavailable);
  EXPECT_EQ(failed_call_count, 1);
  EXPECT_EQ(pool->Stats().failed_deletes, 4);
}

TEST_F(SessionPoolTest, SessionReturnedByAnotherThreadIsReused) {
  CreatePool();
  for (int i = 0; i < 100; ++i)
    std::jthread([&] { EXPECT_TRUE(pool->Borrow()); }).join();
  PoolStats const stats = pool->Stats();
  EXPECT_EQ(stats.borrows, 100);
  EXPECT_EQ(stats.created, 1);
  EXPECT_EQ(stats.peak_in_use, 1);
  EXPECT_EQ(stats.idle, 1);
}

TEST_F(SessionPoolTest, ReadCannotReuseSessionOfWriteBeyondItsLimit) {
  options.write_fraction = 0.5;
  CreatePool();
  auto const read_leases = BorrowLeases(2);
  BorrowLeases(1, Access::kReadWrite);
  EXPECT_EQ(pool->Borrow().status().code(), StatusCode::kResourceExhausted);
}

TEST_F(SessionPoolTest, MultiplexedSessionIsSharedAndNeverPingedOrDeleted) {
  options.multiplexed = true;
  options.channels = 2;
  CreatePool();
  FailCalls(StatusCode::kInternal);
  auto leases = BorrowLeases(4);
  for (Lease const &lease : leases)
    EXPECT_EQ(lease.session(), "m1");
  EXPECT_NE(&leases[0].channel(), &leases[1].channel());
  EXPECT_EQ(pool->Borrow().status().code(), StatusCode::kResourceExhausted);
  leases.clear();
  server.clock->Advance(std::chrono::days(6));
  EXPECT_TRUE(pool->Maintain().ok());
  EXPECT_EQ(pool->Borrow()->session(), "m1");
  EXPECT_TRUE(pool->Shutdown().ok());
  EXPECT_EQ(failed_call_count, 0);
}

TEST_F(SessionPoolTest, MultiplexedSessionIsReplacedBeforeItExpires) {
  options.multiplexed = true;
  CreatePool();
  Lease const old_lease = pool->Borrow().value();
  server.clock->Advance(std::chrono::days(7));
  FailCalls(StatusCode::kUnavailable);
  EXPECT_EQ(pool->Maintain().code(), StatusCode::kUnavailable);
  EXPECT_EQ(pool->Borrow()->session(), "m1");
  StopFailingCalls();
  EXPECT_TRUE(pool->Maintain().ok());
  EXPECT_EQ(pool->Borrow()->session(), "m2");
  EXPECT_EQ(old_lease.session(), "m1");
  // Without maintenance, a borrower replaces it.
  server.clock->Advance(std::chrono::days(27));
  EXPECT_EQ(pool->Borrow()->session(), "m3");
  EXPECT_EQ(pool->Stats().replaced, 2);
  (void)pool->Shutdown();
}

TEST_F(SessionPoolTest, LostMultiplexedSessionIsReplacedOnce) {
  options.multiplexed = true;
  CreatePool();
  for (Lease &lease : BorrowLeases(3)) {
    (void)lease.Observe(Status(StatusCode::kNotFound, "Session not found"));
    lease.Return();
    EXPECT_EQ(pool->Borrow()->session(), "m2");
  }
  EXPECT_EQ(pool->Stats().lost, 1);
}

TEST(PoolOptionsTest, SizesAreDerivedFromWorkload) {
  PoolOptions const options = PoolOptionsFor({2000, 0.05});
  EXPECT_EQ(options.min_sessions, 100);
  EXPECT_EQ(options.max_sessions, 200);
  EXPECT_EQ(options.channels, 2);
  EXPECT_TRUE(Validate(options).ok());
}

TEST(PoolOptionsTest, InvalidOptionErrorNamesField) {
  auto const get_error_message = [](auto member, auto value) {
    PoolOptions options;
    options.*member = value;
    return Validate(options).message();
  };

  EXPECT_THAT(get_error_message(&PoolOptions::max_sessions, 0),
              HasSubstr("max_sessions"));
  EXPECT_THAT(get_error_message(&PoolOptions::max_sessions, 1 << 30),
              HasSubstr("100000"));
  EXPECT_THAT(get_error_message(&PoolOptions::min_sessions, 401),
              HasSubstr("min_sessions"));
  EXPECT_THAT(get_error_message(&PoolOptions::channels, 0),
              HasSubstr("channels"));
  EXPECT_THAT(get_error_message(&PoolOptions::write_fraction, 1),
              HasSubstr("write_fraction"));
  EXPECT_THAT(get_error_message(&PoolOptions::write_fraction, NAN),
              HasSubstr("write_fraction"));
  EXPECT_THAT(get_error_message(&PoolOptions::keep_alive_interval, 1h),
              HasSubstr("keep_alive"));
  EXPECT_THAT(get_error_message(&PoolOptions::maintenance_interval, 20min),
              HasSubstr("maintenance_interval"));
  EXPECT_THAT(get_error_message(&PoolOptions::rpc_timeout, 0s),
              HasSubstr("rpc_timeout"));
  EXPECT_THAT(get_error_message(&PoolOptions::retry_timeout, -1s),
              HasSubstr("retry_timeout"));
  EXPECT_THAT(get_error_message(&PoolOptions::initial_backoff, 0s),
              HasSubstr("initial_backoff"));
  EXPECT_THAT(get_error_message(&PoolOptions::max_backoff, 1ms),
              HasSubstr("max_backoff"));
  EXPECT_THAT(get_error_message(&PoolOptions::channel_ping_interval, 0s),
              HasSubstr("channel_ping_interval"));
}

} // namespace
} // namespace spanner_runtime
