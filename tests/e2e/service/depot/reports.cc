// Reports, which read rows through ranges and generators.
#include "service.h"

namespace depot {
namespace {

spanner::SqlStatement SelectOpenOrders() {
  return spanner::SqlStatement("SELECT Id FROM Orders WHERE Open");
}

Result<> PrintRows(spanner::RowStream rows) {
  for (auto const &row : rows) {
    if (!row)
      return MakeError(row.status());
    std::cout << row->values().front() << '\n';
  }
  return {};
}

#if FAULTY
Result<> PrintItems(spanner::Client &client, std::int64_t order) {
  return PrintRows(client.ExecuteQuery(
      BindId("SELECT Name FROM Items WHERE OrderId = @id", order)));
}
#else
Result<> PrintItems(spanner::Client &client, std::vector<std::int64_t> orders) {
  return PrintRows(client.ExecuteQuery(spanner::SqlStatement(
      "SELECT Name FROM Items WHERE OrderId IN UNNEST(@ids)",
      {{"ids", spanner::Value(std::move(orders))}})));
}
#endif

Result<std::vector<std::int64_t>> ListOpenOrders(spanner::Client &client) {
  std::vector<std::int64_t> ids;
  auto rows = client.ExecuteQuery(SelectOpenOrders());
  for (auto const &row : spanner::StreamOf<IdRow>(rows)) {
    if (!row)
      return MakeError(row.status());
    ids.push_back(std::get<0>(*row));
  }
  return ids;
}

std::generator<std::int64_t> GenerateOpenOrders(spanner::Client client) {
  auto rows = client.ExecuteQuery(SelectOpenOrders());
  for (auto const &row : spanner::StreamOf<IdRow>(rows))
    co_yield std::get<0>(row.value());
}

Result<> ReportItems(spanner::Client client, Request const &) {
  auto orders = ListOpenOrders(client);
  if (!orders)
    return std::unexpected(orders.error());
#if FAULTY
  for (auto order : *orders)
    // FAULT: spanner-query-in-loop
    DEPOT_TRY(PrintItems(client, order));
  return {};
#else
  return PrintItems(client, *orders);
#endif
}

Result<> ReportBacklog(spanner::Client client, Request const &) {
#if FAULTY
  for (auto order : GenerateOpenOrders(client))
    // FAULT: spanner-query-in-loop
    DEPOT_TRY(PrintItems(client, order));
  return {};
#else
  return PrintItems(client, GenerateOpenOrders(client) |
                                std::ranges::to<std::vector>());
#endif
}

Result<> ReportLateOrders(spanner::Client client, Request const &) {
  auto rows = client.ExecuteQuery(SelectOpenOrders());
  std::vector const all_rows(rows.begin(), rows.end());
  auto ids = all_rows | std::views::transform([](auto const &row) {
               return row.value().template get<std::int64_t>(0).value();
             });
#if FAULTY
  bool succeeded = true;
  std::ranges::for_each(ids, [&](std::int64_t order) {
    // FAULT: spanner-query-in-loop
    succeeded &= PrintItems(client, order).has_value();
  });
  return succeeded ? Result<>() : MakeError("cannot list the items");
#else
  return PrintItems(client, ids | std::ranges::to<std::vector>());
#endif
}

Result<> MarkReported(spanner::Client client, Request const &) {
  spanner::Mutations changes;
  auto rows = client.ExecuteQuery(SelectOpenOrders());
  for (auto const &row : spanner::StreamOf<IdRow>(rows)) {
    if (!row)
      return MakeError(row.status());
    changes.push_back(spanner::MakeUpdateMutation("Orders", {"Id", "Reported"},
                                                  std::get<0>(*row), true));
#if FAULTY
    // FAULT: spanner-query-in-loop
    DEPOT_TRY(GetOutcome(client.Commit(std::exchange(changes, {}))));
#else
    if (changes.size() == 500)
      DEPOT_TRY(GetOutcome(client.Commit(std::exchange(changes, {}))));
#endif
  }
  return GetOutcome(client.Commit(std::move(changes)));
}

Result<> ReportIfAny(spanner::Client client, Request const &) {
  auto rows = client.ExecuteQuery(SelectOpenOrders());
  std::int64_t row_count = 0;
#if FAULTY
  if (std::none_of(rows.begin(), rows.end(),
                   [](auto const &row) { return row.ok(); }))
    return MakeError("no open order");
  // FAULT: spanner-stream-misuse
  for (auto const &row : rows) {
#else
  for (auto const &row : rows) {
#endif
    DEPOT_TRY(GetOutcome(row));
    ++row_count;
  }
  return row_count > 0 ? Result<>() : MakeError("no open order");
}

Result<> ReportWithTotal(spanner::Client client, Request const &) {
  auto rows = client.ExecuteQuery(SelectOpenOrders());
#if FAULTY
  std::cout << std::ranges::distance(rows) << " orders\n";
  // FAULT: spanner-stream-misuse
  for (auto const &row : rows | std::views::take(10))
    std::cout << row.value().values().front() << '\n';
#else
  std::vector const all_rows(rows.begin(), rows.end());
  std::cout << all_rows.size() << " orders\n";
  for (auto const &row : all_rows | std::views::take(10))
    std::cout << row.value().values().front() << '\n';
#endif
  return {};
}

#if FAULTY
auto OpenIdStream(spanner::Client &client) {
  auto rows = client.ExecuteQuery(SelectOpenOrders());
  // FAULT: spanner-stream-misuse
  return spanner::StreamOf<IdRow>(rows);
}
#endif

Result<> ReportIds(spanner::Client client, Request const &) {
#if FAULTY
  auto ids = OpenIdStream(client);
#else
  auto rows = client.ExecuteQuery(SelectOpenOrders());
  auto ids = spanner::StreamOf<IdRow>(rows);
#endif
  for (auto const &id : ids)
    std::cout << std::get<0>(id.value()) << '\n';
  return {};
}

Result<> WarmCache(spanner::Client client, Request const &request) {
  auto keys = spanner::KeySet().AddKey(spanner::MakeKey(request.id));
#if FAULTY
  // FAULT: spanner-stream-misuse
  client.Read("Orders", keys, {"Id"});
  return {};
#else
  return PrintRows(client.Read("Orders", keys, {"Id"}));
#endif
}

Result<> ReportAfterDelay(spanner::Client client, Request const &) {
#if FAULTY
  // FAULT: spanner-unstopped-iterator
  auto rows = client.ExecuteQuery(SelectOpenOrders());
  for (auto const &row : rows) {
    DEPOT_TRY(GetOutcome(row));
    break;
  }
#else
  for (auto const &row : client.ExecuteQuery(SelectOpenOrders())) {
    DEPOT_TRY(GetOutcome(row));
    break;
  }
#endif
  std::this_thread::sleep_for(std::chrono::seconds(30));
  return {};
}

Result<> ReportSnapshot(spanner::Client client, Request const &) {
#if FAULTY
  // FAULT: spanner-long-transaction
  static auto const snapshot = spanner::MakeReadOnlyTransaction();
#else
  auto const snapshot = spanner::MakeReadOnlyTransaction();
#endif
  auto partitions = client.PartitionQuery(snapshot, SelectOpenOrders());
  if (!partitions)
    return MakeError(partitions.status());
  for (auto const &partition : *partitions)
    DEPOT_TRY(PrintRows(client.ExecuteQuery(partition)));
  return {};
}

} // namespace

void AddReportRoutes(Router &router, Connection connection) {
  auto add_route = [&](std::string const &name, auto report) {
    router.Add("/reports/" + name, [=](Request const &request) {
      return report(spanner::Client(connection), request);
    });
  };
  add_route("items", ReportItems);
  add_route("backlog", ReportBacklog);
  add_route("late", ReportLateOrders);
  add_route("mark", MarkReported);
  add_route("any", ReportIfAny);
  add_route("total", ReportWithTotal);
  add_route("ids", ReportIds);
  add_route("warm", WarmCache);
  add_route("delayed", ReportAfterDelay);
  add_route("snapshot", ReportSnapshot);
}

} // namespace depot
