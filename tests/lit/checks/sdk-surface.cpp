// The methods of Connection, inline begin, asynchronous calls, batch writes and optimistic transactions.
// RUN: %verify %s %t && FileCheck %s < %t/output.txt
#include "prelude.h"

void Sleep() { std::this_thread::sleep_for(std::chrono::seconds(1)); }

void EndedByConnection(spanner::Client client, spanner::Connection& connection) {
  auto txn = spanner::MakeReadWriteTransaction();
  if (!client.ExecuteDml(txn, SQL)) return (void)connection.Rollback({txn});
  if (!connection.Commit({txn, {}, {}})) return;
  connection.ExecuteDml({txn, SQL});  // expect: use-after-finish
}
void UsedByConnection(spanner::Connection& connection) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  for (auto const& row : connection.ExecuteQuery({txn, SQL}))
    connection.ExecuteDml({txn, SQL});                   // expect: query-in-loop
  connection.Read({txn, "T", spanner::KeySet::All()});  // expect: stream-misuse
}
void NestedByConnection(std::shared_ptr<spanner::Connection> connection) {
  spanner::Client(connection).Commit([&](spanner::Transaction txn) -> Attempt {
    connection->ExecuteDml({txn, SQL});
    connection->Commit({txn, {}, {}});  // expect: nested-transaction
    return spanner::Mutations{};
  });
}
void SharesConnection(std::shared_ptr<spanner::Connection> connection) {
  for (int index = 0; index != 2; ++index)
    std::thread([&] { connection->ExecutePartitionedDml({SQL}); }).detach();
}

void BatchWrites(spanner::Client client, spanner::Connection& connection, std::vector<spanner::Mutations> groups) {
  client.CommitAtLeastOnce(groups);  // expect: stream-misuse
  connection.BatchWrite({groups});   // expect: stream-misuse
  for (auto const& group : client.CommitAtLeastOnce(groups))
    if (!group) return;
  client.CommitAtLeastOnce(spanner::Transaction::ReadWriteOptions(), groups.front());
}
std::int64_t RowCountOnly(spanner::Client client) {
  auto unread = client.ExecuteQuery(SQL);  // expect: stream-misuse
  auto read = client.ExecuteQuery(SQL);
  for (auto const& row : read)
    if (!row) return -1;
  return unread.RowsModified() + read.RowsModified();
}

// CHECK: warning: an optimistic transaction stays open
// CHECK: warning: an optimistic transaction stays open
// CHECK: warning: a read-write transaction holds its locks
// CHECK: warning: an optimistic transaction stays open
using ReadWriteOptions = spanner::Transaction::ReadWriteOptions;
constexpr auto kRepeatableRead = spanner::Transaction::IsolationLevel::kRepeatableRead;
void LockModes(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction(ReadWriteOptions(spanner::Transaction::ReadLockMode::kOptimistic));
  client.ExecuteDml(txn, SQL);
  Sleep();  // expect: long-transaction
  client.Commit(txn, {});
  txn = spanner::MakeReadWriteTransaction(ReadWriteOptions().WithIsolationLevel(kRepeatableRead).WithTag("tag"));
  client.ExecuteDml(txn, SQL);
  Sleep();  // expect: long-transaction
  client.Commit(txn, {});
  txn = spanner::MakeReadWriteTransaction(
      ReadWriteOptions(spanner::Transaction::ReadLockMode::kPessimistic).WithIsolationLevel(kRepeatableRead));
  client.ExecuteDml(txn, SQL);
  Sleep();  // expect: long-transaction
  client.Commit(txn, {});
}
void AdminCall(spanner::Client client, gc::spanner_admin::DatabaseAdminClient admin) {
  auto options = gc::Options{}.set<spanner::TransactionIsolationLevelOption>(kRepeatableRead);
  client.Commit([&](spanner::Transaction txn) -> Attempt {
    client.ExecuteDml(txn, SQL);
    auto operation = admin.UpdateDatabaseDdl("d", {});
    admin.GetDatabaseDdl("d");  // expect: long-transaction
    return spanner::Mutations{};
  }, options);
}

