// The same gateway with the reference pool: each request borrows a session.

#include "config.h"
#include "gateway/gateway.h"
#include "spanner_runtime/row_iterator.h"
#include "spanner_runtime/stub_channel.h"

namespace shop {
namespace {

std::string OrderState(int id) {
  static auto const pool = spanner_runtime::MakeSessionPool(
      kDatabaseName, RequireEmulator(), grpc::InsecureChannelCredentials(),
      spanner_runtime::PoolOptionsFor({200, 0.02}));
  if (!pool)
    return pool.status().message();

  google::spanner::v1::ExecuteSqlRequest query;
  query.set_sql(kSelectState + std::to_string(id));
  auto rows = spanner_runtime::Query(**pool, query);
  if (auto row = rows.Next())
    return row->front().string_value();
  return rows.status().ok() ? "no such order" : rows.status().message();
}

} // namespace
} // namespace shop

int main(int argc, char **argv) {
  shop::RunGateway(argc, argv, shop::OrderState);
}
