// Convenience wrappers for the raw stub's RPCs, for tests.

#ifndef SPANNER_RUNTIME_TESTS_RAW_CLIENT_H
#define SPANNER_RUNTIME_TESTS_RAW_CLIENT_H

#include "spanner_runtime/stub_channel.h"
#include <grpcpp/grpcpp.h>

namespace spanner_runtime {

namespace v1 = google::spanner::v1;

inline v1::ExecuteSqlRequest
MakeSqlRequest(std::string const &sql, std::string const &session = "",
               std::string const &transaction = "") {
  v1::ExecuteSqlRequest request;
  request.set_sql(sql);
  request.set_session(session);
  if (!transaction.empty())
    request.mutable_transaction()->set_id(transaction);
  return request;
}

class RawClient {
public:
  RawClient(std::shared_ptr<grpc::Channel> const &channel, std::string database)
      : stub_(v1::Spanner::NewStub(channel)), database_(std::move(database)) {}
  RawClient(std::string const &address, std::string database)
      : RawClient(
            grpc::CreateChannel(address, grpc::InsecureChannelCredentials()),
            std::move(database)) {}

  Stub &stub() const { return *stub_; }

  template <typename Request, typename Response>
  StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext *,
                                                       Request const &,
                                                       Response *),
                          Request const &request) const {
    grpc::ClientContext context;
    Response response;
    Status status = ToStatus((*stub_.*method)(&context, request, &response));
    if (!status.ok())
      return status;
    return response;
  }

  std::string CreateSession() const {
    v1::CreateSessionRequest request;
    request.set_database(database_);
    return Call(&Stub::CreateSession, request).value().name();
  }

  Status DeleteSession(std::string const &session) const {
    v1::DeleteSessionRequest request;
    request.set_name(session);
    return Call(&Stub::DeleteSession, request).status();
  }

  int CountSessions() const {
    v1::ListSessionsRequest request;
    request.set_database(database_);
    return Call(&Stub::ListSessions, request).value().sessions_size();
  }

  std::string BeginTransaction(std::string const &session,
                               bool read_write = true) const {
    v1::BeginTransactionRequest request;
    request.set_session(session);
    if (read_write)
      request.mutable_options()->mutable_read_write();
    else
      request.mutable_options()->mutable_read_only();
    return Call(&Stub::BeginTransaction, request).value().id();
  }

  StatusOr<v1::ResultSet> ExecuteSql(std::string const &sql,
                                     std::string const &session,
                                     std::string const &transaction_id,
                                     std::int64_t sequence_number = 0) const {
    auto request = MakeSqlRequest(sql, session, transaction_id);
    request.set_seqno(sequence_number);
    return Call(&Stub::ExecuteSql, request);
  }

  Status SelectOne(std::string const &session,
                   std::string const &transaction_id = "") const {
    return ExecuteSql("SELECT 1", session, transaction_id).status();
  }

  Status Commit(std::string const &session,
                std::string const &transaction_id) const {
    return EndTransaction(&Stub::Commit, v1::CommitRequest(), session,
                          transaction_id);
  }

  Status Rollback(std::string const &session,
                  std::string const &transaction_id) const {
    return EndTransaction(&Stub::Rollback, v1::RollbackRequest(), session,
                          transaction_id);
  }

private:
  template <typename Method, typename Request>
  Status EndTransaction(Method method, Request request,
                        std::string const &session,
                        std::string const &transaction_id) const {
    request.set_session(session);
    request.set_transaction_id(transaction_id);
    return Call(method, request).status();
  }

  std::unique_ptr<Stub> stub_;
  std::string database_;
};

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_TESTS_RAW_CLIENT_H
