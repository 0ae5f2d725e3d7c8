// Nested transactions, and writes in a Commit callback that are not idempotent.
// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

// CHECK: (void)client.ExecuteQuery(txn, spanner::SqlStatement("SELECT 1"));
void Nested(spanner::Client client, spanner::Client other) {
  client.Commit([&, copy = client](spanner::Transaction txn) mutable -> Attempt {
    (void)client.ExecuteQuery(spanner::SqlStatement("SELECT 1"));  // fix: nested-transaction
    copy.Commit(spanner::Mutations{});  // expect: nested-transaction
    client.Rollback(txn);               // expect: nested-transaction
    other.Commit(spanner::Mutations{});
    (void)client.ExecuteQuery(spanner::MakeReadOnlyTransaction(), SQL);
    (void)client.ExecuteQuery(spanner::Transaction::SingleUseOptions(spanner::Transaction::ReadOnlyOptions()), SQL);
    return spanner::Mutations{};
  });
}
// CHECK: [&](spanner::Transaction const& txn) -> Attempt {
// CHECK-NEXT: client.Read(txn, "T",
void Unnamed(spanner::Client client) {
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    (void)client.Read("T", spanner::KeySet::All(), {"A"});  // fix: nested-transaction
    return spanner::Mutations{};
  });
}

class Store {
 public:
  void Transact(std::function<void(spanner::Transaction)> const& work) {
    client_.Commit([&](auto txn) -> Attempt {
      work(txn);
      return spanner::Mutations{};
    });
  }
  void Audit() { client_.Commit(spanner::Mutations{}); }
  void Run() {
    Transact([this](spanner::Transaction) {
      Audit();    // expect: nested-transaction
      writes_ += 2;  // expect: retry-unsafe
    });
    Audit();
  }

 private:
  spanner::Client client_;
  int writes_ = 0;
};

void Append(std::vector<int>& to) { to.push_back(1); }  // expect: retry-unsafe
void Reset(std::vector<int>* all);
struct Totals {
  int sum = 0;
  std::string log;
};
// CHECK: return mutations;
void Unsafe(spanner::Client client, spanner::Mutations mutations, std::unique_ptr<int> unique, Totals* totals) {
  std::vector<int> seen, sometimes;
  std::map<int, int> counts;
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    if (Unknown()) sometimes.clear();
    sometimes.push_back(1);  // expect: retry-unsafe
    Append(seen);
    counts[1] += 2;                       // expect: retry-unsafe
    totals->sum = totals->sum + 2;        // expect: retry-unsafe
    totals->log += "x";                   // expect: retry-unsafe
    auto taken = std::move(unique);       // expect: retry-unsafe
    return std::move(mutations);          // fix: retry-unsafe
  });
}
void Safe(spanner::Client client, std::string const& fixed) {
  int attempts = 0, total = 0, last = 0;
  std::vector<int> cleared, assigned, reset;
  Totals totals;
  client.Commit([&](spanner::Transaction txn) -> Attempt {
    ++attempts;
    cleared.clear(), total = 0, totals = {}, Reset(&reset);
    std::vector<int> local = assigned;
    for (int i = 0; i != 3; ++i) {
      cleared.push_back(i), local.push_back(i), reset.push_back(i);
      total += i, totals.sum += i, last = i;
    }
    assigned = std::move(local);
    std::string copy = std::move(fixed);
    std::clog << copy;
    client.ExecuteDml(std::move(txn), SQL);
    return spanner::Mutations{};
  });
  cleared.push_back(total++);
}

void OtherWaysToChange(spanner::Client client, std::deque<spanner::Mutation>& queue, spanner::Mutations batch) {
  std::vector<spanner::Mutation> seen;
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    std::copy(batch.begin(), batch.end(), std::back_inserter(seen));  // expect: retry-unsafe
    queue.pop_front();  // expect: retry-unsafe
    return std::exchange(batch, {});  // expect: retry-unsafe
  });
}

void OtherWaysToReset(spanner::Client client) {
  std::vector<int> ids, names, totals(3), sometimes;
  int attempts = 0, visits = 0;
  bool first = true;
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    if (++attempts > 1) ids.clear();
    if (first) {
      first = false;
      ++visits;
    }
    if (!names.empty()) names.clear();
    if (Unknown()) sometimes.clear();
    std::fill(totals.begin(), totals.end(), 0);
    ids.push_back(1);
    names.push_back(1);
    totals[1] += 1;
    sometimes.push_back(1);  // expect: retry-unsafe
    return spanner::Mutations{};
  });
}
