// Sessions and transactions on the generated gRPC stub.
#include "service.h"

namespace depot {
namespace {

v1::CreateSessionRequest MakeCreateRequest() {
  v1::CreateSessionRequest request;
  request.set_database(GetDatabase("primary").FullName());
  return request;
}

Result<std::string> CreateSession(Stub &stub) {
  grpc::ClientContext context;
  v1::Session session;
  auto status = stub.CreateSession(&context, MakeCreateRequest(), &session);
  if (!status.ok())
    return MakeError(status);
  return session.name();
}

void DeleteSession(Stub &stub, std::string const &session) {
  grpc::ClientContext context;
  v1::DeleteSessionRequest request;
  request.set_name(session);
  google::protobuf::Empty empty;
  stub.DeleteSession(&context, request, &empty);
}

Result<> PingSession(Stub &stub, std::string const &session) {
  grpc::ClientContext context;
  v1::ExecuteSqlRequest request;
  request.set_session(session);
  request.set_sql("SELECT 1");
  v1::ResultSet result;
  if (auto status = stub.ExecuteSql(&context, request, &result); !status.ok())
    return MakeError(status);
  return {};
}

void RollBack(Stub &stub, std::string const &session, std::string const &id) {
  grpc::ClientContext context;
  v1::RollbackRequest request;
  request.set_session(session);
  request.set_transaction_id(id);
  google::protobuf::Empty empty;
  stub.Rollback(&context, request, &empty);
}

Result<> Commit(Stub &stub, std::string const &session, std::string const &id) {
  grpc::ClientContext context;
  v1::CommitRequest request;
  request.set_session(session);
  request.set_transaction_id(id);
  v1::CommitResponse response;
  if (auto status = stub.Commit(&context, request, &response); !status.ok())
    return MakeError(status);
  return {};
}

class SessionPool {
public:
  explicit SessionPool(std::shared_ptr<Stub> stub) : stub_(std::move(stub)) {}

  template <typename Work> Result<> RunWithSession(Work work) {
    auto session = Borrow();
    if (!session)
      return std::unexpected(session.error());
    auto result = work(*stub_, *session);
    std::scoped_lock lock(mutex_);
    idle_.push_back(*std::move(session));
    return result;
  }

private:
  Result<std::string> Borrow() {
    std::scoped_lock lock(mutex_);
    if (idle_.empty())
      return CreateSession(*stub_);
    auto session = std::move(idle_.back());
    idle_.pop_back();
    return session;
  }