v1::ExecuteSqlRequest MakeBeginRequest() {
  v1::ExecuteSqlRequest request;
  request.mutable_transaction()->mutable_begin()->mutable_read_write();
  return request;
}
void Commit(Stub& stub, std::string const& id) {
  grpc::ClientContext context;
  v1::CommitRequest request;
  request.set_transaction_id(id);
  v1::CommitResponse response;
  stub.Commit(&context, request, &response);
}
void InlineBeginLeaks(Stub& stub, grpc::ClientContext& context) {
  v1::ResultSet result;
  if (!stub.ExecuteSql(&context, MakeBeginRequest(), &result).ok()) return;  // expect: missing-defer
  if (Unknown()) return;
  Sleep();  // expect: long-transaction
  Commit(stub, result.metadata().transaction().id());
}
void InlineBeginEnds(Stub& stub, grpc::ClientContext& first, grpc::ClientContext& second) {
  auto request = MakeBeginRequest();
  v1::ResultSet result;
  if (!stub.ExecuteSql(&first, request, &result).ok()) return;
  if (!result.has_metadata() || !result.metadata().has_transaction()) return;
  std::string const id = result.metadata().transaction().id();
  request.mutable_transaction()->set_id(id);
  stub.ExecuteSql(&second, request, &result);
  Commit(stub, id);
}
void InlineBeginReadOnly(Stub& stub, grpc::ClientContext& context) {
  v1::ReadRequest request;
  request.mutable_transaction()->mutable_begin()->mutable_read_only();
  v1::ResultSet result;
  stub.Read(&context, request, &result);
}
void InlineBeginInBatch(Stub& stub, grpc::ClientContext& first, grpc::ClientContext& second) {
  v1::ExecuteBatchDmlRequest request;
  *request.mutable_transaction()->mutable_begin()->mutable_read_write() = v1::TransactionOptions::ReadWrite();
  v1::ExecuteBatchDmlResponse ended, leaked;
  if (!stub.ExecuteBatchDml(&first, request, &ended).ok() || ended.result_sets_size() == 0) return;
  Commit(stub, ended.result_sets(0).metadata().transaction().id());
  stub.ExecuteBatchDml(&second, request, &leaked);  // expect: missing-defer
}
void InlineBeginInStream(Stub& stub, grpc::ClientContext& first, grpc::ClientContext& second) {
  auto reader = stub.ExecuteStreamingSql(&first, MakeBeginRequest());
  std::string id;
  for (v1::PartialResultSet part; reader->Read(&part);)
    if (part.has_metadata()) id = part.metadata().transaction().id();
  reader->Finish();
  if (!id.empty()) Commit(stub, id);
  auto leaking = stub.ExecuteStreamingSql(&second, MakeBeginRequest());  // expect: missing-defer
  for (v1::PartialResultSet part; leaking->Read(&part);) {}
  leaking->Finish();
}

using Reader = grpc::ClientReaderInterface<v1::PartialResultSet>;
std::unique_ptr<Reader> OpenReader();
gc::StatusOr<std::unique_ptr<Reader>> TryOpenReader();
Reader* GetCurrentReader();
void ReadersOfOpaqueFunctions(v1::PartialResultSet& part) {
  auto dropped = OpenReader();  // expect: unstopped-iterator
  while (dropped->Read(&part)) {}
  auto finished = TryOpenReader();
  if (!finished) return;
  while ((*finished)->Read(&part)) {}
  (*finished)->Finish();
  Reader* borrowed = GetCurrentReader();
  borrowed->Read(&part);
}
std::unique_ptr<Reader> SkipsFirstMessage(v1::PartialResultSet& part) {
  auto reader = OpenReader();
  reader->Read(&part);
  return reader;
}

bool Await(grpc::CompletionQueue& queue) {
  void* tag = nullptr;
  bool ok = false;
  return queue.Next(&tag, &ok) && ok;
}
bool AwaitElsewhere();
void FinishesEarly(Stub& stub, grpc::CompletionQueue& queue, v1::ReadRequest const& request) {
  grpc::ClientContext context;
  grpc::Status status;
  auto reader = stub.AsyncStreamingRead(&context, request, &queue, nullptr);
  for (v1::PartialResultSet part; Await(queue) && !Unknown();) reader->Read(&part, nullptr);
  reader->Finish(&status, nullptr);  // expect: unstopped-iterator
}
void DrainsOrCancels(Stub& stub, grpc::CompletionQueue& queue, v1::ReadRequest const& request) {
  grpc::ClientContext context;
  grpc::Status status;
  auto reader = stub.AsyncStreamingRead(&context, request, &queue, nullptr);
  for (v1::PartialResultSet part; Await(queue); reader->Read(&part, nullptr))
    if (Unknown()) {
      context.TryCancel();
      break;
    }
  reader->Finish(&status, nullptr);
  Await(queue);
}
void PolledElsewhere(Stub& stub, grpc::CompletionQueue& queue, v1::ReadRequest const& request) {
  grpc::ClientContext context;
  grpc::Status status;
  auto reader = stub.AsyncStreamingRead(&context, request, &queue, nullptr);
  for (v1::PartialResultSet part; AwaitElsewhere();) reader->Read(&part, nullptr);
  reader->Finish(&status, nullptr);
}
void DispatchesByTag(Stub& stub, v1::ReadRequest const& request) {
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  grpc::Status status;
  v1::PartialResultSet part;
  auto reader = stub.AsyncStreamingRead(&context, request, &queue, (void*)1);
  void* tag;
  for (bool ok; queue.Next(&tag, &ok) && tag != (void*)2;)
    if (ok) reader->Read(&part, (void*)1);
    else reader->Finish(&status, (void*)2);
}

