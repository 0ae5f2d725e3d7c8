// Orders, which are changed in explicit read-write transactions.
#include "service.h"

namespace depot {
namespace {

Result<> CheckItemCount(Request const &request) {
  if (request.items.size() > 100)
    return MakeError("an order has at most 100 items");
  return {};
}

Result<std::int64_t> UpdateOrder(spanner::Client &client,
                                 spanner::Transaction const &txn,
                                 std::int64_t id) {
  return ToResult(
             client.ExecuteDml(txn, BindId("UPDATE Orders SET Open = false "
                                           "WHERE Id = @id",
                                           id)))
      .transform([](spanner::DmlResult const &result) {
        return result.RowsModified();
      });
}

spanner::Mutations MakeHistory(std::int64_t id) {
  return {spanner::MakeInsertMutation("History", {"OrderId"}, id)};
}

// Rolls back unless Commit() is called.
class UnitOfWork {
public:
  explicit UnitOfWork(spanner::Client client) : client_(std::move(client)) {}
  UnitOfWork(UnitOfWork const &) = delete;
  ~UnitOfWork() {
    if (txn_)
      client_.Rollback(*txn_);
  }

  spanner::Transaction const &GetTransaction() const { return *txn_; }
  Result<> Commit(this UnitOfWork &self) {
    auto txn = *std::exchange(self.txn_, std::nullopt);
    return GetOutcome(self.client_.Commit(std::move(txn), {}));
  }

private:
  spanner::Client client_;
  std::optional<spanner::Transaction> txn_ =
      spanner::MakeReadWriteTransaction();
};

Result<> CloseOrder(spanner::Client client, Request const &request) {
  DEPOT_TRY(CheckItemCount(request));
#if FAULTY
  // FAULT: spanner-missing-defer
  auto txn = spanner::MakeReadWriteTransaction();
  DEPOT_TRY(UpdateOrder(client, txn, request.id));
  return GetOutcome(client.Commit(txn, {}));
#else
  UnitOfWork work(client);
  DEPOT_TRY(UpdateOrder(client, work.GetTransaction(), request.id));
  return work.Commit();
#endif
}

Result<> CancelOrder(spanner::Client client, Request const &request) {
#if FAULTY
  // FAULT: spanner-missing-defer
  auto txn = spanner::MakeReadWriteTransaction();
  return UpdateOrder(client, txn, request.id).and_then([&](std::int64_t) {
    return GetOutcome(client.Commit(txn, MakeHistory(request.id)));
  });
#else
  auto txn = spanner::MakeReadWriteTransaction();
  return UpdateOrder(client, txn, request.id)
      .or_else([&](Error const &error) -> Result<std::int64_t> {
        client.Rollback(txn);
        return std::unexpected(error);
      })
      .and_then([&](std::int64_t) {
        return GetOutcome(client.Commit(txn, MakeHistory(request.id)));
      });
#endif
}

Result<> ReopenOrder(spanner::Client client, Request const &request) {
  try {
#if FAULTY
    // FAULT: spanner-missing-defer
    auto txn = spanner::MakeReadWriteTransaction();
    auto row_count = UpdateOrder(client, txn, request.id).value();
#else
    auto txn = spanner::MakeReadWriteTransaction();
    absl::Cleanup rollback = [&] { client.Rollback(txn); };
    auto row_count = UpdateOrder(client, txn, request.id).value();
    std::move(rollback).Cancel();
#endif
    return GetOutcome(client.Commit(txn, MakeHistory(row_count)));
  } catch (std::bad_expected_access<Error> const &failure) {
    return std::unexpected(failure.error());
  }
}

std::generator<std::int64_t> ClaimOrders(spanner::Client client,
                                         std::vector<std::int64_t> ids) {
#if FAULTY
  // FAULT: spanner-missing-defer
  auto txn = spanner::MakeReadWriteTransaction();
  for (auto id : ids)
    co_yield UpdateOrder(client, txn, id).value_or(0);
#else
  auto txn = spanner::MakeReadWriteTransaction();
  absl::Cleanup rollback = [&] { client.Rollback(txn); };
  for (auto id : ids)
    co_yield UpdateOrder(client, txn, id).value_or(0);
  std::move(rollback).Cancel();
#endif
  if (auto commit = client.Commit(txn, {}); !commit)
    std::cerr << commit.status() << '\n';
}

Result<> ClaimAll(spanner::Client client, Request const &request) {
  for (auto row_count : ClaimOrders(client, request.items))
    if (row_count == 0)
      return MakeError("an order is already claimed");
  return {};
}

Result<> PurgeOrder(Connection const &connection, Request const &request) {
#if FAULTY
  // FAULT: spanner-missing-defer
  auto txn = spanner::MakeReadWriteTransaction();
#else
  auto txn = spanner::MakeReadWriteTransaction();
#endif
  auto deleted = connection->ExecuteDml(
      {.transaction = txn,
       .statement = BindId("DELETE FROM Orders WHERE Id = @id", request.id)});
  if (!deleted) {
#if !FAULTY
    connection->Rollback({txn});
#endif
    return MakeError(deleted.status());
  }
  return GetOutcome(connection->Commit({txn, MakeHistory(request.id), {}}));
}

Result<> ShipOrder(spanner::Client client, Request const &request) {
  auto txn = spanner::MakeReadWriteTransaction();
  if (auto updated = UpdateOrder(client, txn, request.id); !updated) {
    client.Rollback(txn);
    return std::unexpected(updated.error());
  }
#if FAULTY
  return GetOutcome(client.Commit(txn, {})).and_then([&] {
    // FAULT: spanner-use-after-finish
    return GetOutcome(client.Commit(txn, MakeHistory(request.id)));
  });
#else
  return GetOutcome(client.Commit(txn, {})).and_then([&] {
    return GetOutcome(client.Commit(MakeHistory(request.id)));
  });
#endif
}

Result<> SplitOrder(spanner::Client client, Request const &request) {
  auto const parts =
      BindId("SELECT COUNT(*) FROM Orders WHERE Parent = @id", request.id);
#if FAULTY
  std::optional<spanner::Transaction> saved;
  auto commit = client.Commit([&](spanner::Transaction txn) -> Attempt {
    saved = txn;
    return MakeHistory(request.id);
  });
  if (!commit)
    return MakeError(commit.status());
  // FAULT: spanner-use-after-finish
  auto rows = client.ExecuteQuery(*saved, parts);
#else
  auto commit = client.Commit(MakeHistory(request.id));
  if (!commit)
    return MakeError(commit.status());
  auto rows = client.ExecuteQuery(parts);
#endif
  return GetOutcome(spanner::GetSingularRow(std::move(rows)));
}

Result<> MergeOrders(spanner::Client client, Request const &request) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto updated = UpdateOrder(client, txn, request.id);
  if (!updated) {
    client.Rollback(txn);
#if FAULTY
    // FAULT: spanner-use-after-finish
    return GetOutcome(client.Commit(txn, MakeHistory(-request.id)));
#else
    return GetOutcome(client.Commit(MakeHistory(-request.id)));
#endif
  }
  return GetOutcome(client.Commit(std::move(txn), MakeHistory(request.id)));
}

} // namespace

void AddOrderRoutes(Router &router, Connection connection) {
  using Operation = Result<> (*)(spanner::Client, Request const &);
  std::map<std::string, Operation> const operations = {
      {"close", CloseOrder}, {"cancel", CancelOrder}, {"reopen", ReopenOrder},
      {"claim", ClaimAll},   {"ship", ShipOrder},     {"split", SplitOrder},
      {"merge", MergeOrders}};
  for (auto const &[name, operation] : operations)
    router.Add("/orders/" + name,
               [connection, operation](Request const &request) {
                 return operation(spanner::Client(connection), request);
               });
  router.Add("/orders/purge", std::bind_front(PurgeOrder, connection));
}

} // namespace depot
