// Only a throw in analyzed code creates an exception edge, which leads to the catch clause for its type.
// RUN: %verify %s %t
#include "prelude.h"

struct RowIterator {
  void Stop();
};
RowIterator Query();
void Work();
struct Error {};
struct Timeout : Error {};
struct Refusal {};
void Require(bool holds) {
  if (!holds) throw Timeout();
}
void Rethrows() {
  try {
    Work();
  } catch (...) {
    throw;
  }
}

void NoKnownThrow() {
  auto rows = Query();
  Rethrows();
  try {
    Work();
  } catch (...) {
    return;
  }
  rows.Stop();
}
void CaughtByBase() {
  auto rows = Query();
  try {
    try {
      Require(Unknown());
    } catch (Refusal const&) {
      return;
    }
  } catch (Error const&) {
  }
  rows.Stop();
}
void NotCaught() {
  auto rows = Query();  // fix: unstopped-iterator
  try {
    Require(Unknown());
  } catch (Refusal const&) {
  }
  rows.Stop();
}
void InsideClause() {
  try {
    Work();
  } catch (...) {
    auto rows = Query();  // fix: unstopped-iterator
  }
}
// A guard that is canceled before this call would not release the iterator if the call throws.
void StopLate(RowIterator& rows) {
  Require(Unknown());
  rows.Stop();
}
void ThrowsBeforeStop() {
  auto rows = Query();  // expect: unstopped-iterator
  StopLate(rows);
}

struct OnFailure {
  ~OnFailure() {
    if (std::uncaught_exceptions() > before) client.Rollback(txn);
  }
  spanner::Client& client;
  spanner::Transaction txn;
  int before = std::uncaught_exceptions();
};
void GuardsOnlyTheThrow(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  OnFailure guard{client, txn};
  if (!client.ExecuteDml(txn, SQL)) throw 1;
  client.Commit(txn, {});
}
void ReturnsPastThatGuard(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  OnFailure guard{client, txn};
  if (!client.ExecuteDml(txn, SQL)) return;
  client.Commit(txn, {});
}
