// A test runs once, and the path after a failed assertion is not reported.
// RUN: %verify %s %t
#include "prelude.h"
#include <gmock/gmock.h>

class Fixture : public testing::Test {
 protected:
  void SetUp() override { client = std::make_unique<spanner::Client>(spanner::MakeConnection(DB)); }
  std::unique_ptr<spanner::Client> client;
};
TEST_F(Fixture, Asserts) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto result = client->ExecuteDml(txn, SQL);
  ASSERT_TRUE(result);
  ASSERT_EQ(result->RowsModified(), 1) << "rows";
  EXPECT_TRUE(client->Commit(txn, {}).ok());
}
TEST_F(Fixture, Leaks) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  auto result = client->ExecuteDml(txn, SQL);
  EXPECT_TRUE(result.ok());
}
TEST(Plain, Loops) {
  for (int i = 0; i != 3; ++i) (void)spanner::Client(spanner::MakeConnection(DB)).Commit(spanner::Mutations{});
}
TEST(Plain, Another) { (void)spanner::Client(spanner::MakeConnection(DB)).Commit(spanner::Mutations{}); }

namespace base::testing::internal_status {
void AddFatalFailure(gc::Status const&);
}
TEST_F(Fixture, AssertsByAHelper) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto result = client->ExecuteDml(txn, SQL);
  if (!result) return base::testing::internal_status::AddFatalFailure(result.status());
  (void)client->Commit(txn, {});
}

MATCHER(Failed, "") { return !arg.ok(); }
Stub& TheStub();
gc::StatusOr<v1::Session> Open() {
  grpc::ClientContext context;
  v1::Session session;
  if (!TheStub().CreateSession(&context, {}, &session).ok()) return gc::Status(gc::StatusCode::kNotFound, "");
  return session;
}
TEST(Sessions, ExpectsAFailure) { EXPECT_THAT(Open(), Failed()); }
TEST(Sessions, ExpectsASuccess) { EXPECT_TRUE(Open().ok()); }  // expect: missing-defer
TEST(Sessions, MatchesTheName) {
  auto session = Open();  // expect: missing-defer
  ASSERT_TRUE(session.ok());
  EXPECT_THAT(session->name(), testing::HasSubstr("/"));
}

TEST_F(Fixture, UnwrapsResults) {
  auto rows = client->ExecuteQuery(SQL);
  auto row = spanner::GetSingularRow(spanner::StreamOf<Row>(rows));
  EXPECT_EQ(*row, Row(1));
  auto first = client->ExecutePartitionedDml(SQL);
  auto second = client->ExecutePartitionedDml(SQL);
  ASSERT_TRUE(first.ok());
  EXPECT_EQ(first->row_count_lower_bound, 1);
  EXPECT_EQ(second->row_count_lower_bound, 1);  // expect: unchecked-status
}
// An assertion may receive the whole result, through a function whose body is not visible.
namespace testing::internal {
AssertionResult IsOkPredFormat(char const* text, gc::StatusOr<Row> const& result);
}
void ExpectSingleRow(spanner::RowStream rows) {
  auto row = spanner::GetSingularRow(spanner::StreamOf<Row>(rows));
  ASSERT_PRED_FORMAT1(testing::internal::IsOkPredFormat, row);
  EXPECT_EQ(*row, Row(1));
}
TEST_F(Fixture, ExpectsAFailedBatch) {
  EXPECT_FALSE(client->ExecuteBatchDml(spanner::MakeReadOnlyTransaction(), {}).ok());
  auto commit = client->Commit([&](spanner::Transaction txn) -> Attempt {
    if (auto batch = client->ExecuteBatchDml(txn, {SQL}); !batch) return batch.status();  // expect: unchecked-status
    return spanner::Mutations{};
  });
  EXPECT_TRUE(commit.ok());
}
// The test notices a row that this function has skipped.
std::vector<Row> ReadRows(spanner::Client& client) {
  std::vector<Row> result;
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : spanner::StreamOf<Row>(rows)) {
    if (!row) break;
    result.push_back(*row);
  }
  return result;
}
TEST_F(Fixture, ComparesRows) { EXPECT_THAT(ReadRows(*client), testing::ElementsAre(Row(1))); }

// A matcher for success decides whether the acquisition in a helper has succeeded.
MATCHER(IsOk, "") { return arg.ok(); }
MATCHER(IsRejected, "") { return !arg.ok(); }
gc::Status ConvertStatus(grpc::Status const& status);
gc::Status BeginRawTransaction(v1::Spanner::Stub& stub, v1::Transaction* transaction) {
  grpc::ClientContext context;
  v1::BeginTransactionRequest request;
  request.mutable_options()->mutable_read_write();
  return ConvertStatus(stub.BeginTransaction(&context, request, transaction));
}
v1::Spanner::Stub& GetServerStub();
TEST(Matchers, RequiresSuccess) {
  v1::Transaction transaction;
  ASSERT_THAT(BeginRawTransaction(GetServerStub(), &transaction), IsOk());  // expect: missing-defer
}
TEST(Matchers, RequiresFailure) {
  v1::Transaction transaction;
  EXPECT_THAT(BeginRawTransaction(GetServerStub(), &transaction), IsRejected());
}