  std::shared_ptr<Stub> stub_;
  std::mutex mutex_;
  std::vector<std::string> idle_;
};

#if FAULTY
Result<> PingOnNewSession(Stub &stub) {
  // FAULT: spanner-per-request-session
  auto session = CreateSession(stub);
  if (!session)
    return std::unexpected(session.error());
  absl::Cleanup cleanup = [&] { DeleteSession(stub, *session); };
  return PingSession(stub, *session);
}

Result<> PingThroughQueue(Stub &stub) {
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  // FAULT: spanner-per-request-session
  auto call = stub.AsyncCreateSession(&context, MakeCreateRequest(), &queue);
  v1::Session session;
  grpc::Status status;
  call->Finish(&session, &status, &session);
  void *tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  if (!status.ok())
    return MakeError(status);
  auto result = PingSession(stub, session.name());
  DeleteSession(stub, session.name());
  return result;
}

Result<> PingThroughCallback(Stub &stub) {
  grpc::ClientContext context;
  auto const request = MakeCreateRequest();
  v1::Session session;
  std::promise<grpc::Status> done;
  // FAULT: spanner-per-request-session
  stub.async()->CreateSession(
      &context, &request, &session,
      [&done](grpc::Status status) { done.set_value(std::move(status)); });
  if (auto status = done.get_future().get(); !status.ok())
    return MakeError(status);
  auto result = PingSession(stub, session.name());
  DeleteSession(stub, session.name());
  return result;
}

Result<> PingOnNewChannel(std::string const &session) {
  std::vector<
      std::unique_ptr<grpc::experimental::ClientInterceptorFactoryInterface>>
      interceptors;
  // FAULT: spanner-per-request-client
  auto channel = grpc::experimental::CreateCustomChannelWithInterceptors(
      "localhost:9010", grpc::InsecureChannelCredentials(), {},
      std::move(interceptors));
  return PingSession(*v1::Spanner::NewStub(channel), session);
}
#endif

Result<> ExpireCarts(Stub &stub, std::string const &session) {
  grpc::ClientContext context;
  v1::ExecuteSqlRequest request;
  request.set_session(session);
  request.set_sql("DELETE FROM Carts WHERE Expired");
  request.mutable_transaction()->mutable_begin()->mutable_read_write();
  v1::ResultSet result;
#if FAULTY
  // FAULT: spanner-missing-defer
  auto status = stub.ExecuteSql(&context, request, &result);
#else
  auto status = stub.ExecuteSql(&context, request, &result);
#endif
  if (!status.ok())
    return MakeError(status);
  std::string const id = result.metadata().transaction().id();
  if (result.stats().row_count_exact() > 1000) {
#if !FAULTY
    RollBack(stub, session, id);
#endif
    return MakeError("too many carts have expired");
  }
  return Commit(stub, session, id);
}

Result<> TouchCarts(Stub &stub, std::string const &session) {
  grpc::ClientContext context;
  v1::BeginTransactionRequest request;
  request.set_session(session);
  request.mutable_options()->mutable_read_write();
  v1::Transaction txn;
#if FAULTY
  // FAULT: spanner-missing-defer
  auto status = stub.BeginTransaction(&context, request, &txn);
#else
  auto status = stub.BeginTransaction(&context, request, &txn);
#endif
  if (!status.ok())
    return MakeError(status);
  grpc::ClientContext update_context;
  v1::ExecuteSqlRequest update;
  update.set_session(session);
  update.set_sql("UPDATE Carts SET Seen = true WHERE Open");
  update.mutable_transaction()->set_id(txn.id());
  v1::ResultSet result;
  status = stub.ExecuteSql(&update_context, update, &result);
  if (!status.ok()) {
#if !FAULTY
    RollBack(stub, session, txn.id());
#endif
    return MakeError(status);
  }
  return Commit(stub, session, txn.id());
}

Result<> RunSelfTest(Stub &stub) {
#if FAULTY
  // FAULT: spanner-missing-defer
  auto session = CreateSession(stub);
  DEPOT_TRY(session);
  DEPOT_TRY(PingSession(stub, *session));
  DeleteSession(stub, *session);
  return {};
#else
  return CreateSession(stub).and_then([&](std::string const &session) {
    auto result = PingSession(stub, session);
    DeleteSession(stub, session);
    return result;
  });
#endif
}

Result<> MeasureLatency(Stub &stub) {
  auto session = CreateSession(stub);
  DEPOT_TRY(session);
#if FAULTY
  DeleteSession(stub, *session);
  // FAULT: spanner-use-after-finish
  return PingSession(stub, *session);
#else
  auto result = PingSession(stub, *session);
  DeleteSession(stub, *session);
  return result;
#endif
}

} // namespace

Result<std::string> CreateMultiplexedSession(Stub &stub) {
  grpc::ClientContext context;
  auto request = MakeCreateRequest();
  request.mutable_session()->set_multiplexed(true);
  v1::Session session;
  if (auto status = stub.CreateSession(&context, request, &session);
      !status.ok())
    return MakeError(status);
  return session.name();
}

void AddSessionRoutes(Router &router, std::shared_ptr<Stub> stub) {
  if (!RunSelfTest(*stub) || !MeasureLatency(*stub))
    std::cerr << "the self-test failed\n";
  auto pool = std::make_shared<SessionPool>(stub);
  router.Add("/carts/expire", [pool](Request const &) {
    return pool->RunWithSession(ExpireCarts);
  });
  router.Add("/carts/touch", [pool](Request const &) {
    return pool->RunWithSession(TouchCarts);
  });
#if FAULTY
  router.Add("/ping",
             [stub](Request const &) { return PingOnNewSession(*stub); });
  router.Add("/ping/queue",
             [stub](Request const &) { return PingThroughQueue(*stub); });
  router.Add("/ping/callback",
             [stub](Request const &) { return PingThroughCallback(*stub); });
  router.Add("/ping/traced", [](Request const &request) {
    return PingOnNewChannel(request.tenant);
  });
#else
  router.Add("/ping", [pool](Request const &) {
    return pool->RunWithSession(PingSession);
  });
#endif
}

} // namespace depot
