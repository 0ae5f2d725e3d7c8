// Tests of the activity that the fixture records for the SDK, in either
// version, and for the raw stub.

#include "google/cloud/spanner/client.h"
#include "raw_client.h"
#include "spanner_runtime/testing/fixture.h"
#include "spanner_runtime/testing/stream_counter.h"
#include <thread>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace spanner_runtime::testing {
namespace {

namespace spanner = google::cloud::spanner;
using google::cloud::Options;
using ::testing::AllOf;
using ::testing::Not;

spanner::Client MakeClient(Options options = {},
                           std::string const &name = "db") {
  return spanner::Client(spanner::MakeConnection(
      spanner::Database("test", "test", name), std::move(options)));
}

void DrainRows(spanner::RowStream rows) {
  for (auto const &row : rows)
    EXPECT_EQ(row.status(), Status());
}

void RunQueries(spanner::Client client, int query_count = 1) {
  for (int i = 0; i < query_count; ++i)
    DrainRows(client.ExecuteQuery(spanner::SqlStatement("SELECT 1")));
}

spanner::Transaction QueryInTransaction(spanner::Client client,
                                        spanner::Transaction transaction) {
  DrainRows(
      client.ExecuteQuery(transaction, spanner::SqlStatement("SELECT 1")));
  return transaction;
}

using SdkRecordingTest = SpannerTest;

TEST_F(SdkRecordingTest, RequestsOnOneConnectionCreateNoSession) {
  auto const client = MakeClient();
  Activity const activity = Observe([&] { RunQueries(client, 100); });
  EXPECT_THAT(activity, AllOf(OpensNoSession(), LeavesNothingOpen()));
  EXPECT_EQ(activity.sessions_reused, 100);
  EXPECT_EQ(activity.sessions_needed, 1);
}

TEST_F(SdkRecordingTest, MatchersRejectActivityWithoutCalls) {
  EXPECT_THAT(Observe([] {}), AllOf(Not(OpensNoSession()), Not(IsSound()),
                                    Not(LeavesNothingOpen())));
}

TEST_F(SdkRecordingTest, ConnectionsAreCountedWithAndWithoutSharedSockets) {
  auto const connect_per_request = [] {
    for (int i = 0; i < 10; ++i)
      RunQueries(MakeClient());
  };
  auto const has_ten_connections =
      AllOf(OpensConnections(10), Violates("spanner-per-request-client"));
  EXPECT_THAT(Observe(connect_per_request), has_ten_connections);
  auto const long_lived_client = MakeClient();
  RunQueries(long_lived_client, 8);
  EXPECT_THAT(Observe(connect_per_request), has_ten_connections);
}

TEST_F(SdkRecordingTest, SecondConnectionViolatesOnlyForSameDatabaseAndRole) {
  EXPECT_THAT(Observe([] {
                auto const clients = {MakeClient(), MakeClient()};
                RunQueries(*clients.begin());
              }),
              Violates("spanner-non-singleton-client"));
  EXPECT_THAT(Observe([] {
                RunQueries(MakeClient());
                RunQueries(MakeClient({}, "other"));
                RunQueries(MakeClient(
                    Options{}.set<spanner::SessionCreatorRoleOption>("r")));
              }),
              AllOf(OpensConnections(3), IsSound()));
}

TEST_F(SdkRecordingTest, GrowingPoolCountsAsOneConnection) {
  for (int const minimum : {0, 1, 2, 3, 5, 8}) {
    SCOPED_TRACE(minimum);
    Activity const activity = Observe([&] {
      auto const client = MakeClient(
          Options{}.set<spanner::SessionPoolMinSessionsOption>(minimum));
      std::vector<spanner::Transaction> transactions;
      transactions.reserve(30);
      for (int i = 0; i < 30; ++i)
        transactions.push_back(
            QueryInTransaction(client, spanner::MakeReadOnlyTransaction()));
    });
    EXPECT_THAT(activity, AllOf(OpensConnections(1), IsSound()));
  }
}

TEST_F(SdkRecordingTest, ConcurrentWorkOnOneConnectionIsSound) {
  Activity const activity = Observe([] {
    auto const client =
        MakeClient(Options{}.set<spanner::SessionPoolMinSessionsOption>(4));
    std::vector<std::jthread> threads(32);
    for (std::jthread &thread : threads)
      thread = std::jthread(RunQueries, client, 10);
  });
  EXPECT_THAT(activity, AllOf(OpensConnections(1), IsSound()));
  EXPECT_EQ(activity.units_of_work, 320);
}

TEST_F(SdkRecordingTest, RetriesAfterInjectedFaultsAreSound) {
  Inject({.expire_sessions_after = 5, .abort_commits = 2});
  int attempt_count = 0;
  Activity const activity = Observe([&] {
    auto client =
        MakeClient(Options{}.set<spanner::SessionPoolMinSessionsOption>(2));
    for (int i = 0; i < 20; ++i)
      EXPECT_TRUE(client.Commit([&](spanner::Transaction const &transaction)
                                    -> StatusOr<spanner::Mutations> {
        ++attempt_count;
        auto result = client.ExecuteDml(
            transaction, spanner::SqlStatement("DELETE FROM T WHERE true"));
        if (!result)
          return result.status();
        return spanner::Mutations();
      }));
  });
  EXPECT_GE(attempt_count, 22);
  EXPECT_THAT(activity, IsSound());
}

TEST_F(SdkRecordingTest, AbandonedOrReusedTransactionIsReported) {
  auto client = MakeClient();
  auto const begin_transaction = [&] {
    return QueryInTransaction(client, spanner::MakeReadWriteTransaction());
  };
  EXPECT_THAT(
      Observe(begin_transaction),
      AllOf(Violates("spanner-missing-defer"), Not(LeavesNothingOpen())));
  EXPECT_THAT(Observe([&] {
                auto const transaction = begin_transaction();
                EXPECT_TRUE(client.Rollback(transaction).ok());
                EXPECT_TRUE(client.Rollback(transaction).ok());
              }),
              IsSound());
  EXPECT_THAT(Observe([&] {
                auto const transaction = begin_transaction();
                EXPECT_TRUE(client.Commit(transaction, {}));
                EXPECT_TRUE(client.Commit(transaction, {}));
              }),
              Violates("spanner-use-after-finish"));
}

TEST_F(SdkRecordingTest, OpenStreamIsReportedUnlessDestroyed) {
  Script({"endless", {"Id INT64"}, {{"1"}}, 1LL << 60});
  auto client = MakeClient();
  auto const query = [&] {
    return client.ExecuteQuery(spanner::SqlStatement("endless"));
  };
  EXPECT_THAT(Observe(query), IsSound());
  std::optional<spanner::RowStream> open_stream;
  EXPECT_THAT(Observe([&] { open_stream = query(); }),
              Violates("spanner-unstopped-iterator"));
}

class RawStubRecordingTest : public SpannerTest {
protected:
  void RunRequestOnNewSession() const {
    auto const session = raw_client.CreateSession();
    EXPECT_TRUE(raw_client.SelectOne(session).ok());
    EXPECT_TRUE(raw_client.DeleteSession(session).ok());
  }

