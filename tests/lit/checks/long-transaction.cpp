// RUN: %verify %s %t
// RUN: FileCheck %s --check-prefix=CALLER < %t/output.txt
#include "prelude.h"

void Pause() { std::this_thread::sleep_for(std::chrono::seconds(1)); }

void Explicit(spanner::Client client, std::future<int> answer) {
  auto txn = spanner::MakeReadWriteTransaction();
  Pause();
  client.ExecuteDml(txn, SQL);
  answer.get();  // expect: long-transaction
  client.Commit(txn, {});
  Pause();
}
void Callback(spanner::Client client, std::mutex& mutex) {
  client.Commit([&](spanner::Transaction txn) -> Attempt {
    Pause();
    client.ExecuteDml(txn, SQL);
    std::lock_guard<std::mutex> lock(mutex);
    Pause();  // expect: long-transaction
    client.ExecuteDml(txn, SQL);
    std::string reply;
    std::cin >> reply;  // expect: long-transaction
    return spanner::Mutations{};
  });
}
void ReadOnly(spanner::Client client) {
  auto txn = spanner::MakeReadOnlyTransaction();
  std::vector<spanner::Row> all;
  for (auto& row : client.Read(txn, "T", spanner::KeySet::All(), {"A"})) all.push_back(*row);
  Pause();
}

void WholeTable(spanner::Client client) {
  client.Commit([&](spanner::Transaction txn) -> Attempt {
    std::vector<std::int64_t> all, some, bounded;
    auto rows = client.ExecuteQuery(txn, spanner::SqlStatement("SELECT A FROM T"));
    for (auto const& row : spanner::StreamOf<Row>(rows)) {
      if (!row) return row.status();
      all.push_back(std::get<0>(*row));  // expect: long-transaction
    }
    for (auto const& row : client.Read(txn, "T", spanner::KeySet::All(), {"A"}))
      if (Unknown()) some.push_back(1);
    for (auto const& row : client.ExecuteQuery(txn, spanner::SqlStatement("select A from T limit 9")))
      bounded.push_back(1);
    for (auto const& row : client.Read(txn, "T", spanner::KeySet::All(), {"A"},
                                       gc::Options{}.set<spanner::ReadRowLimitOption>(9)))
      bounded.push_back(1);
    return spanner::Mutations{};
  });
}

spanner::Transaction global = spanner::MakeReadOnlyTransaction();  // expect: long-transaction
void Static(spanner::Client client) {
  static auto const txn = spanner::MakeReadOnlyTransaction();  // expect: long-transaction
  (void)client.ExecuteQuery(txn, SQL);
}

void Drain(spanner::RowStream& rows, std::vector<spanner::Row>& all) {
  for (auto const& row : rows) all.push_back(*row);  // expect: long-transaction
}
void Fetch(spanner::Client client, spanner::Transaction txn, spanner::KeySet keys, std::vector<spanner::Row>& all) {
  auto rows = client.Read(txn, "T", keys, {"A"});
  Drain(rows, all);
}
void ChoosesTheWholeTable(spanner::Client client, std::vector<spanner::Row>& all) {
  auto txn = spanner::MakeReadWriteTransaction();
  // CALLER: :[[@LINE+1]]:3: note: this call leads to a read of the whole table
  Fetch(client, txn, spanner::KeySet::All(), all);
  client.Commit(txn, {});
}

void StopsAtACount(spanner::Client client) {
  client.Commit([&](spanner::Transaction const& txn) -> Attempt {
    std::vector<spanner::Row> first;
    for (auto const& row : client.Read(txn, "T", spanner::KeySet::All(), {"A"})) {
      first.push_back(*row);
      if (first.size() == 10) break;
    }
    return spanner::Mutations{};
  });
}

void Throttle(bool enabled) {
  if (enabled) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}
void WaitsOnlyAtTheEnd(spanner::Client client, std::future<int>& done) {
  client.Commit([&](spanner::Transaction const& txn) -> Attempt {
    client.ExecuteDml(txn, SQL);
    Throttle(false);
    done.wait_for(std::chrono::seconds(0));
    Throttle(true);  // expect: long-transaction
    return spanner::Mutations{};
  });
}
