#include "service/orders.h"

#include "config.h"
#include "google/cloud/spanner/client.h"
#include <tuple>

namespace shop {
namespace {

namespace spanner = google::cloud::spanner;

spanner::SqlStatement SelectOrder(std::int64_t id) {
  return spanner::SqlStatement("SELECT Item, State FROM Orders WHERE Id = @id",
                               {{"id", spanner::Value(id)}});
}

std::string ParseOrder(spanner::RowStream rows, Order &order) {
  using Row = std::tuple<std::string, std::string>;
  auto row = spanner::GetSingularRow(spanner::StreamOf<Row>(rows));
  if (!row)
    return row.status().message();
  std::tie(order.item, order.state) = *row;
  return "";
}

std::string CancelOrder(spanner::Client client, std::int64_t id, Order &order) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto error = ParseOrder(client.ExecuteQuery(txn, SelectOrder(id)), order);
  if (!error.empty())
    return error;
  if (order.state == "shipped")
    return "the order has already shipped";

  order.state = "cancelled";
  auto update =
      spanner::MakeUpdateMutation("Orders", {"Id", "State"}, id, order.state);
  auto commit = client.Commit(txn, {update});
  return commit.status().message();
}

} // namespace

std::string RunCommand(Command command, std::int64_t id, Order &order) {
  auto client = spanner::Client(spanner::MakeConnection(
      spanner::Database(kProject, kInstance, kDatabase)));
  if (command == Command::kCancel)
    return CancelOrder(client, id, order);
  return ParseOrder(client.ExecuteQuery(SelectOrder(id)), order);
}

} // namespace shop
