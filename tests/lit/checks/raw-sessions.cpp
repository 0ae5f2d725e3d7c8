// Sessions and transactions on the generated stub.
// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

grpc::Status Query(Stub& stub, std::string const& session) {
  grpc::ClientContext context;
  v1::ExecuteSqlRequest request;
  request.set_session(session);
  v1::ResultSet result;
  return stub.ExecuteSql(&context, request, &result);
}
void Delete(Stub& stub, std::string const& name) {
  grpc::ClientContext context;
  v1::DeleteSessionRequest request;
  request.set_name(name);
  google::protobuf::Empty empty;
  stub.DeleteSession(&context, request, &empty);
}
gc::StatusOr<std::string> Create(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  auto status = stub.CreateSession(&context, {}, &session);
  if (!status.ok()) return gc::Status(gc::StatusCode::kUnknown, status.error_message());
  return session.name();
}

// CHECK: if (!status.ok()) return status;
// CHECK-NEXT: absl::Cleanup delete_session = [&] {
// CHECK-NEXT: grpc::ClientContext cleanup_context;
// CHECK-NEXT: cleanup_context.set_deadline(
// CHECK-NEXT: v1::DeleteSessionRequest request;
// CHECK: stub->DeleteSession(&cleanup_context, request, &response);
// CHECK: std::move(delete_session).Cancel();
// CHECK-NEXT: Delete(*stub, session.name());
grpc::Status Macro(std::unique_ptr<Stub> const& stub) {
  grpc::ClientContext context;
  v1::Session session;
  auto status = stub->CreateSession(&context, {}, &session);  // fix: missing-defer
  if (!status.ok()) return status;
  RETURN_IF_ERROR(Query(*stub, session.name()));
  Delete(*stub, session.name());
  return grpc::Status::OK;
}
// CHECK: [&, acquired = status.ok()] {
// CHECK-NEXT: if (!acquired) return;
void TestedLate(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  auto status = stub.CreateSession(&context, {}, &session);  // fix: missing-defer
  std::cout << "created\n";
  if (status.ok()) Query(stub, session.name());
}
void InBranch(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (stub.CreateSession(&context, {}, &session).ok()) {  // fix: missing-defer
    Query(stub, session.name());
  }
}
// A guard in the inner block would delete the session before its use.
void UsedOutsideBlock(Stub& stub) {
  std::string name;
  {
    grpc::ClientContext context;
    v1::Session session;
    if (!stub.CreateSession(&context, {}, &session).ok()) return;  // expect: missing-defer
    name = session.name();
  }
  Query(stub, name);
}
void FromFactory(Stub& stub) {
  auto session = Create(stub);  // expect: missing-defer
  if (!session) return;
  if (!Query(stub, *session).ok()) return;
  Delete(stub, *session);
}
void Late(Stub& stub) {
  auto session = Create(stub);
  if (!session) return;
  Delete(stub, *session);
  Query(stub, *session);  // expect: use-after-finish
}
void Begin(Stub& stub, std::string const& session) {
  grpc::ClientContext context;
  v1::BeginTransactionRequest begin;
  begin.set_session(session);
  begin.mutable_options()->mutable_read_write();
  v1::Transaction txn;
  if (!stub.BeginTransaction(&context, begin, &txn).ok()) return;  // fix: missing-defer
  if (Unknown()) return;
  grpc::ClientContext commit_context;
  v1::CommitRequest commit;
  commit.set_transaction_id(txn.id());
  v1::CommitResponse response;
  stub.Commit(&commit_context, commit, &response);
}

void ReadOnly(Stub& stub) {
  grpc::ClientContext context;
  v1::BeginTransactionRequest begin;
  begin.mutable_options()->mutable_read_only();
  v1::Transaction txn;
  stub.BeginTransaction(&context, begin, &txn);
}
void Multiplexed(Stub& stub) {
  grpc::ClientContext context;
  v1::CreateSessionRequest request;
  request.mutable_session()->set_multiplexed(true);
  v1::Session session;
  stub.CreateSession(&context, request, &session);
}
bool Failed(grpc::Status const& status);
gc::Status Convert(grpc::Status const& status);
void JudgedOutOfSight(Stub& stub) {
  grpc::ClientContext first, second;
  v1::Session a, b;
  if (Failed(stub.CreateSession(&first, {}, &a))) return;
  Delete(stub, a.name());
  if (!Convert(stub.CreateSession(&second, {}, &b)).ok()) return;
  Delete(stub, b.name());
}
void Deleter(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (!stub.CreateSession(&context, {}, &session).ok()) return;
  auto drop = [&](v1::Session* s) { Delete(stub, s->name()); };
  std::unique_ptr<v1::Session, decltype(drop)> guard(&session, drop);
  if (Unknown()) return;
  Query(stub, session.name());
}
void SharedGuard(Stub& stub) {
  auto name = Create(stub);
  if (!name) return;
  std::shared_ptr<void> guard(nullptr, [&](void*) { Delete(stub, *name); });
  Query(stub, *name);
}
struct Defer {
  ~Defer() { action(); }
  std::function<void()> action;
};
void OwnGuard(Stub& stub) {
  auto name = Create(stub);
  if (!name) return;
  Defer guard{std::bind(Delete, std::ref(stub), *name)};
  Query(stub, *name);
}
void Batch(Stub& stub) {
  grpc::ClientContext context;
  v1::BatchCreateSessionsResponse response;
  if (!stub.BatchCreateSessions(&context, {}, &response).ok()) return;
  for (int i = 0; i != response.session_size(); ++i) Delete(stub, response.session(i).name());
}

