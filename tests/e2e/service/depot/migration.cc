// A third program, which migrates the orders in a background process.
#include "platform.h"

#include <unistd.h>

namespace {

using namespace depot;

Result<> RaisePrices(spanner::Client client) {
#if FAULTY
  // FAULT: spanner-transaction-mode
  return GetOutcome(client.ExecutePartitionedDml(
      BindId("UPDATE Orders SET Price = Price + 1 WHERE Day = @id", 1)));
#else
  return GetOutcome(client.ExecutePartitionedDml(
      BindId("UPDATE Orders SET Price = OldPrice + 1 WHERE Day = @id", 1)));
#endif
}

Result<> CloseOrders(spanner::Client client) {
  return GetOutcome(
      client.Commit([&](spanner::Transaction const &txn) -> Attempt {
        auto result =
            client.ExecuteDml(txn, BindId("DELETE Orders WHERE Day = @id", 0));
#if FAULTY
        if (!result)
          // FAULT: spanner-lost-abort
          return gc::Status(gc::StatusCode::kInternal, "cannot close orders");
#else
        if (!result)
          return result.status();
#endif
        return spanner::Mutations{};
      }));
}

void RecordVersion(spanner::Client client, std::int64_t version) {
  auto const row = spanner::MakeInsertMutation("Versions", {"Id"}, version);
#if FAULTY
  // FAULT: spanner-unretried-transaction
  if (!client.Commit(spanner::MakeReadWriteTransaction(), {row}))
    std::abort();
  // FAULT: spanner-unchecked-status
  client.ExecutePartitionedDml(BindId("DELETE Versions WHERE Id < @id", 1));
#else
  if (!client.Commit(spanner::Mutations{row}) ||
      !client.ExecutePartitionedDml(
          BindId("DELETE Versions WHERE Id < @id", 1)))
    std::abort();
#endif
}

bool Detach() {
  // FAULT: spanner-fork-after-connect
  return fork() == 0;
}

} // namespace

Result<> WaitUntilReady(Stub &stub, v1::ExecuteSqlRequest const &request) {
#if FAULTY
  grpc::ClientContext context;
#endif
  for (int attempt = 0; attempt < 5; ++attempt) {
    v1::ResultSet result;
#if FAULTY
    // FAULT: spanner-client-context
    auto const status = stub.ExecuteSql(&context, request, &result);
#else
    grpc::ClientContext context;
    auto const status = stub.ExecuteSql(&context, request, &result);
#endif
    if (status.ok())
      return {};
  }
  return MakeError("the database is not ready");
}

int main() {
#if !FAULTY
  if (!Detach())
    return 0;
#endif
  spanner::Client client(
      spanner::MakeConnection(spanner::Database("depot", "eu", "primary")));
#if FAULTY
  if (!Detach())
    return 0;
#endif
  if (!RaisePrices(client) || !CloseOrders(client))
    return 1;
  RecordVersion(client, 2);
}
