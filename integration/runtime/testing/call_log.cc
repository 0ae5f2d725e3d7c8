#include "call_log.h"

#include "protocol_fields.h"
#include "spanner_runtime/net/grpc_utils.h"
#include "spanner_runtime/stub_channel.h"
#include <algorithm>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <string_view>

namespace spanner_runtime::testing {
namespace {

namespace v1 = google::spanner::v1;
using Kind = CallRecord::Kind;
using Outcome = CallRecord::Outcome;

constexpr std::string_view kServicePrefix = "/google.spanner.v1.Spanner/";

/// Returns the unqualified method name, or an empty string for a service other
/// than Spanner.
std::string_view GetMethodName(ProxiedCall const &proxied) {
  std::string_view const path = proxied.method;
  return path.starts_with(kServicePrefix) ? path.substr(kServicePrefix.size())
                                          : std::string_view();
}

/// Returns an empty message if `bytes` is malformed; the backend reports that
/// error.
template <typename Message> Message ParseMessage(grpc::ByteBuffer bytes) {
  Message message;
  (void)grpc::SerializationTraits<Message>::Deserialize(&bytes, &message);
  return message;
}

template <typename Message>
void ReplaceRequest(ProxiedCall &proxied, std::string_view method,
                    Message const &request) {
  grpc::Slice const bytes(request.SerializeAsString());
  proxied.method = std::string(kServicePrefix).append(method);
  proxied.request = grpc::ByteBuffer(&bytes, 1);
  proxied.record->fault_injected = true;
}

Outcome ClassifyStatus(grpc::Status const &status) {
  if (status.ok())
    return Outcome::kOk;
  if (status.error_code() == grpc::StatusCode::ABORTED)
    return Outcome::kAborted;
  return IsSessionLost(ToStatus(status)) ? Outcome::kSessionLost
                                         : Outcome::kFailed;
}

TransactionMode GetMode(v1::TransactionOptions const &options) {
  if (options.has_read_write())
    return TransactionMode::kReadWrite;
  if (options.has_read_only())
    return TransactionMode::kReadOnly;
  return options.has_partitioned_dml() ? TransactionMode::kPartitionedDml
                                       : TransactionMode::kNone;
}

template <typename Request> bool ExecutesDml(Request const &request) {
  if constexpr (std::is_same_v<Request, v1::ExecuteSqlRequest>)
    return request.query_mode() != v1::ExecuteSqlRequest::PLAN &&
           net::IsDml(request.sql());
  else
    return std::is_same_v<Request, v1::ExecuteBatchDmlRequest>;
}

} // namespace

void CallLog::Inject(Faults const &faults) {
  std::scoped_lock const lock(mutex_);
  schedule_.Reset(faults);
}

NameId CallLog::InternName(std::string const &name) {
  return ids_.try_emplace(name, static_cast<NameId>(ids_.size())).first->second;
}

void CallLog::BeginCall(ProxiedCall &proxied, CallRecord record,
                        std::string const &pool) {
  std::scoped_lock const lock(mutex_);
  proxied.record = std::make_shared<CallRecord>(std::move(record));
  records_.push_back(proxied.record);
  ++in_flight_count_;

  CallRecord &call = *proxied.record;
  RequestNames const names = ParseRequest(proxied);
  call.pool = InternName(pool);
  call.session = InternName(names.session);
  call.transaction = InternName(names.transaction);
  if (call.kind == Kind::kCreate)
    InjectCreationFaults(proxied);
  else if (call.session != 0 && call.kind != Kind::kDelete)
    InjectSessionFaults(proxied, names);
}

CallLog::RequestNames CallLog::ParseRequest(ProxiedCall &proxied) {
  CallRecord &call = *proxied.record;
  grpc::ByteBuffer const &bytes = proxied.request;
  auto const record_creation = [&](std::string const &database,
                                   v1::Session const &session_template) {
    call.kind = Kind::kCreate;
    call.multiplexed = internal::kMultiplexedField.IsSet(session_template);
    call.target = database;
    if (!session_template.creator_role().empty())
      call.target += " as " + session_template.creator_role();
    return RequestNames();
  };
  auto const record_selector = [&](Kind kind, auto const &request) {
    call.kind = kind;
    call.begin_mode = GetMode(request.transaction().begin());
    call.is_dml = ExecutesDml(request);
    if constexpr (requires { request.resume_token(); })
      call.has_resume_token = !request.resume_token().empty();
    return RequestNames{request.session(), request.transaction().id()};
  };
  auto const record_end = [&](Kind kind, auto const &request) {
    call.kind = kind;
    return RequestNames{request.session(), request.transaction_id()};
  };

  std::string_view const method = GetMethodName(proxied);
  call.streaming = method == "ExecuteStreamingSql" ||
                   method == "StreamingRead" || method == "BatchWrite";
  if (method == "ExecuteSql" || method == "ExecuteStreamingSql")
    return record_selector(Kind::kStatement,
                           ParseMessage<v1::ExecuteSqlRequest>(bytes));
  if (method == "Read" || method == "StreamingRead")
    return record_selector(Kind::kStatement,
                           ParseMessage<v1::ReadRequest>(bytes));
  if (method == "ExecuteBatchDml")
    return record_selector(Kind::kStatement,
                           ParseMessage<v1::ExecuteBatchDmlRequest>(bytes));
  if (method == "PartitionQuery")
    return record_selector(Kind::kPartition,
                           ParseMessage<v1::PartitionQueryRequest>(bytes));
  if (method == "PartitionRead")
    return record_selector(Kind::kPartition,
                           ParseMessage<v1::PartitionReadRequest>(bytes));
  if (method == "Commit")
    return record_end(Kind::kCommit, ParseMessage<v1::CommitRequest>(bytes));
  if (method == "Rollback")
    return record_end(Kind::kRollback,
                      ParseMessage<v1::RollbackRequest>(bytes));
  if (method == "BeginTransaction") {
    auto const request = ParseMessage<v1::BeginTransactionRequest>(bytes);
    call.kind = Kind::kBegin;
    call.begin_mode = GetMode(request.options());
    return {request.session(), ""};
  }
  if (method == "CreateSession") {
    auto const request = ParseMessage<v1::CreateSessionRequest>(bytes);
    proxied.reserved_sessions = 1;
    return record_creation(request.database(), request.session());
  }
  if (method == "BatchCreateSessions") {
    auto const request = ParseMessage<v1::BatchCreateSessionsRequest>(bytes);
    proxied.reserved_sessions = std::max(0, request.session_count());
    return record_creation(request.database(), request.session_template());
  }
  // SDK 2.5 has no BatchWriteRequest. Its field 1 is the session name, as in
  // DeleteSessionRequest.
  if (method == "DeleteSession" || method == "BatchWrite") {
    call.kind = call.streaming ? Kind::kStatement : Kind::kDelete;
    return {ParseMessage<v1::DeleteSessionRequest>(bytes).name(), ""};
  }
  return {};
}

void CallLog::InjectCreationFaults(ProxiedCall &proxied) {
  Faults const &faults = schedule_.faults();
  proxied.delay = faults.session_latency;
  proxied.record->fault_injected = proxied.delay.count() > 0;
  std::int64_t const remaining_quota =
      faults.session_quota - reserved_sessions_ -
      static_cast<std::int64_t>(live_sessions_.size());
  if (faults.session_quota > 0 && remaining_quota <= 0) {
    proxied.reserved_sessions = 0;
    proxied.method.clear();
    proxied.record->fault_injected = true;
    proxied.injected_status = {grpc::StatusCode::RESOURCE_EXHAUSTED,
                               "Too many active sessions (an injected fault)"};
  } else if (faults.session_quota > 0 &&
             remaining_quota < proxied.reserved_sessions) {
    auto request =
        ParseMessage<v1::BatchCreateSessionsRequest>(proxied.request);
    request.set_session_count(static_cast<int>(remaining_quota));
    ReplaceRequest(proxied, "BatchCreateSessions", request);
    proxied.reserved_sessions = remaining_quota;
  }
  reserved_sessions_ += proxied.reserved_sessions;
}

void CallLog::InjectSessionFaults(ProxiedCall &proxied,
                                  RequestNames const &names) {
  CallRecord const &call = *proxied.record;
  auto const entry = live_sessions_.find(call.session);
  bool const is_regular =
      entry != live_sessions_.end() && !entry->second.multiplexed;
  std::int64_t const max_work_count = schedule_.faults().expire_sessions_after;
  bool const has_expired = is_regular && call.StartsUnitOfWork() &&
                           ++entry->second.work_count > max_work_count &&
                           max_work_count > 0;
  ApplyFault(proxied, names,
             has_expired ? CallFault{CallFault::Kind::kLoseSession}
                         : schedule_.ChooseRequestFault(call, is_regular));
}

void CallLog::ApplyFault(ProxiedCall &proxied, RequestNames const &names,
                         CallFault const &fault) {
  if (fault.kind == CallFault::Kind::kNone)
    return;
  proxied.record->fault_injected = true;
  proxied.injected_status = fault.status;
  if (fault.kind == CallFault::Kind::kDropRequest) {
    proxied.method.clear();
  } else if (fault.kind == CallFault::Kind::kBreakStream) {
    proxied.messages_before_break = fault.message_count;
  } else if (fault.kind == CallFault::Kind::kLoseSession) {
    // The backend itself then rejects later calls on the session.
    v1::DeleteSessionRequest request;
    request.set_name(names.session);
    ReplaceRequest(proxied, "DeleteSession", request);
    proxied.injected_status = net::MakeSessionNotFoundError(names.session);
  } else if (fault.kind == CallFault::Kind::kAbort) {
    // The backend then releases the locks, as it would on a real abort.
    v1::RollbackRequest request;
    request.set_session(names.session);
    request.set_transaction_id(names.transaction);
    ReplaceRequest(proxied, "Rollback", request);
    proxied.injected_status = {grpc::StatusCode::ABORTED,
                               "Transaction was aborted (an injected fault)"};
  }
}

void CallLog::RecordResponse(ProxiedCall &proxied,
                             grpc::ByteBuffer const &response) {
  std::scoped_lock const lock(mutex_);
  CallRecord &call = *proxied.record;
  auto const record_session = [&](v1::Session const &session) {
    call.created_sessions.push_back(InternName(session.name()));
    live_sessions_[call.created_sessions.back()] = {call.multiplexed};
  };
  auto const record_begin = [&](v1::Transaction const &transaction) {
    call.begun_transaction = InternName(transaction.id());
  };

  std::string_view const method = GetMethodName(proxied);
  if (method == "CreateSession") {
    record_session(ParseMessage<v1::Session>(response));
  } else if (method == "BatchCreateSessions") {
    auto const batch = ParseMessage<v1::BatchCreateSessionsResponse>(response);
    std::ranges::for_each(batch.session(), record_session);
  } else if (method == "Commit") {
    // The server requests a retry of the commit, so the transaction is still
    // open.
    if (internal::kCommitRetryTokenField.IsSet(
            ParseMessage<v1::CommitResponse>(response)))
      call.kind = Kind::kStatement;
    else
      ApplyFault(proxied, {}, schedule_.ChooseAppliedCommitFault());
  } else if (method == "ExecuteBatchDml") {
    auto const batch = ParseMessage<v1::ExecuteBatchDmlResponse>(response);
    if (call.StartsUnitOfWork() && batch.result_sets_size() > 0)
      record_begin(batch.result_sets(0).metadata().transaction());
    if (batch.status().code() == grpc::StatusCode::ABORTED)
      call.outcome = Outcome::kAborted;
  } else if (!call.StartsUnitOfWork() || method == "BatchWrite") {
    return;
  } else if (call.kind == Kind::kBegin) {
    record_begin(ParseMessage<v1::Transaction>(response));
  } else if (call.kind == Kind::kPartition) {
    record_begin(ParseMessage<v1::PartitionResponse>(response).transaction());
  } else if (call.streaming) {
    record_begin(
        ParseMessage<v1::PartialResultSet>(response).metadata().transaction());
  } else {
    record_begin(
        ParseMessage<v1::ResultSet>(response).metadata().transaction());
  }
}

void CallLog::EndCall(ProxiedCall &proxied, grpc::Status const &status,
                      double end) {
  std::scoped_lock const lock(mutex_);
  CallRecord &call = *proxied.record;
  call.end = end;
  if (call.outcome != Outcome::kAborted)
    call.outcome = ClassifyStatus(status);
  if (call.outcome == Outcome::kSessionLost ||
      (call.kind == Kind::kDelete && status.ok()))
    live_sessions_.erase(call.session);
  reserved_sessions_ -= proxied.reserved_sessions;
  --in_flight_count_;
  call_ended_.notify_all();
}

std::vector<CallRecord> CallLog::Take(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  call_ended_.wait_for(lock, timeout, [this] { return in_flight_count_ == 0; });
  std::vector<CallRecord> calls;
  for (auto const &record : std::exchange(records_, {}))
    calls.push_back(*record);
  return calls;
}

} // namespace spanner_runtime::testing
