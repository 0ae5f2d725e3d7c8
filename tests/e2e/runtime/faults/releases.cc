// Faults for spanner-missing-defer.

#include "harness.h"

namespace {

grpc::Status RunCountQuery(Stub &stub, std::string const &session,
                           std::string const &transaction = "") {
  grpc::ClientContext context;
  v1::ExecuteSqlRequest request;
  request.set_session(session);
  request.set_sql(kCountQuery);
  if (!transaction.empty())
    request.mutable_transaction()->set_id(transaction);
  v1::ResultSet result;
  return stub.ExecuteSql(&context, request, &result);
}

} // namespace

void Transaction(spanner::Client client, ExitPath exit_path) {
  auto txn = spanner::MakeReadWriteTransaction();
  std::cout << FormatResult(
      client.ExecuteQuery(txn, spanner::SqlStatement(kCountQuery)));
  if (exit_path == ExitPath::kReturn)
    return;
  if (exit_path == ExitPath::kThrow)
    throw std::runtime_error("thrown");
  std::cout << client.Commit(std::move(txn), {}).status().code();
}

void TransactionInLoop(spanner::Client client) {
  for (int i = 0; i < 3; ++i) {
    auto txn = spanner::MakeReadWriteTransaction();
    std::cout << FormatResult(
        client.ExecuteQuery(txn, spanner::SqlStatement(kCountQuery)));
    if (i == 2)
      continue;
    std::cout << client.Commit(txn, {}).status().code();
  }
}

void RawSession(Stub &stub, ExitPath exit_path) {
  grpc::ClientContext create_context;
  v1::CreateSessionRequest create_request;
  create_request.set_database(kDatabase);
  v1::Session session;
  grpc::Status status =
      stub.CreateSession(&create_context, create_request, &session);
  if (!status.ok()) {
    std::cout << "no session";
    return;
  }
  std::cout << RunCountQuery(stub, session.name()).error_code();
  if (exit_path == ExitPath::kReturn)
    return;
  if (exit_path == ExitPath::kThrow)
    throw std::runtime_error("thrown");

  grpc::ClientContext delete_context;
  v1::DeleteSessionRequest delete_request;
  delete_request.set_name(session.name());
  google::protobuf::Empty empty;
  std::cout << stub.DeleteSession(&delete_context, delete_request, &empty)
                   .error_code();
}

void UncheckedRawSession(Stub &stub, ExitPath exit_path) {
  grpc::ClientContext context;
  v1::CreateSessionRequest create_request;
  create_request.set_database(kDatabase);
  v1::Session session;
  grpc::Status status = stub.CreateSession(&context, create_request, &session);
  std::cout << "status " << status.error_code();
  if (exit_path == ExitPath::kThrow)
    throw std::runtime_error("thrown");
  if (status.ok())
    status = RunCountQuery(stub, session.name());
  std::cout << status.error_code();
}

void RawSessions(Stub &stub, ExitPath exit_path) {
  grpc::ClientContext context;
  v1::BatchCreateSessionsRequest create_request;
  create_request.set_database(kDatabase);
  create_request.set_session_count(3);
  v1::BatchCreateSessionsResponse batch;
  if (!stub.BatchCreateSessions(&context, create_request, &batch).ok()) {
    std::cout << "no session";
    return;
  }
  std::cout << batch.session_size();
  if (exit_path == ExitPath::kReturn)
    return;
  if (exit_path == ExitPath::kThrow)
    throw std::runtime_error("thrown");
  std::cout << RunCountQuery(stub, batch.session(0).name()).error_code();
}

void RawTransaction(Stub &stub, std::string const &session,
                    ExitPath exit_path) {
  grpc::ClientContext begin_context;
  v1::BeginTransactionRequest begin;
  begin.set_session(session);
  begin.mutable_options()->mutable_read_write();
  v1::Transaction txn;
  if (!stub.BeginTransaction(&begin_context, begin, &txn).ok()) {
    std::cout << "no transaction";
    return;
  }
  std::cout << RunCountQuery(stub, session, txn.id()).error_code();
  if (exit_path == ExitPath::kReturn)
    return;
  if (exit_path == ExitPath::kThrow)
    throw std::runtime_error("thrown");

  grpc::ClientContext commit_context;
  v1::CommitRequest commit;
  commit.set_session(session);
  commit.set_transaction_id(txn.id());
  v1::CommitResponse response;
  std::cout << stub.Commit(&commit_context, commit, &response).error_code();
}
