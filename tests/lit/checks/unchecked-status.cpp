// Statuses that no path reads, values that are used before a test, and failed rows that are skipped.
// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

#define NDEBUG
#include <cassert>
#define ASSIGN_OR_RETURN(variable, expression) \
  auto variable##_or = (expression);           \
  if (!variable##_or) return variable##_or.status(); \
  auto variable = *std::move(variable##_or)
#define DML spanner::SqlStatement("UPDATE T SET A = 1 WHERE B")
#define ROWS(stream) spanner::StreamOf<Row>(stream)
using Admin = gc::spanner_admin::DatabaseAdminClient;
bool IsAcceptable(gc::Status const& status);
void Report(gc::Status const& status);
void Use(std::int64_t value);

// CHECK: auto result = client.Commit(mutations);
// CHECK-NEXT: if (!result) return result.status();
gc::Status Discarded(spanner::Client client, spanner::Mutations mutations) {
  client.Commit(mutations);  // fix: unchecked-status
  return {};
}
void DiscardedWithoutStatus(spanner::Client client, spanner::Mutations mutations, Admin admin, Stub& stub) {
  client.ExecutePartitionedDml(DML);             // expect: unchecked-status
  if (Unknown()) client.Commit(mutations);       // expect: unchecked-status
  client.Commit(mutations).status();             // expect: unchecked-status
  admin.DropDatabase("d");                       // expect: unchecked-status
  admin.UpdateDatabaseDdl("d", {"DROP T"});      // expect: unchecked-status
  admin.UpdateDatabaseDdl("d", {"DROP T"}).get();  // expect: unchecked-status
  auto done = admin.UpdateDatabaseDdl("d", {"DROP T"});  // expect: unchecked-status
  done.wait();
  grpc::ClientContext context;
  v1::CommitResponse response;
  stub.Commit(&context, v1::CommitRequest(), &response);  // expect: unchecked-status
}
void CleanupDatabases(Admin admin) {
  admin.GetDatabase("d");
  admin.DropDatabase("d");
  admin.UpdateDatabaseDdl("d", {"DROP T"});  // expect: unchecked-status
}
void tear_down(Admin admin) { admin.DropDatabase("d"); }
void CleanUpgrade(Admin admin) { admin.DropDatabase("d"); }  // expect: unchecked-status
// CHECK: if (!first) return first.status();
gc::Status NeverRead(spanner::Client client, spanner::Mutations mutations) {
  auto first = client.Commit(mutations);  // fix: unchecked-status
  auto second = client.Commit(mutations);
  return second.status();
}
bool Overwritten(spanner::Client client, spanner::Mutations mutations) {
  auto commit = client.Commit(mutations);  // expect: unchecked-status
  commit = client.Commit(mutations);
  return commit.ok();
}
struct Writer {
  void Write() { last = client.Commit(spanner::Mutations{}).status(); }
  spanner::Client client;
  gc::Status last;
};
void Handled(spanner::Client client, spanner::Mutations mutations, Admin admin, gc::Status* out) {
  (void)client.Commit(mutations);
  std::ignore = client.Commit(mutations);
  client.Commit(mutations).value();
  [[maybe_unused]] auto attribute = client.Commit(mutations);
  auto _ = client.Commit(mutations);
  auto asserted = client.Commit(mutations);
  assert(asserted.ok());
  std::cerr << client.Commit(mutations).status();
  Report(client.Commit(mutations).status());
  *out = client.Commit(mutations).status();
  Use(({ client.ExecutePartitionedDml(DML); }).value().row_count_lower_bound);
  admin.UpdateDatabaseDdl("d", {"DROP T"}).then([](auto) {});
  std::vector<gc::future<gc::StatusOr<google::spanner::admin::database::v1::UpdateDatabaseDdlMetadata>>> pending;
  pending.push_back(admin.UpdateDatabaseDdl("d", {"DROP T"}));
  gc::Status guarded;
  absl::Cleanup report = [&] { Report(guarded); };
  guarded = client.Commit(mutations).status();
}
void ReadByNextIteration(spanner::Client client) {
  gc::Status status;
  while (status.ok()) status = client.Commit(spanner::Mutations{}).status();
}

// A function that returns the status leaves the test to its callers, unless it reports the failure itself.
gc::Status Save(spanner::Client& client) { return client.Commit(spanner::Mutations{}).status(); }
absl::Status SaveAll(spanner::Client& client) {
  gc::Status status = Save(client);
  return absl::Status(static_cast<absl::StatusCode>(status.code()), status.message());
}
gc::Status SaveAndLog(spanner::Client& client) {
  gc::Status status = Save(client);
  if (!status.ok()) std::cerr << status.message();
  return status;
}
gc::StatusOr<std::int64_t> Count(spanner::Client& client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto& row : ROWS(rows)) {
    if (!row) return std::move(row).status();
    return std::get<0>(*row);
  }
  return 0;
}
void Callers(spanner::Client client) {
  Save(client);         // expect: unchecked-status
  Count(client);        // expect: unchecked-status
  Use(*Count(client));  // expect: unchecked-status
  auto status = SaveAll(client);  // expect: unchecked-status
  SaveAll(client).IgnoreError();
  SaveAndLog(client);
}

// CHECK: if (batch && !batch->status.ok()) return batch->status;
Attempt Batch(spanner::Client& client, spanner::Transaction txn) {
  auto batch = client.ExecuteBatchDml(txn, {DML, DML});  // fix: unchecked-status
  if (!batch) return std::move(batch).status();
  for (std::size_t index = 0; index < batch->stats.size(); ++index) Use(batch->stats[index].row_count);
  return spanner::Mutations{};
}
gc::StatusOr<spanner::BatchDmlResult> RunBatch(spanner::Client& client, spanner::Transaction txn) {
  return client.ExecuteBatchDml(txn, {DML, DML});
}
bool BatchOfWrapper(spanner::Client& client, spanner::Transaction txn) {
  return RunBatch(client, txn).ok();  // expect: unchecked-status
}
gc::Status BatchThroughMacro(spanner::Client& client, spanner::Transaction txn) {
  ASSIGN_OR_RETURN(batch, RunBatch(client, txn));
  return batch.status;
}
bool BatchByCount(spanner::Client& client, spanner::Transaction txn) {
  auto batch = client.ExecuteBatchDml(txn, {DML, DML});
  return batch && batch->stats.size() == 2;
}

// CHECK: if (!row) return row.status();
// CHECK-NEXT: Use(std::get<0>(*row));
gc::Status UntestedRow(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : ROWS(rows)) {
    Use(std::get<0>(*row));  // fix: unchecked-status
    Use(std::get<0>(*row));
  }
  return {};
}
void Print(gc::StatusOr<spanner::Row> const& row) { Use(row->size()); }  // expect: unchecked-status
void UntestedValues(spanner::Client client, spanner::Transaction txn, Admin admin) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : rows) Print(row);
  auto first = client.ExecuteDml(txn, DML);
  auto second = client.ExecuteDml(txn, DML);
  if (!first) return;
  Use(second->RowsModified());  // expect: unchecked-status
  if (!second) return;
  auto single = client.ExecuteQuery(SQL);
  Use(std::get<0>(*spanner::GetSingularRow(ROWS(single))));  // expect: unchecked-status
}
void UntestedAdminResult(Admin admin) {
  auto database = admin.GetDatabase("d");
  std::cout << database->name();  // expect: unchecked-status
}
void Require(gc::Status const& status) {
  if (!status.ok()) std::abort();
}
gc::Status TestedValues(spanner::Client client, spanner::Transaction txn) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : ROWS(rows)) {
    RETURN_IF_ERROR(row.status());
    Use(std::get<0>(*row));
  }
  auto by_helper = client.ExecuteDml(txn, DML);
  Require(by_helper.status());
  auto by_opaque_helper = client.ExecuteDml(txn, DML);
  if (!IsAcceptable(by_opaque_helper.status())) return by_opaque_helper.status();
  auto by_code = client.ExecuteDml(txn, DML);
  if (by_code.status().code() != gc::StatusCode::kOk) return by_code.status();
  auto by_assertion = client.ExecuteDml(txn, DML);
  assert(by_assertion);
  auto by_value = client.ExecuteDml(txn, DML);
  Use(by_value.value().RowsModified());
  Use(by_helper->RowsModified() + by_opaque_helper->RowsModified() + by_code->RowsModified() +
      by_assertion->RowsModified() + by_value->RowsModified());
  return {};
}

