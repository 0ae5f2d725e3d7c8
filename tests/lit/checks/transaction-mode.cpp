// RUN: %verify %s %t && FileCheck %s < %t/output.txt
#include "prelude.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#define UPDATE "UPDATE T SET A = 1 WHERE B"
using spanner::SqlStatement;

gc::Status Drain(spanner::RowStream rows);

// A read-only transaction.
gc::Status Write(spanner::Client& client, spanner::Transaction const& txn, int count) {
  if (count == 0) return {};
  return client.ExecuteDml(txn, SqlStatement(UPDATE)).status();
}
spanner::Transaction MakeTransaction(bool is_read_only) {
  return is_read_only ? spanner::MakeReadOnlyTransaction() : spanner::MakeReadWriteTransaction();
}
gc::Status DmlInCallee(spanner::Client client, int count) {
  auto txn = spanner::MakeReadOnlyTransaction();
  // CHECK: [[@LINE+2]]:{{.*}}: Spanner rejects 'Client::ExecuteDml' in a read-only transaction
  // CHECK: [[@LINE-2]]:{{.*}} note: the transaction is created here, as read-only
  return Write(client, txn, count);  // expect: transaction-mode
}
gc::Status CommitSnapshot(spanner::Client client) {
  spanner::Transaction txn{spanner::Transaction::ReadOnlyOptions()};
  RETURN_IF_ERROR(Drain(client.ExecuteQuery(txn, SQL)));
  return client.Commit(std::move(txn), {}).status();  // expect: transaction-mode
}
gc::Status RollBackFromFactory(spanner::Client client) {
  auto txn = MakeTransaction(true);
  return client.Rollback(txn);  // expect: transaction-mode
}
gc::Status DmlQueryInSnapshot(spanner::Client client) {
  auto txn = spanner::MakeReadOnlyTransaction();
  return Drain(client.ExecuteQuery(txn, SqlStatement("delete from T where A then return B")));  // expect: transaction-mode
}
gc::Status SnapshotInCallback(spanner::Client client) {
  auto snapshot = spanner::MakeReadOnlyTransaction();
  auto commit = client.Commit([&](spanner::Transaction const&) -> Attempt {
    auto result = client.ExecuteDml(snapshot, SqlStatement(UPDATE));  // expect: transaction-mode
    if (!result) return result.status();
    return spanner::Mutations{};
  });
  return commit.status();
}
class Report {
 public:
  explicit Report(spanner::Client client) : client_(std::move(client)), txn_(spanner::MakeReadOnlyTransaction()) {}
  gc::Status MarkRead() { return client_.ExecuteDml(txn_, SqlStatement(UPDATE)).status(); }

 private:
  spanner::Client client_;
  spanner::Transaction txn_;
};
gc::Status DmlOnMember(spanner::Client client) {
  Report report(client);
  return report.MarkRead();  // expect: transaction-mode
}
gc::Status ModeFromFactory(spanner::Client client, bool is_read_only) {
  auto txn = MakeTransaction(is_read_only);
  return Unknown() ? client.Rollback(txn) : gc::Status();
}
gc::Status ModeFromBranch(spanner::Client client) {
  auto txn = Unknown() ? spanner::MakeReadOnlyTransaction() : spanner::MakeReadWriteTransaction();
  return Unknown() ? client.Rollback(txn) : gc::Status();
}
void Upgrade(spanner::Transaction& txn);
gc::Status ReplacedOutOfSight(spanner::Client client) {
  auto txn = spanner::MakeReadOnlyTransaction();
  Upgrade(txn);
  return client.Rollback(txn);
}

// Partitioning.
gc::Status PartitionInCallback(spanner::Client client) {
  auto commit = client.Commit([&](spanner::Transaction const& txn) -> Attempt {
    auto partitions = client.PartitionQuery(txn, SQL);  // expect: transaction-mode
    if (!partitions) return partitions.status();
    return spanner::Mutations{};
  });
  return commit.status();
}
gc::Status PartitionSnapshot(spanner::Client client) {
  return client.PartitionQuery(spanner::MakeReadOnlyTransaction(), SQL).status();
}

// Single-use queries.
SqlStatement const kPurge("-- Old rows.\n@{LOCK_SCANNED_RANGES=exclusive} DELETE FROM T WHERE A");
constexpr char kInsert[] = R"sql(
    INSERT INTO T (A) VALUES (@a))sql";
