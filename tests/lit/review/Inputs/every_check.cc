// At least one defect for each check. The handlers are in namespace api.
#include "google/cloud/spanner/client.h"
#include "google/spanner/v1/spanner.grpc.pb.h"
#include <chrono>
#include <thread>
#include <unistd.h>

namespace spanner = google::cloud::spanner;
namespace v1 = google::spanner::v1;
using google::cloud::StatusOr;

struct RowIterator {
  bool Next();
  void Stop();
};
RowIterator Query();

namespace api {
void PerRequestClient() {
  auto client = spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", "d")));
  (void)client.Commit(spanner::Mutations{});
}

void PerRequestSession(v1::Spanner::Stub &stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (!stub.CreateSession(&context, v1::CreateSessionRequest(), &session).ok())
    return;
}

void SharedClient() {
  static spanner::Client client(spanner::MakeConnection(spanner::Database("p", "i", "static")));
  (void)client.Commit(spanner::Mutations{});
}
} // namespace api

int MissingDefer(spanner::Client client, bool early) {
  auto txn = spanner::MakeReadWriteTransaction();
  (void)client.ExecuteDml(txn, spanner::SqlStatement("DELETE FROM T WHERE Id = 1"));
  if (early)
    return 1;
  return client.Commit(txn, {}).ok();
}

int UnstoppedIterator() {
  RowIterator rows = Query();
  if (rows.Next())
    return 1;
  rows.Stop();
  return 0;
}

void StreamMisuse(spanner::Client client) {
  client.ExecuteQuery(spanner::SqlStatement("SELECT 1"));
}

void QueryInLoop(spanner::Client client) {
  for (auto const &row : client.ExecuteQuery(spanner::SqlStatement("SELECT Id FROM T")))
    if (row)
      (void)client.ExecuteQuery(spanner::SqlStatement("SELECT 2"));
}

void NestedTransaction(spanner::Client client) {
  (void)client.Commit([&](spanner::Transaction const &txn) -> StatusOr<spanner::Mutations> {
    (void)client.ExecuteQuery(spanner::SqlStatement("SELECT 3"));
    return spanner::Mutations{};
  });
}

void RetryUnsafe(spanner::Client client, spanner::Mutations changes) {
  (void)client.Commit([&](spanner::Transaction const &) -> StatusOr<spanner::Mutations> {
    return std::move(changes);
  });
}

void UseAfterFinish(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  (void)client.Commit(txn, {});
  (void)client.Commit(txn, {});
}

void LongTransaction(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  (void)client.ExecuteDml(txn, spanner::SqlStatement("DELETE FROM T WHERE Id = 1"));
  std::this_thread::sleep_for(std::chrono::seconds(1));
  (void)client.Commit(txn, {});
}

std::shared_ptr<spanner::Connection> PoolConfig() {
  auto options = google::cloud::Options{}.set<spanner::SessionPoolMinSessionsOption>(10);
  return spanner::MakeConnection(spanner::Database("p", "i", "pool"), options);
}

google::cloud::Status UncheckedStatus(spanner::Client client) {
  client.Commit(spanner::Mutations{});
  return {};
}

void LostAbort(spanner::Client client) {
  (void)client.Commit([&](spanner::Transaction const &txn) -> StatusOr<spanner::Mutations> {
    auto result = client.ExecuteDml(txn, spanner::SqlStatement("DELETE FROM T WHERE Id = 1"));
    if (!result)
      return google::cloud::Status(google::cloud::StatusCode::kInternal, "cannot delete");
    return spanner::Mutations{};
  });
}

void UnretriedTransaction(spanner::Client client, spanner::Mutation const &change) {
  auto commit = client.Commit(spanner::MakeReadWriteTransaction(), {change});
  if (!commit)
    throw std::runtime_error(commit.status().message());
}

void TransactionMode(spanner::Client client) {
  (void)client.Rollback(spanner::MakeReadOnlyTransaction());
}

void ClientContext(v1::Spanner::Stub &stub, v1::ResultSet *result) {
  grpc::ClientContext context;
  for (int attempt = 0; attempt != 3; ++attempt) {
    if (stub.ExecuteSql(&context, v1::ExecuteSqlRequest(), result).ok())
      break;
  }
}

void ForkAfterConnect(spanner::Client client) {
  if (fork() == 0)
    _exit(client.Commit(spanner::Mutations{}) ? 0 : 1);
}

int main() {
  spanner::Database const database("p", "i", "main");
  auto first = spanner::MakeConnection(database);
  auto second = spanner::MakeConnection(database);
  (void)spanner::Client(first).Commit(spanner::Mutations{});
  (void)spanner::Client(second).Commit(spanner::Mutations{});
}
