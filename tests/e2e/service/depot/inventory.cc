// Stock levels, which are changed in Commit callbacks that may run again.
#include "service.h"

namespace depot {
namespace {

spanner::Mutation MakeReservation(std::int64_t item) {
  return spanner::MakeInsertMutation("Reservations", {"Item"}, item);
}

gc::StatusOr<std::int64_t> ReadUnits(spanner::Client &client,
                                     spanner::Transaction const &txn,
                                     std::int64_t item) {
  auto rows = client.ExecuteQuery(
      txn, BindId("SELECT Units FROM Stock WHERE Id = @id", item));
  auto row = spanner::GetSingularRow(spanner::StreamOf<IdRow>(rows));
  if (!row)
    return row.status();
  return std::get<0>(*row);
}

class Inventory {
public:
  Inventory(Connection connection, Executor &executor)
      : connection_(std::move(connection)), executor_(executor) {}

  Result<> Reserve(Request const &request) {
    spanner::Client client(connection_);
    spanner::Mutations changes;
    return GetOutcome(client.Commit([&](spanner::Transaction const &) {
#if FAULTY
      // FAULT: spanner-retry-unsafe
      changes.append_range(request.items |
                           std::views::transform(MakeReservation));
#else
      changes.assign_range(request.items |
                           std::views::transform(MakeReservation));
#endif
      return Attempt(changes);
    }));
  }

  Result<> Import(Request const &request) {
    spanner::Client client(connection_);
    auto changes = request.items | std::views::transform(MakeReservation) |
                   std::ranges::to<spanner::Mutations>();
    return GetOutcome(client.Commit([&](spanner::Transaction const &) {
#if FAULTY
      // FAULT: spanner-retry-unsafe
      return Attempt(changes | std::views::as_rvalue |
                     std::ranges::to<spanner::Mutations>());
#else
      return Attempt(changes | std::ranges::to<spanner::Mutations>());
#endif
    }));
  }

  Result<> Restock(Request const &request) {
    spanner::Client client(connection_);
    bool is_low = false;
    int attempt_count = 0;
    auto commit =
        client.Commit([&](spanner::Transaction const &txn) -> Attempt {
          auto units = ReadUnits(client, txn, request.id);
          ++attempt_count;
          if (!units)
            return units.status();
#if FAULTY
          if (*units < 5)
            // FAULT: spanner-retry-unsafe
            is_low = true;
#else
          is_low = *units < 5;
#endif
          return spanner::Mutations{MakeReservation(request.id)};
        });
    std::clog << "attempts: " << attempt_count << '\n';
    if (commit && is_low)
      return MakeError("the stock is low");
    return GetOutcome(commit);
  }

  Result<> Count(Request const &request) {
    spanner::Client client(connection_);
    std::int64_t total = 0;
    return GetOutcome(
        client.Commit([&](spanner::Transaction const &txn) -> Attempt {
#if !FAULTY
          total = 0;
#endif
          for (auto item : request.items) {
            auto units = ReadUnits(client, txn, item);
            if (!units)
              return units.status();
#if FAULTY
            // FAULT: spanner-retry-unsafe
            total += *units;
#else
            total += *units;
#endif
          }
          return spanner::Mutations{
              spanner::MakeInsertMutation("Totals", {"Units"}, total)};
        }));
  }

  Result<> Announce(Request const &request) {
    spanner::Client client(connection_);
    std::promise<std::int64_t> promise;
    executor_.Submit([future = promise.get_future()]() mutable {
      std::clog << "units: " << future.get() << '\n';
    });
    std::int64_t unit_count = 0;
    auto commit =
        client.Commit([&](spanner::Transaction const &txn) -> Attempt {
          auto units = ReadUnits(client, txn, request.id);
          if (!units)
            return units.status();
          unit_count = *units;
#if FAULTY
          // FAULT: spanner-retry-unsafe
          promise.set_value(unit_count);
#endif
          return spanner::Mutations{MakeReservation(request.id)};
        });
#if !FAULTY
    promise.set_value(unit_count);
#endif
    return GetOutcome(commit);
  }

  Result<> Label(Request const &request) {
    spanner::Client client(connection_);
#if !FAULTY
    std::int64_t const label = ++last_label_;
#endif
    return GetOutcome(client.Commit([&](spanner::Transaction const &) {
      retry_metric_.fetch_add(1);
#if FAULTY
      // FAULT: spanner-retry-unsafe
      std::int64_t const label = ++last_label_;
#endif
      return Attempt(spanner::Mutations{spanner::MakeInsertMutation(
          "Labels", {"Item", "Label"}, request.id, label)});
    }));
  }

  Result<> Release(Request const &request) {
    spanner::Client client(connection_);
    spanner::Mutations changes{MakeReservation(-request.id)};
#if FAULTY
    auto attempt = [changes = std::move(changes)](
                       spanner::Transaction const &) mutable -> Attempt {
      // FAULT: spanner-retry-unsafe
      return std::move(changes);
    };
#else
    auto attempt = [changes = std::move(changes)](
                       spanner::Transaction const &) -> Attempt {
      return changes;
    };
#endif
    return GetOutcome(client.Commit(std::move(attempt)));
  }

  Result<> Transfer(Request const &request) {
    spanner::Client client(connection_);
    auto groups = request.items | std::views::transform([](std::int64_t item) {
                    return spanner::Mutations{MakeReservation(item)};
                  }) |
                  std::ranges::to<std::vector>();
#if FAULTY
    // FAULT: spanner-stream-misuse
    client.CommitAtLeastOnce(std::move(groups));
#else
    for (auto const &group : client.CommitAtLeastOnce(std::move(groups))) {
      DEPOT_TRY(GetOutcome(group));
      DEPOT_TRY(GetOutcome(group->commit_timestamp));
    }
#endif
    return {};
  }

private:
  Connection connection_;
  Executor &executor_;
  std::atomic<std::int64_t> last_label_ = 0;
  std::atomic<std::int64_t> retry_metric_ = 0;
};

} // namespace

void AddInventoryRoutes(Router &router, Executor &executor,
                        Connection connection) {
  auto inventory = std::make_shared<Inventory>(std::move(connection), executor);
  auto add_route = [&](std::string const &name, auto method) {
    router.Add("/inventory/" + name,
               [inventory, method](Request const &request) {
                 return std::invoke(method, *inventory, request);
               });
  };
  add_route("reserve", &Inventory::Reserve);
  add_route("import", &Inventory::Import);
  add_route("restock", &Inventory::Restock);
  add_route("count", &Inventory::Count);
  add_route("announce", &Inventory::Announce);
  add_route("label", &Inventory::Label);
  add_route("release", &Inventory::Release);
  add_route("transfer", &Inventory::Transfer);
}

} // namespace depot
