// Tests that the embedded backend and Google's emulator satisfy the same
// contract.

#include "database.h"
#include "emulator.h"
#include "google/cloud/spanner/client.h"
#include "protocol_fields.h"
#include "raw_client.h"
#include "spanner_runtime/testing/fixture.h"
#include "spanner_runtime/transaction.h"

namespace spanner_runtime::testing {
namespace {

namespace spanner = google::cloud::spanner;

constexpr char kInsert[] = "INSERT INTO T (Id) VALUES (1)";
constexpr char kDelete[] = "DELETE FROM T WHERE true";

/// Starts the emulator on first use. Returns an empty string if it is not
/// installed.
std::string GetEmulatorAddress() {
  static auto const kProgram = spanner_verify::FindEmulator();
  if (!kProgram)
    return "";
  static spanner_verify::Emulator const kEmulator(*kProgram);
  return kEmulator.address();
}

std::string MakeUniqueDatabaseName() {
  static int count = 0;
  return SpannerTest::kDatabase + std::to_string(++count);
}

class BackendContractTest : public ::testing::WithParamInterface<std::string>,
                            public SpannerTest {
protected:
  BackendContractTest()
      : SpannerTest(UsesEmulator() ? GetEmulatorAddress() : "") {}

  static bool UsesEmulator() { return GetParam() == "emulator"; }

  void SetUp() override {
    if (!UsesEmulator())
      return;
    if (GetEmulatorAddress().empty()) {
      ASSERT_EQ(std::getenv("SPANNER_REQUIRE_EMULATOR"), nullptr);
      GTEST_SKIP() << "the emulator is not installed";
    }
    spanner_verify::CreateDatabase(
        GetEmulatorAddress(), database,
        {{"CREATE TABLE T (Id INT64) PRIMARY KEY (Id)", "the schema"}});
  }

  spanner::Client MakeSdkClient() const {
    return spanner::Client(
        spanner::MakeConnection(spanner::MakeDatabase(database).value()));
  }

  std::string BeginPartitionedDml(std::string const &session) const {
    v1::BeginTransactionRequest request;
    request.set_session(session);
    request.mutable_options()->mutable_partitioned_dml();
    return raw_client.Call(&Stub::BeginTransaction, request).value().id();
  }

  std::string const database = MakeUniqueDatabaseName();
  RawClient const raw_client{address(), database};
};

INSTANTIATE_TEST_SUITE_P(Backends, BackendContractTest,
                         ::testing::Values("embedded", "emulator"),
                         [](auto const &info) { return info.param; });

TEST_P(BackendContractTest, SessionExistsUntilDeleted) {
  auto const session = raw_client.CreateSession();
  EXPECT_EQ(raw_client.CountSessions(), 1);
  EXPECT_TRUE(raw_client.SelectOne(session).ok());
  EXPECT_TRUE(raw_client.DeleteSession(session).ok());
  EXPECT_TRUE(raw_client.DeleteSession(session).ok());
  EXPECT_EQ(raw_client.CountSessions(), 0);
  EXPECT_TRUE(IsSessionLost(raw_client.SelectOne(session)));
}

TEST_P(BackendContractTest, BatchIsLimitedToHundredSessions) {
  v1::BatchCreateSessionsRequest request;
  request.set_database(database);
  request.set_session_count(500);
  EXPECT_EQ(
      raw_client.Call(&Stub::BatchCreateSessions, request)->session_size(),
      100);
}

TEST_P(BackendContractTest, EndedTransactionRejectsOtherOperations) {
  auto const expected_code = StatusCode::kFailedPrecondition;
  auto const session = raw_client.CreateSession();
  auto const committed = raw_client.BeginTransaction(session);
  EXPECT_TRUE(raw_client.SelectOne(session, committed).ok());
  EXPECT_TRUE(raw_client.Commit(session, committed).ok());
  EXPECT_TRUE(raw_client.Commit(session, committed).ok());
  EXPECT_EQ(raw_client.SelectOne(session, committed).code(), expected_code);
  EXPECT_EQ(raw_client.Rollback(session, committed).code(), expected_code);

  auto const rolled_back = raw_client.BeginTransaction(session);
  EXPECT_TRUE(raw_client.Rollback(session, rolled_back).ok());
  EXPECT_TRUE(raw_client.Rollback(session, rolled_back).ok());
  EXPECT_EQ(raw_client.Commit(session, rolled_back).code(), expected_code);
  EXPECT_EQ(
      raw_client.Commit(session, raw_client.BeginTransaction(session, false))
          .code(),
      expected_code);
}

TEST_P(BackendContractTest, DmlWithoutTransactionIsRejected) {
  EXPECT_EQ(raw_client
                .Call(&Stub::ExecuteSql,
                      MakeSqlRequest(kInsert, raw_client.CreateSession()))
                .status()
                .code(),
            StatusCode::kInvalidArgument);
}

TEST_P(BackendContractTest, LaterTransactionInvalidatesEarlierOne) {
  auto const session = raw_client.CreateSession();
  auto const earlier = raw_client.BeginTransaction(session, false);
  EXPECT_TRUE(raw_client.SelectOne(session, earlier).ok());
  auto const later = raw_client.BeginTransaction(session, false);
  EXPECT_TRUE(raw_client.SelectOne(session, later).ok());
  EXPECT_EQ(raw_client.SelectOne(session, earlier).code(),
            StatusCode::kFailedPrecondition);
}

TEST_P(BackendContractTest, SequenceNumberIdentifiesDml) {
  auto const session = raw_client.CreateSession();
  auto const get_second_code = [&](char const *sql, int sequence_number) {
    auto const id = raw_client.BeginTransaction(session);
    EXPECT_TRUE(raw_client.ExecuteSql(kInsert, session, id, 2));
    auto const result =
        raw_client.ExecuteSql(sql, session, id, sequence_number);
    (void)raw_client.Rollback(session, id);
    return result.status().code();
  };
  // Executing the insert twice would fail.
  EXPECT_EQ(get_second_code(kInsert, 2), StatusCode::kOk);
  EXPECT_EQ(get_second_code(kDelete, 2), StatusCode::kInvalidArgument);
  EXPECT_EQ(get_second_code(kDelete, 1), StatusCode::kInvalidArgument);
}

TEST_P(BackendContractTest, DmlMayFollowCommentsAndHints) {
  auto const session = raw_client.CreateSession();
  // The emulator rejects hints on DML.
  std::string const hint = UsesEmulator() ? "" : "@{OPTIMIZER_VERSION=1} ";
  auto const result =
      raw_client.ExecuteSql("-- a\n# b\n /* c */ " + hint + kInsert, session,
                            raw_client.BeginTransaction(session));
  EXPECT_EQ(result.value().stats().row_count_exact(), 1);
}

TEST_P(BackendContractTest, TransactionModeLimitsStatements) {
  auto const session = raw_client.CreateSession();
  auto const get_code = [&](char const *sql, std::string const &id) {
    return raw_client.ExecuteSql(sql, session, id).status().code();
  };
  EXPECT_EQ(get_code(kInsert, raw_client.BeginTransaction(session, false)),
            StatusCode::kInvalidArgument);
  EXPECT_EQ(get_code("SELECT 1", BeginPartitionedDml(session)),
            StatusCode::kInvalidArgument);
  EXPECT_EQ(raw_client.Commit(session, BeginPartitionedDml(session)).code(),
            StatusCode::kFailedPrecondition);
  EXPECT_FALSE(raw_client.Commit(session, "").ok());

  auto single_use = MakeSqlRequest("SELECT 1", session);
  single_use.mutable_transaction()->mutable_single_use()->mutable_read_write();
  EXPECT_EQ(raw_client.Call(&Stub::ExecuteSql, single_use).status().code(),
            StatusCode::kInvalidArgument);
  v1::BeginTransactionRequest no_mode;
  no_mode.set_session(session);
  EXPECT_EQ(raw_client.Call(&Stub::BeginTransaction, no_mode).status().code(),
            StatusCode::kInvalidArgument);
}

TEST_P(BackendContractTest, PartitionedDmlRunsOneStatement) {
  auto client = MakeSdkClient();
  EXPECT_TRUE(client.Commit({spanner::MakeInsertMutation("T", {"Id"}, 1)}));
  EXPECT_EQ(client.ExecutePartitionedDml(spanner::SqlStatement(kDelete))
                .value()
                .row_count_lower_bound,
            1);

  auto const session = raw_client.CreateSession();
  auto const id = BeginPartitionedDml(session);
  EXPECT_TRUE(raw_client.ExecuteSql(kDelete, session, id, 1));
  EXPECT_EQ(raw_client.ExecuteSql(kDelete, session, id, 2).status().code(),
            StatusCode::kInvalidArgument);
}

TEST_P(BackendContractTest, PartitionsTogetherHaveEachRowOnce) {
  Script({"T", {"Id INT64"}, {{"1"}, {"2"}, {"3"}}});
  auto client = MakeSdkClient();
  for (int const id : {1, 2, 3})
    EXPECT_TRUE(client.Commit({spanner::MakeInsertMutation("T", {"Id"}, id)}));
  std::multiset<std::int64_t> ids;
  auto const collect_ids = [&](spanner::RowStream rows) {
    for (auto const &row : rows)
      ids.insert(row.value().get<std::int64_t>(0).value());
  };
  for (auto const &partition :
       client
           .PartitionQuery(spanner::MakeReadOnlyTransaction(),
                           spanner::SqlStatement("SELECT Id FROM T"))
           .value())
    collect_ids(client.ExecuteQuery(partition));
  for (auto const &partition :
       client
           .PartitionRead(spanner::MakeReadOnlyTransaction(), "T",
                          spanner::KeySet::All(), {"Id"})
           .value())
    collect_ids(client.Read(partition));
  EXPECT_THAT(ids, ::testing::ElementsAre(1, 1, 2, 2, 3, 3));
}

TEST_P(BackendContractTest, PartitionsNeedTheirReadOnlyTransaction) {
  v1::PartitionQueryRequest request;
  request.set_session(raw_client.CreateSession());
  request.set_sql("SELECT Id FROM T");
  auto const create_partitions = [&] {
    return raw_client.Call(&Stub::PartitionQuery, request);
  };
  request.mutable_transaction()->mutable_single_use()->mutable_read_only();
  EXPECT_EQ(create_partitions().status().code(), StatusCode::kInvalidArgument);
  request.mutable_transaction()->mutable_begin()->mutable_read_write();
  EXPECT_EQ(create_partitions().status().code(), StatusCode::kInvalidArgument);

  request.mutable_transaction()->mutable_begin()->mutable_read_only();
  auto const partitions = create_partitions().value();
  auto query =
      MakeSqlRequest(request.sql(), request.session(),
                     raw_client.BeginTransaction(request.session(), false));
  query.set_partition_token(partitions.partitions(0).partition_token());
  EXPECT_EQ(raw_client.Call(&Stub::ExecuteSql, query).status().code(),
            StatusCode::kInvalidArgument);
}

#if GOOGLE_CLOUD_CPP_VERSION_MAJOR >= 3
TEST_P(BackendContractTest, BatchWriteReportsEachGroup) {
  std::vector<std::size_t> indexes;
  auto client = MakeSdkClient();
  for (auto const &result :
       client.CommitAtLeastOnce(std::vector<spanner::Mutations>{
           {spanner::MakeInsertMutation("T", {"Id"}, 1)},
           {spanner::MakeInsertMutation("T", {"Id"}, 2)}})) {
    if (UsesEmulator() && result.status().code() == StatusCode::kUnimplemented)
      GTEST_SKIP() << "this version of the emulator has no batch writes";
    EXPECT_TRUE(result.value().commit_timestamp);
    indexes.append_range(result->indexes);
  }
  EXPECT_THAT(indexes, ::testing::UnorderedElementsAre(0, 1));
}
#endif

TEST_P(BackendContractTest, MultiplexedSessionHasItsOwnRules) {
  v1::CreateSessionRequest creation;
  creation.set_database(database);
  internal::kMultiplexedField.SetTrue(*creation.mutable_session());
  auto const session = raw_client.Call(&Stub::CreateSession, creation).value();
  if (UsesEmulator() && raw_client.CountSessions() == 1) {
    PoolOptions options;
    options.multiplexed = true;
    EXPECT_EQ(MakeSessionPool(database, "", nullptr, options).status().code(),
              StatusCode::kUnimplemented);
    GTEST_SKIP() << "this version of the emulator has no multiplexed sessions";
  }
  EXPECT_EQ(raw_client.CountSessions(), 0);
  EXPECT_EQ(raw_client.DeleteSession(session.name()).code(),
            StatusCode::kInvalidArgument);
  v1::BatchCreateSessionsRequest batch;
  batch.set_database(database);
  batch.set_session_count(1);
  *batch.mutable_session_template() = creation.session();
  EXPECT_EQ(raw_client.Call(&Stub::BatchCreateSessions, batch).status().code(),
            StatusCode::kInvalidArgument);

  auto const id = raw_client.BeginTransaction(session.name());
  EXPECT_TRUE(internal::kResultTokenField.IsSet(
      raw_client.ExecuteSql(kInsert, session.name(), id).value()));
  // The protocol specifies this code for a commit without a precommit token.
  EXPECT_EQ(raw_client.Commit(session.name(), id).code(),
            StatusCode::kFailedPrecondition);
}

TEST_P(BackendContractTest, PoolRecoversFromFaultsAndDeletesItsSessions) {
  // On the emulator, a value this long arrives in chunks.
  std::string const text(999999, 'x');
  constexpr char kQuery[] =
      "SELECT n, REPEAT('x', 999999) FROM UNNEST([7, 7, 7]) AS n";
  Script({kQuery, {"n INT64", " STRING"}, {{"7", text}}, 3});
  Inject({.expire_sessions_after = 2, .abort_commits = 1});

  Activity const activity = Observe([&] {
    PoolOptions options;
    options.min_sessions = 110;
    options.channels = 1;
    auto const pool = MakeSessionPool(database, "", nullptr, options).value();
    EXPECT_EQ(raw_client.CountSessions(), 110);
    for (int i = 0; i < 3; ++i) {
      int row_count = 0;
      auto rows = Query(*pool, MakeSqlRequest(kQuery));
      for (; auto row = rows.Next(); ++row_count)
        EXPECT_TRUE(row->at(0).string_value() == "7" &&
                    row->at(1).string_value() == text);
      EXPECT_EQ(rows.status(), Status());
      EXPECT_EQ(row_count, 3);
    }
    int attempt_count = 0;
    auto const commit = RunTransaction(*pool, [&](Transaction &transaction) {
      ++attempt_count;
      EXPECT_EQ(transaction.ExecuteDml(MakeSqlRequest(kInsert)).value(), 1);
      return Mutations();
    });
    EXPECT_EQ(commit.status(), Status());
    EXPECT_EQ(attempt_count, 2);
    EXPECT_EQ(pool->Stats().lost, 2);
    auto const lease = pool->Borrow();
    EXPECT_EQ(lease->channel().Ping(lease->session()), Status());
  });
  EXPECT_THAT(activity, ::testing::AllOf(IsSound(), OpensConnections(1)));
  EXPECT_EQ(activity.faults_injected, 3);
  EXPECT_EQ(raw_client.CountSessions(), 0);
}

} // namespace
} // namespace spanner_runtime::testing
