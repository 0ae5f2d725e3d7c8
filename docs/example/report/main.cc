// order_report is a batch job that prints the oldest open order and the count.

#include "config.h"
#include "google/cloud/spanner/client.h"
#include "report/row_iterator.h"
#include <iostream>

namespace {

namespace spanner = google::cloud::spanner;

std::int64_t OldestOpenOrder(spanner::Client const &client) {
  shop::RowIterator rows(client,
                         "SELECT Id, State, Invoice FROM Orders ORDER BY Id");
  spanner::Row row;
  while (rows.Next(row)) {
    if (row.get<std::string>("State").value() == "open")
      return row.get<std::int64_t>("Id").value();
  }
  rows.Stop();
  return 0;
}

std::int64_t CountOrders(spanner::Client client) {
  auto rows =
      client.ExecuteQuery(spanner::SqlStatement("SELECT COUNT(*) FROM Orders"));
  auto row = spanner::GetSingularRow(std::move(rows));
  return row.value().get<std::int64_t>(0).value();
}

} // namespace

int main() {
  shop::RequireEmulator();
  spanner::Database const database(shop::kProject, shop::kInstance,
                                   shop::kDatabase);

  auto connection = spanner::MakeConnection(database);
  std::cout << "oldest open order: "
            << OldestOpenOrder(spanner::Client(connection)) << '\n';

  auto totals = spanner::MakeConnection(database);
  std::cout << "orders: " << CountOrders(spanner::Client(totals)) << '\n';
}
