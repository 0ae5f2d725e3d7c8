// Tests of RowIterator and Transaction.

#include "raw_client.h"
#include "spanner_runtime/testing/fixture.h"
#include "spanner_runtime/testing/stream_counter.h"
#include "spanner_runtime/transaction.h"

namespace spanner_runtime::testing {
namespace {

using ::testing::AllOf;

PoolOptions MakeSingleSessionOptions() {
  PoolOptions options;
  options.min_sessions = options.max_sessions = 1;
  options.max_wait = {};
  return options;
}

class PoolClientTest : public SpannerTest {
protected:
  PoolClientTest() { Script({"endless", {"Id INT64"}, {{"1"}}, 1LL << 60}); }

  Transaction BeginTransaction() {
    return Transaction::Begin(pool->Borrow(Access::kReadWrite).value()).value();
  }

  StreamCounter stream_counter;
  std::unique_ptr<SessionPool> pool =
      MakeSessionPool(kDatabase,
                      {v1::Spanner::NewStub(stream_counter.Connect(address()))},
                      MakeSingleSessionOptions())
          .value();
};

TEST_F(PoolClientTest, IteratorFinishesStreamExactlyOnce) {
  Activity const activity = Observe([&] {
    EXPECT_TRUE(Query(*pool, MakeSqlRequest("endless")).Next());

    auto stopped = Query(*pool, MakeSqlRequest("endless"));
    stopped.Stop();
    stopped.Stop();
    EXPECT_FALSE(stopped.Next());
    EXPECT_TRUE(stopped.status().ok());

    auto drained = Query(*pool, MakeSqlRequest("SELECT 1"));
    EXPECT_TRUE(drained.Next());
    EXPECT_FALSE(drained.Next());

    auto overwritten = Query(*pool, MakeSqlRequest("endless"));
    overwritten = RowIterator(Status());
  });
  EXPECT_THAT(activity, AllOf(OpensNoSession(), LeavesNothingOpen()));
  EXPECT_EQ(stream_counter.started(), 4);
  EXPECT_EQ(stream_counter.finished(), 4);
  EXPECT_EQ(stream_counter.dropped(), 0);
}

TEST_F(PoolClientTest, ExhaustionErrorNamesRunningQuery) {
  int const line = __LINE__ + 1;
  auto const running = Query(*pool, MakeSqlRequest("endless"));
  EXPECT_THAT(Query(*pool, MakeSqlRequest("SELECT 1")).status().message(),
              ::testing::HasSubstr("client_test.cc:" + std::to_string(line)));
}

TEST_F(PoolClientTest, TransactionRollsBackUnlessCommitted) {
  Activity const activity = Observe([&] {
    EXPECT_TRUE(BeginTransaction().ExecuteDml(
        MakeSqlRequest("DELETE FROM T WHERE true")));
    auto const failing_body = [](Transaction &) {
      return Status(StatusCode::kOutOfRange, "body failed");
    };
    EXPECT_EQ(RunTransaction(*pool, failing_body).status().message(),
              "body failed");
    auto const throwing_body = [](Transaction &) -> Mutations {
      throw std::bad_cast();
    };
    EXPECT_THROW((void)RunTransaction(*pool, throwing_body), std::bad_cast);

    Transaction transaction = BeginTransaction();
    EXPECT_TRUE(transaction.Commit());
    EXPECT_EQ(transaction.Commit().status().code(),
              StatusCode::kFailedPrecondition);
    EXPECT_FALSE(transaction.Query(MakeSqlRequest("SELECT 1")).status().ok());
    EXPECT_TRUE(transaction.Rollback().ok());
  });
  EXPECT_THAT(activity, IsSound());
  EXPECT_EQ(activity.calls, 9);
}

TEST_F(PoolClientTest, TimedOutCommitIsRolledBack) {
  Activity const activity = Observe([&] {
    bool is_deadline_expired = false;
    auto const setup = [&](grpc::ClientContext &context) {
      if (is_deadline_expired)
        context.set_deadline(std::chrono::system_clock::time_point());
    };
    auto transaction = Transaction::Begin(pool->Borrow().value(), setup);
    is_deadline_expired = true;
    EXPECT_EQ(transaction->Commit().status().code(),
              StatusCode::kDeadlineExceeded);
  });
  EXPECT_THAT(activity, LeavesNothingOpen());
}

TEST_F(PoolClientTest, QueryHoldsSessionAfterTransactionAndPoolEnd) {
  RowIterator rows = BeginTransaction().Query(MakeSqlRequest("endless"));
  EXPECT_FALSE(pool->Shutdown().ok());
  pool.reset();
  EXPECT_TRUE(rows.Next());
  EXPECT_EQ(Observe([&] { rows.Stop(); }).sessions_deleted, 1);
}

TEST_F(PoolClientTest, TransactionRetriesStopAtDeadline) {
  Inject({.abort_commits = 1 << 30});
  auto const commit = RunTransaction(
      *pool, [](Transaction &) { return Mutations(); },
      std::chrono::milliseconds(20));
  EXPECT_EQ(commit.status().code(), StatusCode::kAborted);
}

TEST_F(PoolClientTest, CommitIsAppliedOnceDespiteLostRequestAndResponse) {
  Inject({.fail_before_commit = 2, .fail_after_commit = 2});
  constexpr char kDml[] = "DELETE FROM T WHERE true";
  Activity const activity = Observe([&] {
    Transaction transaction = BeginTransaction();
    EXPECT_TRUE(transaction.ExecuteDml(MakeSqlRequest(kDml)));
    EXPECT_TRUE(transaction.Commit());
  });
  EXPECT_EQ(CountWrites(kDml), 1);
  EXPECT_EQ(activity.faults_injected, 4);
  EXPECT_THAT(activity, IsSound());
}

TEST_F(PoolClientTest, BrokenStreamResumesAsOneUnitOfWork) {
  Script({"Numbers", {"Id INT64"}, {{"1"}, {"2"}, {"3"}}, 4});
  Inject({.break_streams = 3});
  std::string digits;
  Activity const activity = Observe([&] {
    auto rows = Query(*pool, MakeSqlRequest("Numbers"));
    while (auto const row = rows.Next())
      digits += row->front().string_value();
    EXPECT_EQ(rows.status(), Status());
  });
  EXPECT_EQ(digits, "123123123123");
  EXPECT_EQ(activity.calls, 4);
  EXPECT_EQ(activity.units_of_work, 1);
}

TEST_F(PoolClientTest, MultiplexedTransactionsOverlapOnOneSession) {
  Activity const activity = Observe([&] {
    PoolOptions options;
    options.multiplexed = true;
    auto const shared =
        MakeSessionPool(kDatabase, "", nullptr, options).value();
    auto first = Transaction::Begin(shared->Borrow().value()).value();
    auto second = Transaction::Begin(shared->Borrow().value()).value();
    auto unused = Transaction::Begin(shared->Borrow().value()).value();
    EXPECT_TRUE(first.ExecuteDml(MakeSqlRequest("DELETE first")));
    EXPECT_TRUE(second.ExecuteDml(MakeSqlRequest("DELETE second")));
    // The latest precommit token is in the last message, which is never read.
    EXPECT_TRUE(first.Query(MakeSqlRequest("endless")).Next());
    Mutations mutations(1);
    mutations.front().mutable_update()->set_table("T");
    EXPECT_TRUE(first.Commit(mutations));
    EXPECT_TRUE(second.Commit());
  });
  for (char const *write : {"DELETE first", "DELETE second", "T"})
    EXPECT_EQ(CountWrites(write), 1) << write;
  EXPECT_THAT(activity, IsSound());
  EXPECT_EQ(activity.sessions_made, 1);
  // One creation, two begins, three statements and three commits.
  EXPECT_EQ(activity.calls, 9);
}

} // namespace
} // namespace spanner_runtime::testing
