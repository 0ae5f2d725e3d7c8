// Each way in which a variable can receive, lose or share its resource has an edit, unless that edit would be harmful.
// RUN: %verify %s %t && FileCheck %s --check-prefix=FIXED < %t/fixed.txt
// RUN: FileCheck %s < %t/output.txt
#include "prelude.h"

#define CONCAT_TOKENS(left, right) left##right
#define CONCAT(left, right) CONCAT_TOKENS(left, right)
#define ASSIGN_OR_RETURN_IMPL(temporary, target, call) \
  auto temporary = (call);                              \
  if (__builtin_expect(false || !temporary.ok(), 0))    \
    return std::move(temporary).status();               \
  target = std::move(temporary).value()
#define ASSIGN_OR_RETURN(target, call) ASSIGN_OR_RETURN_IMPL(CONCAT(result_, __LINE__), target, call)

struct RowIterator {
  bool Next();
  void Stop();
  int id;
};
RowIterator Scan();
gc::StatusOr<RowIterator> TryScan();
std::unique_ptr<RowIterator> ScanUnique();

// FIXED-LABEL: bool LateGuard(
// FIXED-NEXT: auto txn =
// FIXED-NEXT: absl::Cleanup rollback = [&] {
// FIXED-NEXT: {{^}}    client.Rollback(txn);
// FIXED-NEXT: {{^}}  };
// FIXED-NEXT: if (!client.ExecuteDml(txn, SQL)) return false;
// FIXED-NEXT: return client.ExecuteDml
bool LateGuard(spanner::Client& client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (!client.ExecuteDml(txn, SQL)) return false;
  absl::Cleanup rollback = [&] {
    client.Rollback(txn);
  };
  return client.ExecuteDml(txn, SQL).ok();
}

// FIXED-LABEL: void LateGuardThatCommits(
// FIXED-NEXT: auto txn =
// FIXED-NEXT: if (!client.ExecuteDml(txn, SQL)) {
// FIXED-NEXT: client.Rollback(txn);
// FIXED-NEXT: return;
void LateGuardThatCommits(spanner::Client& client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (!client.ExecuteDml(txn, SQL)) return;
  absl::Cleanup commit = [&] { (void)client.Commit(txn, {}).ok(); };
}

// FIXED-LABEL: bool Overwritten(
// FIXED-NOT: Cleanup
// FIXED: client.Rollback(txn);
// FIXED-NEXT: txn = spanner::MakeReadWriteTransaction();
bool Overwritten(spanner::Client& client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  auto const result = client.ExecuteDml(txn, SQL);
  if (!result) {
    txn = spanner::MakeReadWriteTransaction();
  }
  return client.Rollback(txn).ok();
}

// FIXED-LABEL: void Reassigned(
// FIXED-NEXT: auto rows = Scan();
// FIXED-NEXT: bool rows_open = true;
// FIXED-NEXT: absl::Cleanup stop_rows = [&] { if (rows_open) rows.Stop(); };
// FIXED: rows.Stop();
// FIXED-NEXT: rows_open = false;
// FIXED-NEXT: rows = Scan();
// FIXED-NEXT: rows_open = true;
void Reassigned() {
  auto rows = Scan();  // fix: unstopped-iterator
  if (Unknown()) return;
  rows = Scan();
  rows.Stop();
}

// FIXED-LABEL: void AssignedThroughPointer(
// FIXED: {{^}}  rows->Stop();
// FIXED-NEXT: rows_open = false;
// FIXED-NEXT: *rows = Scan();
void AssignedThroughPointer() {
  auto rows = ScanUnique();  // fix: unstopped-iterator
  if (Unknown()) return;
  *rows = Scan();
  rows->Stop();
}

// FIXED-LABEL: void AssignedToWrappedPointer(
// FIXED: {{^}}  if (rows && *rows) (*rows)->Stop();
// FIXED-NEXT: rows_open = false;
// FIXED-NEXT: *rows = ScanUnique();
std::optional<std::unique_ptr<RowIterator>> MaybeScanUnique();
void AssignedToWrappedPointer() {
  auto rows = MaybeScanUnique();  // fix: unstopped-iterator
  if (Unknown()) return;
  if (!rows) return;
  *rows = ScanUnique();
  if (*rows) (*rows)->Stop();
}

gc::Status HeldInStatusOr() {
  auto rows = TryScan();  // fix: unstopped-iterator
  if (!rows) return rows.status();
  if (!rows->Next()) return {};
  (*rows).Stop();
  return {};
}

void GuardTestsPointerAfterAssignmentThroughIt() {
  auto rows = ScanUnique();
  absl::Cleanup stop = [&] { if (rows) rows->Stop(); };
  rows->Stop();
  *rows = Scan();
}

void ReassignedInTryBlock() {
  auto rows = Scan();  // expect: unstopped-iterator
  try {
    rows = Scan();
  } catch (...) {
    rows.Stop();
    return;
  }
  rows.Stop();
}

RowIterator ScanOrThrow() {
  if (Unknown()) throw 1;
  return Scan();
}

void ReassignedFromThrowingCall() {
  auto rows = Scan();  // expect: unstopped-iterator
  absl::Cleanup stop = [&] { rows.Stop(); };
  rows = ScanOrThrow();
}

bool OverwrittenWhileItsStreamIsRead(spanner::Client& client) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  auto rows = client.ExecuteQuery(txn, SQL);
  txn = spanner::MakeReadWriteTransaction();
  for (auto const& row : rows)
    if (!row) return false;
  return true;
}

