// RUN: %verify %s %t && FileCheck %s --check-prefix=FIXED < %t/fixed.txt
// RUN: FileCheck %s --check-prefix=EXCERPT < %t/output.txt
// RUN: FileCheck %s < %t/output.txt
// RUN: %verify %s %t --sdk 2 && FileCheck %s --check-prefix=FIXED < %t/fixed.txt
#include "prelude.h"

// CHECK: warning: this read-write transaction is not committed or rolled back on every path
// CHECK: [[@LINE+7]]:16: note: this 'return' leaves it open
// FIXED: absl::Cleanup rollback = [&, txn] { client.Rollback(txn); };
// FIXED: std::move(rollback).Cancel();
// FIXED-NEXT: return client.Commit(std::move(txn)
gc::Status EarlyReturn(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  auto result = client.ExecuteDml(txn, SQL);
  if (!result) return result.status();
  return client.Commit(std::move(txn), {}).status();
}

// The rollback after a failed commit must not cancel the guard again.
// FIXED-LABEL: RollbackAfterCommit
// FIXED: absl::Cleanup spanner_rollback =
// FIXED-COUNT-1: Cancel()
// FIXED-NOT: Cancel()
// FIXED-LABEL: BracelessRelease
void RollbackAfterCommit(spanner::Client* client, bool rollback) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (!client->ExecuteDml(txn, SQL) || rollback) return;
  if (!client->Commit(txn, {})) client->Rollback(txn);
}

// FIXED: if (Unknown()) {
// FIXED-NEXT: std::move(rollback).Cancel();
// FIXED-NEXT: client.Commit(txn, {});
// FIXED-NEXT: }
void BracelessRelease(spanner::Client client) {
  for (int i = 0; i != 3; ++i) {
    auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
    if (!client.ExecuteDml(txn, SQL)) continue;
    if (Unknown()) client.Commit(txn, {});
  }
}

void Check(bool ok) {
  if (!ok) throw std::runtime_error("no");
}
void CalleeThrows(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  Check(client.ExecuteDml(txn, SQL).ok());
  client.Commit(txn, {});
}
void Caught(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  try {
    Check(client.ExecuteDml(txn, SQL).ok());
    client.Commit(txn, {});
  } catch (...) {
    client.Rollback(txn);
    throw;
  }
}
void Overwritten(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  client.ExecuteDml(txn, SQL);
  txn = spanner::MakeReadWriteTransaction();
}
void Crossed(spanner::Client client, int kind) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (!client.ExecuteDml(txn, SQL)) return;
  if (kind == 1) goto done;
done:
  client.Commit(txn, {});
}
void Unnamed(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  absl::MakeCleanup([&] { client.Rollback(txn); });
  client.ExecuteDml(txn, SQL);
}
template <class T> void Template(spanner::Client client, T value) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (!client.ExecuteDml(txn, SQL) || value) return;
  client.Commit(txn, {});
}
template void Template(spanner::Client, int);
template void Template(spanner::Client, bool);
template <bool Always> void Disagree(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  client.ExecuteDml(txn, SQL);
  if constexpr (Always) client.Commit(txn, {});
}
template void Disagree<true>(spanner::Client);
template void Disagree<false>(spanner::Client);

void Unused(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  if (Unknown()) return;
  client.Commit(txn, {});
}
void Fatal(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  if (!client.ExecuteDml(txn, SQL)) std::abort();
  client.Commit(txn, {});
}
void Flagged(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  bool committed = false;
  absl::Cleanup guard = [&] {
    if (!committed) client.Rollback(txn);
  };
  if (!client.ExecuteDml(txn, SQL)) return;
  committed = client.Commit(txn, {}).ok();
}
gc::Status NeverFails() {
  while (Unknown()) {
  }
  return {};
}
gc::Status CallsHelperThatNeverFails(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL);
  RETURN_IF_ERROR(NeverFails());
  return client.Rollback(txn);
}

bool IsAborted(gc::Status const& status) { return status.code() == gc::StatusCode::kAborted; }
gc::Status OwnRetry(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  for (;;) {
    auto status = client.ExecuteDml(txn, SQL).status();
    if (status.ok()) status = client.Commit(txn, {}).status();
    else if (!IsAborted(status)) client.Rollback(txn);
    if (!IsAborted(status)) return status;
    std::this_thread::sleep_for(std::chrono::seconds(1));
    txn = spanner::MakeReadWriteTransaction(txn);
  }
}
class Scoped {
 public:
  explicit Scoped(spanner::Client client) : client_(std::move(client)), txn_(spanner::MakeReadWriteTransaction()) {}
  ~Scoped() {
    if (open_) client_.Rollback(txn_);
  }
  bool Run() { return client_.ExecuteDml(txn_, SQL).ok(); }
  void Commit() {
    open_ = false;
    client_.Commit(txn_, {});
  }

 private:
  spanner::Client client_;
  spanner::Transaction txn_;
  bool open_ = true;
};
void ByClass(spanner::Client client) {
  Scoped work(client);
  auto other = std::make_unique<Scoped>(client);
  if (!work.Run() || !other->Run()) return;
  work.Commit();
}
void Finish(spanner::Client client, spanner::Transaction txn);
void HandedOver(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL);
  Finish(client, txn);
}
void SameCondition(spanner::Client client, bool write) {
  std::optional<spanner::Transaction> txn;
  if (write) txn = spanner::MakeReadWriteTransaction();
  if (txn) client.ExecuteDml(*txn, SQL);
  if (write) client.Commit(*txn, {});
}

// The source snippet shows the line of the finding, regardless of which lines the fix edits.
// EXCERPT: missing-defer.cpp:[[@LINE+3]]:14: warning
// EXCERPT-NEXT: {{^ *}}[[@LINE+2]] | auto txn
void LeaksAfterALongWay(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (!client.ExecuteDml(txn, SQL)) return;
  client.Commit(txn, {});
}
void CommitsIfTheLoopRan(spanner::Client client, std::vector<int> const& ids) {
  auto txn = spanner::MakeReadWriteTransaction();
  for (int id : ids) client.ExecuteDml(txn, SQL);
  if (!ids.empty()) client.Commit(txn, {});
}