void FirstRows(spanner::Client client, spanner::SqlStatement unknown) {
  auto filtered = client.ExecuteQuery(SQL);
  Use((*filtered.begin()).value().size());  // expect: unchecked-status
  auto read = client.Read("T", spanner::KeySet().AddKey(spanner::MakeKey(1)), {"A"});
  auto view = ROWS(read);
  auto iterator = view.begin();
  if (!iterator->ok()) return;  // expect: unchecked-status
  auto aggregate = client.ExecuteQuery(spanner::SqlStatement("SELECT COUNT(*) FROM T"));
  auto count = *aggregate.begin();
  Use(count->size());  // expect: unchecked-status
  auto other = client.ExecuteQuery(unknown);
  Use(other.begin()->value().size());
  auto compared = client.ExecuteQuery(SQL);
  auto first = compared.begin();
  if (first != compared.end() && *first) Use((*first)->size());
}

// CHECK: if (!row) return row.status();
// CHECK-NEXT: values.push_back
gc::StatusOr<std::vector<std::int64_t>> EndsAtFailure(spanner::Client client) {
  std::vector<std::int64_t> values;
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : ROWS(rows)) {
    if (!row) break;  // fix: unchecked-status
    values.push_back(std::get<0>(*row));
  }
  return values;
}
std::int64_t SkipsFailure(spanner::Client client) {
  std::int64_t total = 0;
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : ROWS(rows))
    if (row.ok()) total += std::get<0>(*row);  // expect: unchecked-status
  return total;
}
bool ContinuesAtFailure(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : ROWS(rows)) {
    if (!row) continue;  // expect: unchecked-status
    Use(std::get<0>(*row));
  }
  return true;
}
gc::Status ReturnsSuccessAtFailure(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : ROWS(rows)) {
    if (!row) return gc::Status();  // expect: unchecked-status
    Use(std::get<0>(*row));
  }
  return {};
}
int CountsRows(spanner::Client client) {
  int row_count = 0;
  for (auto const& row : client.ExecuteQuery(SQL)) ++row_count;  // expect: unchecked-status
  for ([[maybe_unused]] auto const& row : client.ExecuteQuery(SQL)) ++row_count;
  auto rows = client.ExecuteQuery(SQL);
  for (auto row = rows.begin(); rows.end() != row; ++row) row_count += row->value().size();
  return row_count;
}
bool LogsFailure(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : ROWS(rows)) {
    if (!row) {
      std::cerr << row.status();
      break;
    }
    Use(std::get<0>(*row));
  }
  return true;
}
gc::Status TestsAfterLoop(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  auto row = rows.begin();
  for (; row != rows.end() && row->ok(); ++row) Use((*row)->size());
  return row == rows.end() ? gc::Status() : row->status();
}
std::optional<std::int64_t> FindsNothing(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : ROWS(rows)) {
    if (!row) break;
    return std::get<0>(*row);
  }
  return std::nullopt;
}

// A standard algorithm passes each row to its callback.
std::int64_t SumsInAlgorithm(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  auto tuples = spanner::StreamOf<Row>(rows);
  std::int64_t sum = 0;
  std::for_each(tuples.begin(), tuples.end(), [&](auto const& row) { sum += std::get<0>(*row); });  // expect: unchecked-status
  return sum;
}
std::vector<std::int64_t> TestsInAlgorithm(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  auto tuples = spanner::StreamOf<Row>(rows);
  std::vector<std::int64_t> values;
  std::transform(tuples.begin(), tuples.end(), std::back_inserter(values), [](auto const& row) {
    if (!row) throw row.status();
    return std::get<0>(*row);
  });
  return values;
}