// FIXED-LABEL: gc::Status InStatusMacro(
// FIXED-NEXT: ASSIGN_OR_RETURN(auto rows, TryScan());
// FIXED-NEXT: absl::Cleanup stop_rows = [&] { rows.Stop(); };
gc::Status InStatusMacro() {
  ASSIGN_OR_RETURN(auto rows, TryScan());  // fix: unstopped-iterator
  rows.Next();
  return {};
}

// FIXED-LABEL: grpc::Status SessionInStatusMacro(
// FIXED: RETURN_IF_ERROR(stub.CreateSession(
// FIXED-NEXT: absl::Cleanup delete_session = [&] {
grpc::Status SessionInStatusMacro(Stub& stub, grpc::ClientContext* context) {
  v1::Session session;
  RETURN_IF_ERROR(stub.CreateSession(context, {}, &session));  // fix: missing-defer
  return grpc::Status::OK;
}

#define LOG_IF_ERROR(call) \
  do {                     \
    if (!(call).ok())      \
      std::cerr << "!";    \
  } while (false)
void MacroContinuesAfterFailure(Stub& stub, grpc::ClientContext* context) {
  v1::Session session;
  LOG_IF_ERROR(stub.CreateSession(context, {}, &session));  // expect: missing-defer
}

// FIXED-LABEL: void Moved(
// FIXED: std::shared_ptr<RowIterator> rows = std::move(first);
// FIXED-NEXT: absl::Cleanup stop_rows = [&] { if (rows) rows->Stop(); };
void Moved() {
  auto first = ScanUnique();  // fix: unstopped-iterator
  std::shared_ptr<RowIterator> rows = std::move(first);
  if (!rows->Next()) return;
  rows->Stop();
}

// FIXED-LABEL: std::optional<RowIterator> Returned(
// FIXED: std::move(stop_rows).Cancel();
// FIXED-NEXT: return rows;
std::optional<RowIterator> Returned() {
  auto rows = Scan();  // fix: unstopped-iterator
  if (!rows.Next()) return std::nullopt;
  return rows;
}

// FIXED-LABEL: void OutputPointer(
// FIXED: Open(&rows);
// FIXED-NEXT: absl::Cleanup stop_rows = [&] { if (rows) rows->Stop(); };
void Open(std::unique_ptr<RowIterator>* rows) { *rows = ScanUnique(); }
void OutputPointer() {
  std::unique_ptr<RowIterator> rows;
  Open(&rows);  // fix: unstopped-iterator
  rows->Next();
}

// CHECK: release it from a scope guard; this assumes that 'TryOpen' opens 'rows' if and only if it succeeds
bool TryOpen(RowIterator& rows) {
  if (Unknown()) return false;
  rows = Scan();
  return true;
}
void OutputValue() {
  RowIterator rows;
  if (!TryOpen(rows)) return;  // fix: unstopped-iterator
  rows.Next();
}

// FIXED-LABEL: void Conditional(
// FIXED-NEXT: std::optional<spanner::Transaction> txn;
// FIXED-NEXT: absl::Cleanup rollback = [&] { if (txn) client.Rollback(*txn); };
void Conditional(spanner::Client& client, bool writes) {
  std::optional<spanner::Transaction> txn;
  if (writes) txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (txn && !client.ExecuteDml(*txn, SQL)) return;
}

// No guard can be declared where the `goto` would jump over it.
// FIXED-LABEL: void JumpOverGuard(
// FIXED-NOT: Cleanup
// FIXED: rows.Stop();
// FIXED-NEXT: return;
void JumpOverGuard(int mode) {
  RowIterator rows;
  if (mode == 0) goto done;
  rows = Scan();  // fix: unstopped-iterator
  if (!rows.Next()) return;
  rows.Stop();
done:;
}

void StopIf(RowIterator& rows, bool condition) {
  if (condition) rows.Stop();
}
void CalleeMayRelease() {
  auto rows = Scan();  // expect: unstopped-iterator
  StopIf(rows, Unknown());
}

// CHECK: release it in the destructor; this assumes that no 'UnitOfWork' is copied or moved
// FIXED-LABEL: class UnitOfWork {
// FIXED: UnitOfWork(UnitOfWork const&) = delete;
// FIXED-NEXT: UnitOfWork& operator=(UnitOfWork const&) = delete;
// FIXED-NEXT: ~UnitOfWork() { if (txn_open_) client_.Rollback(txn_); }
// FIXED: txn_open_ = false;
// FIXED-NEXT: return client_.Commit(txn_, {}).ok();
// FIXED: bool txn_open_ = true;
class UnitOfWork {
 public:
  explicit UnitOfWork(spanner::Client client) : client_(std::move(client)), txn_(spanner::MakeReadWriteTransaction()) {}
  bool Update() { return client_.ExecuteDml(txn_, SQL).ok(); }
  bool Commit() {
    return client_.Commit(txn_, {}).ok();
  }

 private:
  spanner::Client client_;
  spanner::Transaction txn_;
};
bool Wrapped(spanner::Client const& client) {
  UnitOfWork work(client);  // fix: missing-defer
  return work.Update() && work.Commit();
}

class CopiedCursor {
 public:
  CopiedCursor() : rows_(Scan()) {}
  bool Next() { return rows_.Next(); }

 private:
  RowIterator rows_;
};
bool WrapperIsCopied() {
  CopiedCursor cursor;  // expect: unstopped-iterator
  CopiedCursor copy = cursor;
  return copy.Next();
}
