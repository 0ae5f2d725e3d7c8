#include "spanner_runtime/testing/embedded_backend.h"

#include "google/cloud/version.h"
#include "result_script.h"
#include "session_store.h"
#include "spanner_runtime/net/grpc_utils.h"
#include "spanner_runtime/net/loopback.h"
#include <absl/strings/numbers.h>
#include <format>
#include <google/spanner/v1/spanner.grpc.pb.h>

namespace spanner_runtime::testing {
namespace {

using grpc::ServerContext;
using RowWriter = grpc::ServerWriter<v1::PartialResultSet>;

/// As on the emulator, a batch may contain fewer sessions than requested.
constexpr int kMaxBatchSize = 100;
constexpr std::size_t kMessageBytes = 65536;
constexpr int kPartitionCount = 2;

/// Returns the text by which the result of `request` is looked up.
template <typename Request>
std::string const &GetLookupText(Request const &request) {
  if constexpr (requires { request.sql(); })
    return request.sql();
  else
    return request.table();
}

/// Returns the token of the partition `index` of `request`. It is valid only
/// with the same session, transaction and text.
template <typename Request>
std::string MakePartitionToken(Request const &request,
                               std::string const &transaction_id, int index) {
  return std::format("{}:{}:{}:{}", index, request.session(), transaction_id,
                     std::hash<std::string>()(GetLookupText(request)));
}

/// Iterates over the rows of a scripted result, or of one of its partitions.
struct RowCursor {
  bool HasRow() const {
    return !compiled->result.rows().empty() &&
           index / compiled->result.rows_size() < compiled->repeat;
  }
  google::protobuf::ListValue const &TakeRow() {
    auto const row_index = std::exchange(index, index + stride);
    return compiled->result.rows(
        static_cast<int>(row_index % compiled->result.rows_size()));
  }

  std::shared_ptr<CompiledResult const> compiled;
  std::int64_t index = 0;
  std::int64_t stride = 1;
};

/// Moves `cursor` to the partition and the resume token of `request`.
template <typename Request>
grpc::Status SeekCursor(Request const &request, RowCursor &cursor) {
  if (!request.partition_token().empty()) {
    int partition = 0;
    while (request.partition_token() !=
           MakePartitionToken(request, request.transaction().id(), partition))
      if (++partition == kPartitionCount)
        return net::MakeArgumentError(
            "The partition token belongs to another request");
    cursor.index = partition;
    cursor.stride = kPartitionCount;
  }
  if (request.resume_token().empty())
    return grpc::Status::OK;
  return absl::SimpleAtoi(request.resume_token(), &cursor.index) &&
                 cursor.index >= 0
             ? grpc::Status::OK
             : net::MakeArgumentError("The resume token is invalid");
}

/// Writes the rows of `cursor`, starting in `message`. The messages double in
/// size, and only every other one has a resume token, so that even a small
/// result exercises a client's resumption.
grpc::Status WriteRows(RowCursor cursor, SelectedTransaction const &transaction,
                       v1::PartialResultSet message, RowWriter &writer) {
  std::size_t max_row_count = 1;
  for (bool has_resume_token = true;; has_resume_token = !has_resume_token) {
    std::size_t bytes = 0;
    for (std::size_t row_count = 0;
         cursor.HasRow() && row_count < max_row_count && bytes < kMessageBytes;
         ++row_count) {
      auto const &row = cursor.TakeRow();
      message.mutable_values()->MergeFrom(row.values());
      bytes += row.ByteSizeLong();
    }
    bool const is_last = !cursor.HasRow();
    if (has_resume_token && !is_last)
      message.set_resume_token(std::to_string(cursor.index));
    if (!transaction.last_token.empty())
      internal::kStreamTokenField.Set(
          message, is_last ? transaction.last_token : transaction.first_token);
    if (!writer.Write(std::exchange(message, {})))
      return grpc::Status::CANCELLED;
    if (is_last)
      return grpc::Status::OK;
    max_row_count = std::min(2 * max_row_count, kMessageBytes);
  }
}

class Service final : public v1::Spanner::Service {
public:
  Service(ResultScript const &script, SessionStore &store)
      : script_(script), store_(store) {}

  grpc::Status CreateSession(ServerContext * /*context*/,
                             v1::CreateSessionRequest const *request,
                             v1::Session *session) override {
    *session = store_.CreateSession(request->database(), request->session());
    return grpc::Status::OK;
  }

