// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

// CHECK: absl::Cleanup finish = [&] {
// CHECK-NEXT: context.TryCancel();
// CHECK-NEXT: reader->Finish();
// CHECK: std::move(finish).Cancel();
// CHECK-NEXT: return reader->Finish();
grpc::Status Dropped(Stub& stub) {
  grpc::ClientContext context;
  auto reader = stub.ExecuteStreamingSql(&context, {});  // fix: unstopped-iterator
  for (v1::PartialResultSet part; reader->Read(&part);)
    if (part.values_size() == 0) return grpc::Status::CANCELLED;
  return reader->Finish();
}
// CHECK: context.TryCancel();
// CHECK-NEXT: break;
grpc::Status Hangs(Stub& stub) {
  grpc::ClientContext context;
  auto reader = stub.StreamingRead(&context, {});
  v1::PartialResultSet part;
  while (reader->Read(&part)) {
    if (Unknown()) break;
  }
  return reader->Finish();  // fix: unstopped-iterator
}
grpc::Status CancelsByFlag(Stub& stub) {
  grpc::ClientContext context;
  auto reader = stub.StreamingRead(&context, {});
  v1::PartialResultSet part;
  bool enough = false;
  while (!enough && reader->Read(&part)) enough = Unknown();
  if (enough) context.TryCancel();
  return reader->Finish();
}
grpc::Status Drains(Stub& stub) {
  auto context = std::make_unique<grpc::ClientContext>();
  auto reader = stub.StreamingRead(context.get(), {});
  v1::PartialResultSet part;
  while (reader->Read(&part))
    if (Unknown()) break;
  while (reader->Read(&part)) {
  }
  return reader->Finish();
}

namespace plain {
class RowIterator {
 public:
  explicit RowIterator(char const* sql);
  bool Next();
  void Stop();
};
std::unique_ptr<RowIterator> Open(char const* sql);
// CHECK: absl::Cleanup stop_rows = [&] { rows.Stop(); };
void ByValue() {
  RowIterator rows("a");  // fix: unstopped-iterator
  while (rows.Next())
    if (Unknown()) return;
  rows.Stop();
}
// CHECK: if (!rows) return;
// CHECK-NEXT: absl::Cleanup stop_rows = [&] { rows->Stop(); };
void ByPointer() {
  auto rows = Open("a");  // fix: unstopped-iterator
  if (!rows) return;
  rows->Next();
}
void AfterStop() {
  RowIterator rows("a");
  rows.Stop();
  rows.Stop();
  rows.Next();  // expect: use-after-finish
}
}  // namespace plain
namespace tidy {
struct RowIterator {
  explicit RowIterator(int);
  ~RowIterator() { Close(); }
  void Close();
};
void StopsItself() { RowIterator rows(1); }
}  // namespace tidy
namespace hidden {
struct RowIterator {
  explicit RowIterator(int);
  ~RowIterator();
  void Close();
};
void MayStopItself() { RowIterator rows(1); }
}  // namespace hidden

void Leaked(spanner::Client client) {
  auto* rows = new spanner::RowStream(client.ExecuteQuery(SQL));  // expect: unstopped-iterator
  for (auto const& row : *rows)
    if (row) return;
  delete rows;
}
// CHECK: void Sleeps(spanner::Client client) {
// CHECK-NEXT: {
// CHECK-NEXT: auto rows = client.ExecuteQuery(SQL);
// CHECK-NEXT: for (
// CHECK-NEXT: if (row) break;
// CHECK-NEXT: }
// CHECK-NEXT: sleep_for
void Sleeps(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);  // fix: unstopped-iterator
  for (auto const& row : rows)
    if (row) break;
  std::this_thread::sleep_for(std::chrono::seconds(9));
}
void SleepsBetweenRows(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : rows) {
    if (!row) break;
    std::this_thread::sleep_for(std::chrono::seconds(1));
    if (Unknown()) return;
  }
  std::this_thread::sleep_for(std::chrono::seconds(1));
}
static std::vector<spanner::RowStream> undrained, queue;
void Appends(spanner::Client client) { undrained.push_back(client.ExecuteQuery(SQL)); }  // expect: unstopped-iterator
void Queues(spanner::Client client) { queue.push_back(client.ExecuteQuery(SQL)); }
void Empties() { queue.clear(); }

void CancelsAtTheLimit(Stub& stub, int limit) {
  grpc::ClientContext context;
  auto reader = stub.StreamingRead(&context, {});
  v1::PartialResultSet part;
  int count = 0;
  while (count < limit && reader->Read(&part)) ++count;
  if (count == limit) context.TryCancel();
  reader->Finish();
}
