// A guard is added only if every object that it uses is valid at every exit, and every path releases once.
// RUN: %verify %s %t
#include "prelude.h"

void Consume(spanner::Client client);

bool Plain(spanner::Client& client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (!client.ExecuteDml(txn, SQL)) return false;
  return client.Commit(txn, {}).ok();
}
bool ClientIsMoved(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  if (!client.ExecuteDml(txn, SQL)) {
    Consume(std::move(client));
    return false;
  }
  return client.Commit(txn, {}).ok();
}
bool ClientIsReset(std::unique_ptr<spanner::Client> client) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  if (!client->ExecuteDml(txn, SQL)) {
    client.reset();
    return false;
  }
  return client->Commit(txn, {}).ok();
}
bool ClientMayBeNull(spanner::Client* client) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  if (client == nullptr || !client->ExecuteDml(txn, SQL)) return false;
  return client->Commit(txn, {}).ok();
}
bool CallbackMayDestroyClient(spanner::Client& client, void (*on_failure)()) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  if (!client.ExecuteDml(txn, SQL)) {
    on_failure();
    return false;
  }
  return client.Commit(txn, {}).ok();
}
class Store {
  void Disconnect() { client_.reset(); }
  bool CalleeResetsClient() {
    auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
    if (!client_->ExecuteDml(txn, SQL)) {
      Disconnect();
      return false;
    }
    return client_->Commit(txn, {}).ok();
  }
  std::unique_ptr<spanner::Client> client_;
};
bool DisarmedTwice(spanner::Client& client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  if (!client.ExecuteDml(txn, SQL)) return false;
  try {
    client.Commit(txn, {}).value();
  } catch (std::exception const&) {
    client.Rollback(txn);
  }
  return true;
}
bool MovedInAnotherBuild(spanner::Client& client) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  if (!client.ExecuteDml(txn, SQL)) return false;
#ifdef AUDIT
  Consume(std::move(client));
#endif
  return client.Commit(txn, {}).ok();
}

bool ContextIsDestroyedFirst(Stub& stub, v1::ExecuteSqlRequest const& request) {
  auto context = std::make_unique<grpc::ClientContext>();
  auto reader = stub.ExecuteStreamingSql(context.get(), request);  // expect: unstopped-iterator
  if (v1::PartialResultSet part; !reader->Read(&part)) return reader->Finish().ok();
  context.reset();
  return false;
}

// User-defined iterators, whose Stop() is user code.
namespace locking {
struct RowIterator {
  bool Next();
  void Stop() { std::lock_guard<std::mutex> const lock(*mutex); }
  std::mutex* mutex;
};
RowIterator Scan();
void StopTakesHeldLock(std::mutex& mutex) {
  std::unique_lock<std::mutex> lock(mutex);
  auto rows = Scan();  // expect: unstopped-iterator
  if (!rows.Next()) return;
  lock.unlock();
  rows.Stop();
}
}  // namespace locking

namespace paging {
int last_error;
struct RowIterator {
  bool Next();
  std::string_view GetKey() const { return page->front(); }
  void Stop() {
    page->clear();
    last_error = 0;
  }
  std::vector<std::string>* page;
};
RowIterator Scan(std::vector<std::string>* page = nullptr);
std::string ReturnsCopy() {
  auto rows = Scan();  // fix: unstopped-iterator
  auto const key = rows.GetKey();
  return std::string(key);
}
std::string_view ReturnsView() {
  auto rows = Scan();  // expect: unstopped-iterator
  auto const key = rows.GetKey();
  return key;
}
std::vector<std::string> ReturnsPage() {
  std::vector<std::string> page;
  auto rows = Scan(&page);  // expect: unstopped-iterator
  rows.Next();
  return page;
}
void SetsErrorCode() {
  auto rows = Scan();  // expect: unstopped-iterator
  if (!rows.Next()) last_error = 5;
}
void LendsLaterVariable() {
  auto rows = Scan();  // expect: unstopped-iterator
  std::vector<std::string> page;
  rows.page = &page;
  rows.Next();
}
}  // namespace paging