  StreamCounter stream_counter;
  RawClient const raw_client{stream_counter.Connect(address()), kDatabase};
};

TEST_F(RawStubRecordingTest, PerRequestSessionIsReportedEvenIfDeleted) {
  Activity const activity = Observe([&] {
    for (int i = 0; i < 20; ++i)
      RunRequestOnNewSession();
  });
  EXPECT_THAT(activity, AllOf(Violates("spanner-per-request-session"),
                              LeavesNothingOpen(), OpensConnections(1)));
  EXPECT_EQ(activity.sessions_made, 20);
  EXPECT_EQ(activity.sessions_needed, 1);
  EXPECT_EQ(activity.live_sessions.back().value, 0);
}

TEST_F(RawStubRecordingTest, UserDefinedPoolIsSound) {
  EXPECT_THAT(Observe([&] {
                std::vector<std::string> pool(20);
                for (std::string &session : pool)
                  session = raw_client.CreateSession();
                for (std::string const &session : pool)
                  EXPECT_TRUE(raw_client.SelectOne(session).ok());
                for (std::string const &session : pool)
                  EXPECT_TRUE(raw_client.DeleteSession(session).ok());
              }),
              IsSound());
}

TEST_F(RawStubRecordingTest, SessionLeakAndUseAfterDeleteAreReported) {
  std::string session;
  EXPECT_EQ(
      Observe([&] { session = raw_client.CreateSession(); }).sessions_leaked,
      1);
  EXPECT_THAT(Observe([&] {
                EXPECT_TRUE(raw_client.DeleteSession(session).ok());
                EXPECT_FALSE(raw_client.SelectOne(session).ok());
              }),
              Violates("spanner-use-after-finish"));
}

TEST_F(RawStubRecordingTest, CallForbiddenByTransactionModeIsReported) {
  constexpr char kDml[] = "/* audit */ DELETE FROM T WHERE true";
  auto const session = raw_client.CreateSession();
  auto const has_wrong_mode = Violates("spanner-transaction-mode");
  auto const begin_snapshot = [&] {
    return raw_client.BeginTransaction(session, false);
  };
  EXPECT_THAT(Observe([&] { (void)raw_client.ExecuteSql(kDml, session, ""); }),
              has_wrong_mode);
  EXPECT_THAT(Observe([&] {
                (void)raw_client.ExecuteSql(kDml, session, begin_snapshot());
              }),
              has_wrong_mode);
  EXPECT_THAT(
      Observe([&] { (void)raw_client.Commit(session, begin_snapshot()); }),
      has_wrong_mode);
  EXPECT_THAT(Observe([&] {
                v1::PartitionQueryRequest request;
                request.set_session(session);
                request.mutable_transaction()->set_id(
                    raw_client.BeginTransaction(session));
                (void)raw_client.Call(&Stub::PartitionQuery, request);
              }),
              has_wrong_mode);
  EXPECT_THAT(
      Observe([&] { (void)raw_client.SelectOne(session, begin_snapshot()); }),
      IsSound());
}

TEST_F(RawStubRecordingTest, AbortedTransactionMayOnlyBeRolledBack) {
  auto const session = raw_client.CreateSession();
  auto const abort_transaction = [&] {
    Inject({.abort_commits = 1});
    auto id = raw_client.BeginTransaction(session);
    EXPECT_EQ(raw_client.Commit(session, id).code(), StatusCode::kAborted);
    return id;
  };
  EXPECT_THAT(
      Observe([&] { (void)raw_client.Commit(session, abort_transaction()); }),
      Violates("spanner-unretried-transaction"));
  EXPECT_THAT(
      Observe([&] { (void)raw_client.Rollback(session, abort_transaction()); }),
      IsSound());
}

TEST_F(RawStubRecordingTest, CommitFailsBeforeOrAfterItIsApplied) {
  constexpr char kDml[] = "DELETE FROM T WHERE true";
  auto const session = raw_client.CreateSession();
  auto const id = raw_client.BeginTransaction(session);
  EXPECT_TRUE(raw_client.ExecuteSql(kDml, session, id));
  Inject({.fail_before_commit = 1, .fail_after_commit = 1});
  for (int const expected_count : {0, 1}) {
    EXPECT_EQ(raw_client.Commit(session, id).code(), StatusCode::kUnavailable);
    EXPECT_EQ(CountWrites(kDml), expected_count);
  }
  // The commit was applied, so it can no longer be aborted.
  Inject({.abort_commits = 1});
  EXPECT_EQ(raw_client.Commit(session, id), Status());
  EXPECT_EQ(CountWrites(kDml), 1);
}

TEST_F(RawStubRecordingTest, DroppedReaderIsDetectedOnlyByStreamCounter) {
  auto const request = MakeSqlRequest("SELECT 1", raw_client.CreateSession());
  EXPECT_THAT(
      Observe([&] {
        grpc::ClientContext context;
        v1::PartialResultSet first;
        raw_client.stub().ExecuteStreamingSql(&context, request)->Read(&first);
      }),
      IsSound());
  EXPECT_EQ(stream_counter.dropped(), 1);
  EXPECT_EQ(stream_counter.finished(), 0);
}

TEST_F(RawStubRecordingTest, QuotaTruncatesBatchThenRejectsCreation) {
  Inject({.session_quota = 3});
  v1::BatchCreateSessionsRequest request;
  request.set_database(kDatabase);
  request.set_session_count(5);
  auto const batch =
      raw_client.Call(&Stub::BatchCreateSessions, request).value();
  EXPECT_EQ(batch.session_size(), 3);
  EXPECT_EQ(
      raw_client.Call(&Stub::BatchCreateSessions, request).status().code(),
      StatusCode::kResourceExhausted);
  EXPECT_TRUE(raw_client.DeleteSession(batch.session(0).name()).ok());
  RunRequestOnNewSession();
}

TEST_F(RawStubRecordingTest, DelayedCreationHonorsClientDeadline) {
  RunRequestOnNewSession();
  Inject({.session_latency = std::chrono::hours(1)});
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::milliseconds(100));
  v1::Session session;
  EXPECT_FALSE(raw_client.stub().CreateSession(&context, {}, &session).ok());
  EXPECT_EQ(raw_client.CountSessions(), 0);
}

} // namespace
} // namespace spanner_runtime::testing