gc::Status GlobalStatement(spanner::Client client) { return Drain(client.ExecuteQuery(kPurge)); }  // expect: transaction-mode
gc::Status StaleRead(spanner::Client client, spanner::Transaction::SingleUseOptions options) {
  return Drain(client.ExecuteQuery(options, SqlStatement(kInsert, {{"a", spanner::Value(1)}})));  // expect: transaction-mode
}
gc::Status Query(spanner::Client client, std::string const& sql) {
  std::cerr << sql;
  return Drain(client.ExecuteQuery(SqlStatement(sql)));
}
gc::Status QuerySnapshot(spanner::Client client, SqlStatement statement) {
  return Drain(client.ExecuteQuery(spanner::MakeReadOnlyTransaction(), std::move(statement)));
}
gc::Status ThroughWrappers(spanner::Client client, std::string const& id) {
  RETURN_IF_ERROR(Query(client, "SELECT UpdateTime FROM T WHERE A"));
  RETURN_IF_ERROR(Query(client, UPDATE));  // expect: transaction-mode
  RETURN_IF_ERROR(Query(client, absl::StrCat("DELETE FROM T WHERE Id = ", id)));  // expect: transaction-mode
  return QuerySnapshot(client, SqlStatement(UPDATE));  // expect: transaction-mode
}
gc::Status Execute(spanner::Client client, std::string const& sql) {
  if (absl::StartsWith(sql, "SELECT")) return Query(client, sql);
  return client.ExecutePartitionedDml(SqlStatement(sql)).status();
}
gc::Status ModeFollowsText(spanner::Client client) { return Execute(client, UPDATE); }
gc::Status UnknownTransaction(spanner::Client client, spanner::Transaction txn) {
  return Drain(client.ExecuteQuery(txn, kPurge));
}
gc::Status Reassigned(spanner::Client client) {
  std::string sql = UPDATE;
  sql = "SELECT 1";
  return Query(client, sql);
}

// Partitioned DML. SqlTextTest.cpp has more statements.
gc::Status Backfill(spanner::Client client, std::string sql) {
  return client.ExecutePartitionedDml(SqlStatement(std::move(sql))).status();
}
gc::Status Partitioned(spanner::Client client, std::string const& condition) {
  RETURN_IF_ERROR(Backfill(client, "UPDATE T SET A = B + 1 WHERE TRUE"));
  RETURN_IF_ERROR(Backfill(client, "UPDATE T SET A = A + 1 WHERE " + condition));
  RETURN_IF_ERROR(Backfill(client, "UPDATE T SET A = A + 1 WHERE TRUE"));  // expect: transaction-mode
  static SqlStatement const statement("UPDATE T SET A = A * 2 WHERE TRUE");
  return client.ExecutePartitionedDml(statement).status();  // expect: transaction-mode
}

// The raw stub.
grpc::Status Send(Stub& stub, v1::ExecuteSqlRequest const& request) {
  grpc::ClientContext context;
  v1::ResultSet result;
  return stub.ExecuteSql(&context, request, &result);
}
void SelectTransaction(v1::ExecuteSqlRequest* request);
grpc::Status RawSelectors(Stub& stub, std::string const& id, v1::ExecuteSqlRequest given) {
  v1::ExecuteSqlRequest unset, single_use, selected, filled;
  unset.set_sql(UPDATE);
  RETURN_IF_ERROR(Send(stub, unset));  // expect: transaction-mode
  single_use.set_sql(UPDATE);
  single_use.mutable_transaction()->mutable_single_use()->mutable_read_write();
  RETURN_IF_ERROR(Send(stub, single_use));  // expect: transaction-mode
  selected.set_sql(UPDATE);
  selected.mutable_transaction()->set_id(id);
  RETURN_IF_ERROR(Send(stub, selected));
  SelectTransaction(&filled);
  filled.set_sql(UPDATE);
  RETURN_IF_ERROR(Send(stub, filled));
  given.set_sql(UPDATE);
  return Send(stub, given);
}
grpc::Status RawCommitOfSnapshot(Stub& stub) {
  grpc::ClientContext begin_context, commit_context;
  v1::BeginTransactionRequest begin;
  begin.mutable_options()->mutable_read_only()->set_strong(true);
  v1::Transaction txn;
  RETURN_IF_ERROR(stub.BeginTransaction(&begin_context, begin, &txn));
  v1::CommitRequest commit;
  commit.set_transaction_id(txn.id());
  v1::CommitResponse response;
  return stub.Commit(&commit_context, commit, &response);  // expect: transaction-mode
}
