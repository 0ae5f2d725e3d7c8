// Payments, which use repositories behind interfaces and wait for a bank.
#include "service.h"

namespace depot {
namespace {

class Bank {
public:
  virtual ~Bank() = default;
  virtual bool Authorize(std::int64_t payment) = 0;
};

class SandboxBank final : public Bank {
public:
  bool Authorize(std::int64_t) override { return true; }
};

class RemoteBank final : public Bank {
public:
  bool Authorize(std::int64_t payment) override {
    return std::async(std::launch::async, [payment] { return payment > 0; })
        .get();
  }
};

// Each repository holds a copy of one client.
class Accounts {
public:
  explicit Accounts(spanner::Client client) : client_(std::move(client)) {}

  Result<> CheckBalance(std::int64_t id) {
    auto rows = client_.ExecuteQuery(SelectBalance(id));
    return GetOutcome(spanner::GetSingularRow(std::move(rows)));
  }
  Result<> CheckBalance(spanner::Transaction const &txn, std::int64_t id) {
    auto rows = client_.ExecuteQuery(txn, SelectBalance(id));
    return GetOutcome(spanner::GetSingularRow(std::move(rows)));
  }

private:
  static spanner::SqlStatement SelectBalance(std::int64_t id) {
    return BindId("SELECT Balance FROM Accounts WHERE Id = @id", id);
  }

  spanner::Client client_;
};

class Journal {
public:
  explicit Journal(spanner::Client client) : client_(std::move(client)) {}

  static spanner::Mutations MakeEntry(std::int64_t id) {
    return {spanner::MakeInsertMutation("Journal", {"PaymentId"}, id)};
  }
  Result<> AddEntry(std::int64_t id) {
    return GetOutcome(client_.Commit(MakeEntry(id)));
  }

private:
  spanner::Client client_;
};

gc::Status MarkPaid(spanner::Client &client, spanner::Transaction const &txn,
                    std::int64_t id) {
  return client
      .ExecuteDml(txn,
                  BindId("UPDATE Payments SET Paid = true WHERE Id = @id", id))
      .status();
}

class Payments {
public:
  explicit Payments(Connection const &connection)
      : client_(connection), accounts_(client_), journal_(client_) {}

  Result<> Charge(std::int64_t id) {
    return RunTransaction([&](spanner::Transaction const &txn) -> Attempt {
#if FAULTY
      // FAULT: spanner-nested-transaction
      auto balance = accounts_.CheckBalance(id);
#else
      auto balance = accounts_.CheckBalance(txn, id);
#endif
      if (!balance)
        return ToStatus(balance.error());
      if (auto status = MarkPaid(client_, txn, id); !status.ok())
        return status;
      return spanner::Mutations{};
    });
  }

  Result<> Refund(std::int64_t id) {
    return RunTransaction([&](spanner::Transaction const &txn) -> Attempt {
      if (auto status = MarkPaid(client_, txn, -id); !status.ok())
        return status;
#if FAULTY
      // FAULT: spanner-nested-transaction
      if (auto entry = journal_.AddEntry(id); !entry)
        return ToStatus(entry.error());
      return spanner::Mutations{};
#else
      return Journal::MakeEntry(id);
#endif
    });
  }

  Result<> Void(std::int64_t id) {
    return GetOutcome(client_.Commit([&](spanner::Transaction txn) -> Attempt {
      if (auto status = MarkPaid(client_, txn, id); !status.ok()) {
#if FAULTY
        // FAULT: spanner-nested-transaction
        client_.Rollback(txn);
#endif
        return status;
      }
      return spanner::Mutations{};
    }));
  }

  Result<> Authorize(Bank &bank, std::int64_t id) {
#if !FAULTY
    if (!bank.Authorize(id))
      return MakeError("declined");
#endif
    return RunTransaction([&](spanner::Transaction const &txn) -> Attempt {
      if (auto status = MarkPaid(client_, txn, id); !status.ok())
        return status;
#if FAULTY
      // FAULT: spanner-long-transaction
      if (!bank.Authorize(id))
        return gc::Status(gc::StatusCode::kPermissionDenied, "declined");
#endif
      return spanner::Mutations{};
    });
  }

  Result<> Reconcile(std::int64_t day) {
    return RunTransaction([&](spanner::Transaction const &txn) -> Attempt {
      std::vector<std::int64_t> ids;
#if FAULTY
      auto rows = client_.Read(txn, "Payments", spanner::KeySet::All(), {"Id"});
      for (auto const &row : spanner::StreamOf<IdRow>(rows)) {
        if (!row)
          return row.status();
        // FAULT: spanner-long-transaction
        ids.push_back(std::get<0>(*row));
      }
#else
      auto rows = client_.ExecuteQuery(
          txn, BindId("SELECT Id FROM Payments WHERE Day = @id", day));
      for (auto const &row : spanner::StreamOf<IdRow>(rows)) {
        if (!row)
          return row.status();
        ids.push_back(std::get<0>(*row));
      }
#endif
      return Journal::MakeEntry(day + std::ssize(ids));
    });
  }

private:
  template <std::invocable<spanner::Transaction const &> Body>
  Result<> RunTransaction(Body &&body) {
    return GetOutcome(client_.Commit(std::forward<Body>(body)));
  }

  spanner::Client client_;
  Accounts accounts_;
  Journal journal_;
};

} // namespace

asio::awaitable<Result<>> SettlePayment(Connection connection,
                                        std::int64_t id) {
  spanner::Client client(connection);
  asio::steady_timer timer(co_await asio::this_coro::executor,
                           std::chrono::seconds(15));
#if !FAULTY
  co_await timer.async_wait(asio::use_awaitable);
#endif
  auto txn = spanner::MakeReadWriteTransaction();
  absl::Cleanup rollback = [&] { client.Rollback(txn); };
  if (auto status = MarkPaid(client, txn, id); !status.ok())
    co_return MakeError(status);
#if FAULTY
  // FAULT: spanner-long-transaction
  co_await timer.async_wait(asio::use_awaitable);
#endif
  std::move(rollback).Cancel();
  co_return GetOutcome(client.Commit(txn, {}));
}

void AddPaymentRoutes(Router &router, Connection connection) {
  std::shared_ptr<Bank> bank;
  if (std::getenv("DEPOT_SANDBOX") != nullptr)
    bank = std::make_shared<SandboxBank>();
  else
    bank = std::make_shared<RemoteBank>();
  router.Add("/payments/charge", [connection](Request const &request) {
    return Payments(connection).Charge(request.id);
  });
  router.Add("/payments/refund", [connection](Request const &request) {
    return Payments(connection).Refund(request.id);
  });
  router.Add("/payments/void", [connection](Request const &request) {
    return Payments(connection).Void(request.id);
  });
  router.Add("/payments/authorize", [connection, bank](Request const &request) {
    return Payments(connection).Authorize(*bank, request.id);
  });
  router.Add("/payments/reconcile", [connection](Request const &request) {
    return Payments(connection).Reconcile(request.id);
  });
}

} // namespace depot
