// A function that sends a complete release request may fail before it sends it.
// RUN: %verify %s %t
#include "prelude.h"

grpc::Status Authorize(grpc::ClientContext& context);

class Transport {
 public:
  virtual ~Transport() = default;
  virtual gc::StatusOr<v1::CommitResponse> Commit(grpc::ClientContext& context, v1::CommitRequest const& request) = 0;
};
class GrpcTransport : public Transport {
  gc::StatusOr<v1::CommitResponse> Commit(grpc::ClientContext& context, v1::CommitRequest const& request) override {
    v1::CommitResponse response;
    if (!stub_->Commit(&context, request, &response).ok()) return gc::Status(gc::StatusCode::kUnknown, "failed");
    return response;
  }
  Stub* stub_;
};
class AuthorizingTransport : public Transport {
  gc::StatusOr<v1::CommitResponse> Commit(grpc::ClientContext& context, v1::CommitRequest const& request) override {
    if (!Authorize(context).ok()) return gc::Status(gc::StatusCode::kUnauthenticated, "no token");
    return child_->Commit(context, request);
  }
  Transport* child_;
};
class TaggingTransport : public Transport {
  gc::StatusOr<v1::CommitResponse> Commit(grpc::ClientContext& context, v1::CommitRequest const& request) override {
    if (is_closed_) return gc::Status(gc::StatusCode::kCancelled, "closed");
    auto tagged = request;
    tagged.mutable_request_options()->set_transaction_tag("orders");
    return child_->Commit(context, tagged);
  }
  Transport* child_;
  bool is_closed_;
};

#define BEGIN_TRANSACTION(Request)                                             \
  grpc::ClientContext begin_context;                                           \
  v1::BeginTransactionRequest begin;                                           \
  begin.mutable_options()->mutable_read_write();                               \
  v1::Transaction txn;                                                         \
  if (!stub.BeginTransaction(&begin_context, begin, &txn).ok()) return;        \
  v1::Request request;                                                         \
  request.set_transaction_id(txn.id())

void ThroughDecorators(Stub& stub, Transport& transport) {
  BEGIN_TRANSACTION(CommitRequest);
  grpc::ClientContext context;
  transport.Commit(context, request);
}
void ExitBeforeDecorators(Stub& stub, Transport& transport) {
  BEGIN_TRANSACTION(CommitRequest);  // expect: missing-defer
  if (Unknown()) return;
  grpc::ClientContext context;
  transport.Commit(context, request);
}

grpc::Status Send(Stub& stub, v1::CommitRequest const& request) {
  grpc::ClientContext context;
  RETURN_IF_ERROR(Authorize(context));
  v1::CommitResponse response;
  return stub.Commit(&context, request, &response);
}
void ThroughFunction(Stub& stub) {
  BEGIN_TRANSACTION(CommitRequest);
  Send(stub, request);
}
bool TrySend(Stub& stub, v1::RollbackRequest const* request) {
  grpc::ClientContext context;
  if (!Authorize(context).ok()) return false;
  google::protobuf::Empty response;
  return stub.Rollback(&context, *request, &response).ok();
}
void ThroughPointer(Stub& stub) {
  BEGIN_TRANSACTION(RollbackRequest);
  TrySend(stub, &request);
}
void SendOrThrow(Stub& stub, v1::CommitRequest const& request) {
  if (Unknown()) throw std::runtime_error("the circuit breaker is open");
  Send(stub, request);
}
void ThroughThrowingFunction(Stub& stub) {
  BEGIN_TRANSACTION(CommitRequest);
  SendOrThrow(stub, request);
}
void ThroughLambda(Stub& stub) {
  auto send = [&](v1::CommitRequest const& request) {
    if (Unknown()) return grpc::Status::CANCELLED;
    return Send(stub, request);
  };
  BEGIN_TRANSACTION(CommitRequest);
  send(request);
}

// A wrapper that reports success has not failed.
grpc::Status SendUnlessEmpty(Stub& stub, v1::CommitRequest const& request) {
  if (Unknown()) return grpc::Status::OK;
  return Send(stub, request);
}
void SkippedWithSuccess(Stub& stub) {
  BEGIN_TRANSACTION(CommitRequest);  // expect: missing-defer
  SendUnlessEmpty(stub, request);
}
// These functions do more than send a request, or never send it.
grpc::Status FillAndSend(Stub& stub, v1::CommitRequest& request) {
  if (Unknown()) return grpc::Status(grpc::StatusCode::INVALID_ARGUMENT, "bad row");
  request.add_mutations();
  return Send(stub, request);
}
void FailureWhileFilling(Stub& stub) {
  BEGIN_TRANSACTION(CommitRequest);  // expect: missing-defer
  FillAndSend(stub, request);
}
grpc::Status RunAndSend(Stub& stub, v1::ExecuteSqlRequest const& statement, v1::CommitRequest const& request) {
  grpc::ClientContext context;
  v1::ResultSet result;
  RETURN_IF_ERROR(stub.ExecuteSql(&context, statement, &result));
  return Send(stub, request);
}
void FailureOfStatement(Stub& stub) {
  BEGIN_TRANSACTION(CommitRequest);  // expect: missing-defer
  v1::ExecuteSqlRequest statement;
  statement.mutable_transaction()->set_id(txn.id());
  RunAndSend(stub, statement, request);
}
grpc::Status CheckSize(v1::CommitRequest const& request) {
  if (request.mutations_size() > 100) return grpc::Status(grpc::StatusCode::INVALID_ARGUMENT, "too large");
  return grpc::Status::OK;
}
void FailureOfValidation(Stub& stub) {
  BEGIN_TRANSACTION(CommitRequest);  // expect: missing-defer
  if (!CheckSize(request).ok()) return;
  Send(stub, request);
}

grpc::Status Send(Stub& stub, v1::DeleteSessionRequest const& request) {
  grpc::ClientContext context;
  RETURN_IF_ERROR(Authorize(context));
  google::protobuf::Empty response;
  return stub.DeleteSession(&context, request, &response);
}
grpc::Status FlushAndDelete(Stub& stub, v1::Session const& session) {
  if (Unknown()) return grpc::Status(grpc::StatusCode::INTERNAL, "flush failed");
  v1::DeleteSessionRequest request;
  request.set_name(session.name());
  return Send(stub, request);
}
void SessionThroughFunction(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (!stub.CreateSession(&context, {}, &session).ok()) return;
  v1::DeleteSessionRequest request;
  request.set_name(session.name());
  Send(stub, request);
}
void FailureBeforeTheRequestExists(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (!stub.CreateSession(&context, {}, &session).ok()) return;  // expect: missing-defer
  FlushAndDelete(stub, session);
}