void BatchOutlivesItsLoop(Stub& stub) {
  if (Unknown()) {
    grpc::ClientContext context;
    v1::BatchCreateSessionsResponse response;
    if (!stub.BatchCreateSessions(&context, {}, &response).ok()) return;
    for (auto const& session : response.session()) Delete(stub, session.name());
  }
}

class Pool {
 public:
  std::string Take() {
    if (idle_.empty()) return Create(*stub_).value();
    auto name = std::move(idle_.back());
    idle_.pop_back();
    return name;
  }
  void Give(std::string name) { idle_.push_back(std::move(name)); }
  void Warm() {
    for (int i = 0; i != 8; ++i) Give(Create(*stub_).value());
  }

 private:
  Stub* stub_;
  std::vector<std::string> idle_;
};
void Worker(Stub* stub) {
  auto name = Create(*stub);
  if (!name) return;
  while (Unknown()) Query(*stub, *name);
  Delete(*stub, *name);
}
void Routes(httplib::Server& server, Stub& stub, Pool& pool) {
  for (int i = 0; i != 4; ++i) std::thread(Worker, &stub).detach();
  server.Get("/", [&](httplib::Request const&, httplib::Response&) {
    auto name = Create(stub);  // expect: per-request-session
    if (name) Delete(stub, *name);
  });
  server.Get("/", [&](httplib::Request const&, httplib::Response&) {
    auto name = pool.Take();
    Query(stub, name);
    pool.Give(name);
  });
}

std::string CreateOrThrow(Stub& stub) {
  auto name = Create(stub);
  if (!name) throw std::runtime_error("no session");
  return *name;
}
void FillsALocalPool(Stub& stub) {
  std::vector<std::string> all;
  absl::Cleanup drain = [&] {
    for (auto const& name : all) Delete(stub, name);
  };
  for (int i = 0; i != 3; ++i) all.push_back(CreateOrThrow(stub));
}
void ByView(Stub& stub, std::string_view name) { Delete(stub, std::string(name)); }
void DeletedThroughAView(Stub& stub) {
  auto name = CreateOrThrow(stub);
  ByView(stub, name);
  grpc::ClientContext context;
  v1::ExecuteSqlRequest request;
  request.set_session(name);
  stub.ExecuteSql(&context, request, nullptr);  // expect: use-after-finish
}

// A session escapes to the caller if its name is embedded in a returned string.
std::string NameInConcatenation(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (!stub.CreateSession(&context, {}, &session).ok()) return "";
  return "{\"session\": \"" + session.name() + "\"}";
}
std::string NameInStream(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (!stub.CreateSession(&context, {}, &session).ok()) return "";
  std::ostringstream text;
  text << "session=" << session.name();
  return text.str();
}
void NameOnlyLogged(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (!stub.CreateSession(&context, {}, &session).ok()) return;  // fix: missing-defer
  std::cerr << "created " + session.name();
}
v1::ReadRequest ParseRequest(std::string const& text);
void NameInTextForOpaqueFunction(Stub& stub) {
  grpc::ClientContext context, read_context;
  v1::Session session;
  if (!stub.CreateSession(&context, {}, &session).ok()) return;  // expect: missing-defer
  v1::ResultSet rows;
  stub.Read(&read_context, ParseRequest("session: " + session.name()), &rows);
}
void NameInResponse(Stub& stub, httplib::Response& response) {
  grpc::ClientContext context;
  v1::Session session;
  if (!stub.CreateSession(&context, {}, &session).ok()) return;
  response.set_content("session=" + session.name(), "text/plain");
}