  grpc::Status
  BatchCreateSessions(ServerContext * /*context*/,
                      v1::BatchCreateSessionsRequest const *request,
                      v1::BatchCreateSessionsResponse *response) override {
    if (internal::kMultiplexedField.IsSet(request->session_template()))
      return net::MakeArgumentError(
          "A multiplexed session cannot be created in a batch");
    for (int i = std::min(request->session_count(), kMaxBatchSize); i > 0; --i)
      *response->add_session() = store_.CreateSession(
          request->database(), request->session_template());
    return grpc::Status::OK;
  }

  grpc::Status GetSession(ServerContext * /*context*/,
                          v1::GetSessionRequest const *request,
                          v1::Session *session) override {
    return store_.GetSession(request->name(), *session);
  }

  grpc::Status ListSessions(ServerContext * /*context*/,
                            v1::ListSessionsRequest const *request,
                            v1::ListSessionsResponse *response) override {
    *response = store_.ListSessions(request->database());
    return grpc::Status::OK;
  }

  grpc::Status DeleteSession(ServerContext * /*context*/,
                             v1::DeleteSessionRequest const *request,
                             google::protobuf::Empty * /*response*/) override {
    return store_.DeleteSession(request->name());
  }

  grpc::Status ExecuteSql(ServerContext * /*context*/,
                          v1::ExecuteSqlRequest const *request,
                          v1::ResultSet *result) override {
    return ExecuteUnary(*request, *result);
  }

  grpc::Status Read(ServerContext * /*context*/, v1::ReadRequest const *request,
                    v1::ResultSet *result) override {
    return ExecuteUnary(*request, *result);
  }

  grpc::Status ExecuteStreamingSql(ServerContext * /*context*/,
                                   v1::ExecuteSqlRequest const *request,
                                   RowWriter *writer) override {
    return ExecuteStreaming(*request, *writer);
  }

  grpc::Status StreamingRead(ServerContext * /*context*/,
                             v1::ReadRequest const *request,
                             RowWriter *writer) override {
    return ExecuteStreaming(*request, *writer);
  }

  grpc::Status ExecuteBatchDml(ServerContext * /*context*/,
                               v1::ExecuteBatchDmlRequest const *request,
                               v1::ExecuteBatchDmlResponse *response) override {
    if (request->statements().empty())
      return net::MakeArgumentError("The batch has no statement");
    Operation operation{.kind = Operation::Kind::kDml,
                        .sequence_number = request->seqno()};
    for (auto const &statement : request->statements()) {
      operation.statements.push_back(statement.sql());
      response->add_result_sets()->mutable_stats()->set_row_count_exact(1);
    }
    SelectedTransaction transaction;
    grpc::Status status = store_.Execute(
        request->session(), request->transaction(), operation, transaction);
    auto &metadata = *response->mutable_result_sets(0)->mutable_metadata();
    if (request->transaction().has_begin())
      metadata.mutable_transaction()->set_id(transaction.id);
    if (!transaction.last_token.empty())
      internal::kBatchDmlTokenField.Set(*response, transaction.last_token);
    return status;
  }

  grpc::Status BeginTransaction(ServerContext * /*context*/,
                                v1::BeginTransactionRequest const *request,
                                v1::Transaction *transaction) override {
    return store_.BeginTransaction(*request, *transaction);
  }

  grpc::Status Commit(ServerContext * /*context*/,
                      v1::CommitRequest const *request,
                      v1::CommitResponse *response) override {
    return store_.Commit(*request, *response);
  }

  grpc::Status Rollback(ServerContext * /*context*/,
                        v1::RollbackRequest const *request,
                        google::protobuf::Empty * /*response*/) override {
    return store_.Rollback(*request);
  }

  grpc::Status PartitionQuery(ServerContext * /*context*/,
                              v1::PartitionQueryRequest const *request,
                              v1::PartitionResponse *response) override {
    if (net::IsDml(request->sql()))
      return net::MakeArgumentError("DML cannot be partitioned as a query");
    return CreatePartitions(*request, *response);
  }

  grpc::Status PartitionRead(ServerContext * /*context*/,
                             v1::PartitionReadRequest const *request,
                             v1::PartitionResponse *response) override {
    return CreatePartitions(*request, *response);
  }

#if GOOGLE_CLOUD_CPP_VERSION_MAJOR >= 3
  grpc::Status
  BatchWrite(ServerContext * /*context*/, v1::BatchWriteRequest const *request,
             grpc::ServerWriter<v1::BatchWriteResponse> *writer) override {
    auto const &groups = request->mutation_groups();
    if (groups.empty() || std::ranges::any_of(groups, [](auto const &group) {
          return group.mutations().empty();
        }))
      return net::MakeArgumentError(
          "A batch write needs mutation groups, none of which may be empty");
    for (int index = 0; index < groups.size(); ++index) {
      v1::BatchWriteResponse response;
      response.add_indexes(index);
      if (auto status = store_.ApplyMutations(
              request->session(), groups[index].mutations(),
              *response.mutable_commit_timestamp());
          !status.ok())
        return status;
      if (!writer->Write(response))
        return grpc::Status::CANCELLED;
    }
    return grpc::Status::OK;
  }
#endif

private:
  template <typename Request>
  grpc::Status CreatePartitions(Request const &request,
                                v1::PartitionResponse &response) {
    SelectedTransaction transaction;
    grpc::Status status =
        store_.Execute(request.session(), request.transaction(),
                       {.kind = Operation::Kind::kPartition}, transaction);
    if (request.transaction().has_begin())
      response.mutable_transaction()->set_id(transaction.id);
    for (int index = 0; index < kPartitionCount; ++index)
      response.add_partitions()->set_partition_token(
          MakePartitionToken(request, transaction.id, index));
    return status;
  }