void Ping(Stub& stub, std::string const& session) {
  grpc::ClientContext context;
  v1::ExecuteSqlRequest request;
  request.set_session(session);
  v1::ResultSet result;
  stub.ExecuteSql(&context, request, &result);
}
void QueuedSessions(Stub& stub, grpc::CompletionQueue& queue, int count) {
  for (int index = 0; index != count; ++index) {
    grpc::ClientContext creating, deleting;
    v1::Session session;
    grpc::Status status;
    auto call = stub.AsyncCreateSession(&creating, {}, &queue);  // expect: per-request-session
    call->Finish(&session, &status, nullptr);
    if (!Await(queue) || !status.ok()) continue;
    Ping(stub, session.name());
    v1::DeleteSessionRequest request;
    request.set_name(session.name());
    auto deletion = stub.AsyncDeleteSession(&deleting, request, &queue);
    Ping(stub, session.name());  // expect: use-after-finish
  }
}
void CallbackSession(Stub& stub, grpc::ClientContext& context, v1::CreateSessionRequest const& request) {
  v1::Session session;
  std::promise<grpc::Status> done;
  stub.async()->CreateSession(&context, &request, &session, [&](grpc::Status status) { done.set_value(status); });  // expect: missing-defer
  if (done.get_future().get().ok()) Ping(stub, session.name());
}
void DropsQueuedSession(Stub& stub, grpc::CompletionQueue& queue, grpc::ClientContext& context) {
  v1::Session session;
  grpc::Status status;
  stub.AsyncCreateSession(&context, {}, &queue)->Finish(&session, &status, nullptr);  // expect: missing-defer
  if (Await(queue) && status.ok()) std::clog << "created\n";
}
void DropsCallbackTransaction(Stub& stub, grpc::ClientContext& context) {
  v1::BeginTransactionRequest request;
  request.mutable_options()->mutable_read_write();
  v1::Transaction transaction;
  std::promise<void> done;
  stub.async()->BeginTransaction(&context, &request, &transaction, [&](grpc::Status) { done.set_value(); });  // expect: missing-defer
  done.get_future().wait();
}
struct PendingCall {
  grpc::ClientContext context;
  v1::Session session;
  grpc::Status status;
};
void PassesSessionInTag(Stub& stub, grpc::CompletionQueue& queue) {
  auto* call = new PendingCall;
  stub.AsyncCreateSession(&call->context, {}, &queue)->Finish(&call->session, &call->status, call);
}
void FillsPool(Stub& stub, grpc::CompletionQueue& queue, std::vector<std::string>& pool) {
  while (pool.size() < 10) {
    grpc::ClientContext context;
    v1::Session session;
    grpc::Status status;
    stub.AsyncCreateSession(&context, {}, &queue)->Finish(&session, &status, nullptr);
    if (Await(queue) && status.ok()) pool.push_back(session.name());
  }
}
void WaitsForItsStatement(Stub& stub, grpc::ClientContext& first, grpc::ClientContext& second) {
  v1::ResultSet result;
  auto request = MakeBeginRequest();
  if (!stub.ExecuteSql(&first, request, &result).ok()) return;
  std::string const id = result.metadata().transaction().id();
  request.mutable_transaction()->set_id(id);
  std::promise<void> done;
  stub.async()->ExecuteSql(&second, &request, &result, [&](grpc::Status) { done.set_value(); });
  done.get_future().wait();
  Commit(stub, id);
}

void Channels(int count) {
  for (int index = 0; index != count; ++index) {
    auto channel = grpc::experimental::CreateCustomChannelWithInterceptors(  // fix: per-request-client
        "host", grpc::InsecureChannelCredentials(), {}, {});
    auto stub = v1::Spanner::NewStub(channel);
  }
  for (int index = 0; index != count; ++index) {
    auto channel = grpc::CreateChannel("admin", grpc::InsecureChannelCredentials());  // fix: per-request-client
    auto stub = google::spanner::admin::database::v1::DatabaseAdmin::NewStub(channel);
  }
}
