// The only loop that invokes a callable is in a function that does not call Spanner itself.
// RUN: %verify %s %t
#include "prelude.h"

std::vector<std::int64_t> ListIds(spanner::Client client) {
  std::vector<std::int64_t> ids;
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : spanner::StreamOf<Row>(rows))
    if (row) ids.push_back(std::get<0>(*row));
  return ids;
}

class Exporter {
 public:
  void SetVisitor(std::function<void(std::int64_t)> visitor) { visitor_ = std::move(visitor); }
  void Run(spanner::Client client) {
    for (auto id : ListIds(client)) visitor_(id);
  }

 private:
  std::function<void(std::int64_t)> visitor_;
};

void Configure(Exporter& exporter, spanner::Client client) {
  exporter.SetVisitor([client](std::int64_t) mutable { client.Commit(spanner::Mutations{}); });  // expect: query-in-loop
}