  /// Runs `request`, and fills in `result`, except for the rows of `cursor` and
  /// the precommit token.
  template <typename Request, typename Result>
  grpc::Status StartStatement(Request const &request, Result &result,
                              RowCursor &cursor,
                              SelectedTransaction &transaction) {
    Operation operation;
    if constexpr (std::is_same_v<Request, v1::ExecuteSqlRequest>)
      if (net::IsDml(request.sql()))
        operation = {Operation::Kind::kDml, {request.sql()}, request.seqno()};
    if (auto status = store_.Execute(request.session(), request.transaction(),
                                     operation, transaction);
        !status.ok())
      return status;
    cursor.compiled = script_.FindResult(GetLookupText(request));
    *result.mutable_metadata() = cursor.compiled->result.metadata();
    if (request.transaction().has_begin())
      result.mutable_metadata()->mutable_transaction()->set_id(transaction.id);
    if (transaction.is_partitioned_dml)
      result.mutable_stats()->set_row_count_lower_bound(1);
    else if (operation.kind == Operation::Kind::kDml)
      result.mutable_stats()->set_row_count_exact(1);
    return SeekCursor(request, cursor);
  }

  template <typename Request>
  grpc::Status ExecuteUnary(Request const &request, v1::ResultSet &result) {
    // Spanner's own limit on a result that is not streamed.
    constexpr std::size_t kMaxResultBytes = 10 << 20;
    RowCursor cursor;
    SelectedTransaction transaction;
    if (auto status = StartStatement(request, result, cursor, transaction);
        !status.ok())
      return status;
    if (std::cmp_greater(cursor.compiled->repeat / cursor.stride,
                         kMaxResultBytes /
                             cursor.compiled->result.ByteSizeLong()))
      return net::MakePreconditionError("The result is too large: stream it");
    while (cursor.HasRow())
      *result.add_rows() = cursor.TakeRow();
    if (!transaction.last_token.empty())
      internal::kResultTokenField.Set(result, transaction.last_token);
    return grpc::Status::OK;
  }

  template <typename Request>
  grpc::Status ExecuteStreaming(Request const &request, RowWriter &writer) {
    v1::PartialResultSet message;
    RowCursor cursor;
    SelectedTransaction transaction;
    grpc::Status status = StartStatement(request, message, cursor, transaction);
    return status.ok() ? WriteRows(std::move(cursor), transaction,
                                   std::move(message), writer)
                       : status;
  }

  ResultScript const &script_;
  SessionStore &store_;
};

} // namespace

class EmbeddedBackend::Impl {
public:
  Impl() {
    grpc::ServerBuilder builder;
    builder.RegisterService(service_.get());
    server_ = net::StartLoopbackServer(builder, port);
  }
  Impl(Impl const &) = delete;
  Impl &operator=(Impl const &) = delete;
  ~Impl() {
    // With an immediate deadline, gRPC makes even idle clients log an error.
    server_->Shutdown(std::chrono::system_clock::now() +
                      std::chrono::milliseconds(200));
  }

  ResultScript script;
  SessionStore store;
  int port = 0;

private:
  std::unique_ptr<grpc::Service> service_ =
      std::make_unique<Service>(script, store);
  std::unique_ptr<grpc::Server> server_;
};

EmbeddedBackend::EmbeddedBackend() : impl_(std::make_unique<Impl>()) {}

EmbeddedBackend::~EmbeddedBackend() = default;

std::string EmbeddedBackend::address() const {
  return net::FormatLoopbackAddress(impl_->port);
}

google::cloud::Status EmbeddedBackend::Script(ScriptedResult const &result) {
  return impl_->script.AddResult(result);
}

std::int64_t EmbeddedBackend::CountWrites(std::string const &text) const {
  return impl_->store.CountWrites(text);
}

} // namespace spanner_runtime::testing
