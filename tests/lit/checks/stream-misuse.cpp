// RUN: %verify %s %t
// RUN: %verify %s %t --sdk 2
#include "prelude.h"

int Peeks(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  if (rows.begin() == rows.end()) return 0;
  for (auto const& row : spanner::StreamOf<Row>(rows))  // expect: stream-misuse
    if (row) return 1;
  return 2;
}
void TwoLoops(spanner::RowStream& rows) {
  for (auto const& row : rows) std::cout << row.ok();
  for (auto const& row : rows) std::cout << row.ok();  // expect: stream-misuse
}
void ViewTwice(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  auto view = spanner::StreamOf<Row>(rows);
  for (auto const& row : view) std::cout << row.ok();
  for (auto const& row : view) std::cout << row.ok();  // expect: stream-misuse
}
auto Outlives(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  return spanner::StreamOf<Row>(rows);  // expect: stream-misuse
}
void OfTemporary(spanner::Client client) {
  auto first = client.ExecuteQuery(SQL).begin();  // expect: stream-misuse
  ++first;
}
void Moved(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  auto first = rows.begin();
  auto other = std::move(rows);
  ++first;  // expect: stream-misuse
}
spanner::RowStream Query(spanner::Client client) { return client.ExecuteQuery(SQL); }
void Discards(spanner::Client client) {
  client.ExecuteQuery(SQL);  // expect: stream-misuse
  Query(client);             // expect: stream-misuse
  (void)client.ExecuteQuery(SQL);
  static_cast<void>(Query(client));
}

bool InOneExpression(spanner::Client client) { return client.ExecuteQuery(SQL).begin()->ok(); }
void OneBegin(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  auto at = rows.begin();
  if (at == rows.end()) return;
  for (; at != rows.end(); ++at) std::cout << at->ok();
}
void Anew(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : rows) std::cout << row.ok();
  rows = client.ExecuteQuery(SQL);
  if (Unknown())
    for (auto const& row : rows) std::cout << row.ok();
  else
    spanner::GetSingularRow(spanner::StreamOf<Row>(rows));
}
void Many(spanner::Client client) {
  std::vector<spanner::RowStream> all;
  for (int i = 0; i != 3; ++i) all.push_back(client.ExecuteQuery(SQL));
  for (auto& rows : all)
    for (auto const& row : rows) std::cout << row.ok();
}
class Cursor {
 public:
  explicit Cursor(spanner::RowStream rows) : rows_(std::move(rows)), at_(rows_.begin()) {}
  bool Next() { return at_ != rows_.end() && (++at_, true); }

 private:
  spanner::RowStream rows_;
  spanner::RowStreamIterator at_;
};
Cursor Open(spanner::Client client) { return Cursor(client.ExecuteQuery(SQL)); }
void Member(spanner::Client client) {
  auto cursor = Open(client);
  auto other = std::make_unique<Cursor>(client.ExecuteQuery(SQL));
  while (cursor.Next() && other->Next()) {
  }
}

void UnusedOnPurpose(spanner::Client client) { [[maybe_unused]] auto rows = client.ExecuteQuery(SQL); }
void AViewMayBeTestedFirst(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  auto view = spanner::StreamOf<Row>(rows);
  if (view.begin() == view.end()) return;
  for (auto const& row : view) Unknown();
  for (auto const& row : view) Unknown();  // expect: stream-misuse
}
