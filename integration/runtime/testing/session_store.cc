#include "session_store.h"

#include "spanner_runtime/net/grpc_utils.h"
#include <absl/strings/numbers.h>
#include <google/protobuf/util/time_util.h>

namespace spanner_runtime::testing {
namespace {

using google::protobuf::util::TimeUtil;
using net::MakeArgumentError;
using net::MakePreconditionError;

std::string MakePrecommitToken(std::int32_t sequence) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(1, "token");
  fields.AddVarint(internal::kTokenSequenceFieldNumber, sequence);
  std::string token;
  (void)fields.SerializeToString(&token);
  return token;
}

std::string const &GetMutatedTable(v1::Mutation const &mutation) {
  switch (mutation.operation_case()) {
  case v1::Mutation::kInsert:
    return mutation.insert().table();
  case v1::Mutation::kUpdate:
    return mutation.update().table();
  case v1::Mutation::kInsertOrUpdate:
    return mutation.insert_or_update().table();
  case v1::Mutation::kReplace:
    return mutation.replace().table();
  default:
    return mutation.delete_().table();
  }
}

std::vector<std::string>
GetMutatedTables(SessionStore::MutationList const &mutations) {
  std::vector<std::string> tables;
  for (v1::Mutation const &mutation : mutations)
    tables.push_back(GetMutatedTable(mutation));
  return tables;
}

/// Checks that an operation of `kind` may have `selector`.
grpc::Status CheckSelector(v1::TransactionSelector const &selector,
                           Operation::Kind kind) {
  if (selector.has_begin())
    return selector.begin().has_read_only() || selector.begin().has_read_write()
               ? grpc::Status::OK
               : MakeArgumentError("A statement can begin only a read-only or "
                                   "a read-write transaction");
  if (!selector.id().empty())
    return grpc::Status::OK;
  if (kind == Operation::Kind::kDml)
    return MakeArgumentError("DML needs a read-write transaction");
  if (kind == Operation::Kind::kPartition)
    return MakeArgumentError("A single-use transaction cannot be partitioned");
  if (selector.has_single_use() && !selector.single_use().has_read_only())
    return MakeArgumentError("A single-use read must be read-only");
  return grpc::Status::OK;
}

/// Checks that a transaction of `mode` may run an operation of `kind`.
grpc::Status CheckMode(v1::TransactionOptions::ModeCase mode,
                       Operation::Kind kind) {
  if (kind == Operation::Kind::kDml &&
      mode == v1::TransactionOptions::kReadOnly)
    return MakeArgumentError("A read-only transaction cannot run DML");
  if (kind == Operation::Kind::kPartition &&
      mode != v1::TransactionOptions::kReadOnly)
    return MakeArgumentError("Only a read-only transaction can be partitioned");
  if (kind == Operation::Kind::kRead &&
      mode == v1::TransactionOptions::kPartitionedDml)
    return MakeArgumentError("A partitioned DML transaction can run only DML");
  return grpc::Status::OK;
}

grpc::Status MakeTransactionEndedError() {
  return MakePreconditionError("The transaction has ended");
}

grpc::Status MakeNotReadWriteError() {
  return MakePreconditionError(
      "Only a read-write transaction can be committed or rolled back");
}

} // namespace

v1::Session SessionStore::CreateSession(std::string const &database,
                                        v1::Session const &session_template) {
  std::scoped_lock const lock(mutex_);
  std::string const name = database + "/sessions/" + std::to_string(++last_id_);
  SessionEntry &entry = sessions_[name];
  entry.session = session_template;
  entry.session.set_name(name);
  entry.is_multiplexed = internal::kMultiplexedField.IsSet(session_template);
  return entry.session;
}

grpc::Status SessionStore::GetSession(std::string const &name,
                                      v1::Session &session) {
  return WithSession(name, [&](SessionEntry &entry) {
    session = entry.session;
    return grpc::Status::OK;
  });
}

v1::ListSessionsResponse
SessionStore::ListSessions(std::string const &database) {
  std::scoped_lock const lock(mutex_);
  v1::ListSessionsResponse response;
  for (auto const &[name, entry] : sessions_)
    if (name.starts_with(database + "/sessions/") && !entry.is_multiplexed)
      *response.add_sessions() = entry.session;
  return response;
}

grpc::Status SessionStore::DeleteSession(std::string const &name) {
  std::scoped_lock const lock(mutex_);
  if (auto const entry = sessions_.find(name);
      entry != sessions_.end() && entry->second.is_multiplexed)
    return MakeArgumentError("A multiplexed session cannot be deleted");
  sessions_.erase(name);
  return grpc::Status::OK;
}

grpc::Status
SessionStore::BeginTransaction(v1::BeginTransactionRequest const &request,
                               v1::Transaction &response) {
  return WithSession(request.session(), [&](SessionEntry &session) {
    if (request.options().mode_case() == v1::TransactionOptions::MODE_NOT_SET)
      return MakeArgumentError("The transaction's options have no mode");
    response.set_id(AddTransaction(session, request.options()));
    if (session.is_multiplexed && request.options().has_read_write() &&
        internal::kMutationKeyField.IsSet(request))
      internal::kBeginTokenField.Set(
          response,
          MakePrecommitToken(++session.transactions[last_id_].token_sequence));
    return grpc::Status::OK;
  });
}

grpc::Status SessionStore::Execute(std::string const &session_name,
                                   v1::TransactionSelector const &selector,
                                   Operation const &operation,
                                   SelectedTransaction &selected) {
  return WithSession(session_name, [&](SessionEntry &session) {
    if (auto status = CheckSelector(selector, operation.kind); !status.ok())
      return status;
    selected.id = selector.has_begin()
                      ? AddTransaction(session, selector.begin())
                      : selector.id();
    if (selected.id.empty())
      return grpc::Status::OK;
    return WithTransaction(session, selected.id, [&](TransactionEntry &entry) {
      if (entry.state != TransactionEntry::State::kOpen)
        return MakeTransactionEndedError();
      if (auto status = CheckMode(entry.mode, operation.kind); !status.ok())
        return status;
      selected.is_partitioned_dml =
          entry.mode == v1::TransactionOptions::kPartitionedDml;
      if (operation.kind == Operation::Kind::kDml)
        if (auto status = RecordDml(entry, operation); !status.ok())
          return status;
      if (session.is_multiplexed &&
          entry.mode == v1::TransactionOptions::kReadWrite) {
        selected.first_token = MakePrecommitToken(++entry.token_sequence);
        selected.last_token = MakePrecommitToken(++entry.token_sequence);
      }
      return grpc::Status::OK;
    });
  });
}

grpc::Status SessionStore::RecordDml(TransactionEntry &transaction,
                                     Operation const &operation) {
  auto &executed = transaction.dml_by_sequence_number;
  if (auto const original = executed.find(operation.sequence_number);
      original != executed.end())
    return original->second == operation.statements
               ? grpc::Status::OK
               : MakeArgumentError("Another request has the same seqno");
  if (!executed.empty() && executed.rbegin()->first > operation.sequence_number)
    return MakeArgumentError("The seqno is lower than that of an earlier "
                             "request");
  if (transaction.mode == v1::TransactionOptions::kPartitionedDml) {
    if (!executed.empty())
      return MakeArgumentError(
          "A partitioned DML transaction can run only one statement");
    ApplyWrites(operation.statements);
  }
  executed[operation.sequence_number] = operation.statements;
  return grpc::Status::OK;
}

grpc::Status SessionStore::Commit(v1::CommitRequest const &request,
                                  v1::CommitResponse &response) {
  if (request.single_use_transaction().has_read_write())
    return ApplyMutations(request.session(), request.mutations(),
                          *response.mutable_commit_timestamp());
  return WithSession(request.session(), [&](SessionEntry &session) {
    if (request.transaction_id().empty())
      return MakeArgumentError("A commit needs a read-write transaction");
    return WithTransaction(
        session, request.transaction_id(), [&](TransactionEntry &entry) {
          if (entry.mode != v1::TransactionOptions::kReadWrite)
            return MakeNotReadWriteError();
          if (entry.state == TransactionEntry::State::kRolledBack)
            return MakeTransactionEndedError();
          if (entry.state == TransactionEntry::State::kOpen)
            return CommitOpenTransaction(entry, session.is_multiplexed, request,
                                         response);
          *response.mutable_commit_timestamp() = entry.commit_time;
          return grpc::Status::OK;
        });
  });
}

grpc::Status SessionStore::CommitOpenTransaction(
    TransactionEntry &transaction, bool is_multiplexed,
    v1::CommitRequest const &request, v1::CommitResponse &response) {
  auto const token = internal::kCommitTokenField.Get(request);
  bool const is_empty =
      transaction.token_sequence == 0 && request.mutations().empty();
  if (is_multiplexed && !is_empty && !token)
    return MakePreconditionError(
        "A commit on a multiplexed session needs a precommit token");
  if (!request.mutations().empty())
    transaction.mutated_tables = GetMutatedTables(request.mutations());
  if (token &&
      internal::GetTokenSequence(*token) < transaction.token_sequence) {
    internal::kCommitRetryTokenField.Set(
        response, MakePrecommitToken(++transaction.token_sequence));
    return grpc::Status::OK;
  }

  for (auto const &[sequence_number, statements] :
       std::exchange(transaction.dml_by_sequence_number, {}))
    ApplyWrites(statements);
  ApplyWrites(std::exchange(transaction.mutated_tables, {}));
  transaction.state = TransactionEntry::State::kCommitted;
  *response.mutable_commit_timestamp() = transaction.commit_time =
      TimeUtil::GetCurrentTime();
  return grpc::Status::OK;
}

grpc::Status SessionStore::Rollback(v1::RollbackRequest const &request) {
  return WithSession(request.session(), [&](SessionEntry &session) {
    return WithTransaction(
        session, request.transaction_id(), [](TransactionEntry &entry) {
          if (entry.mode != v1::TransactionOptions::kReadWrite)
            return MakeNotReadWriteError();
          if (entry.state == TransactionEntry::State::kCommitted)
            return MakeTransactionEndedError();
          entry.state = TransactionEntry::State::kRolledBack;
          return grpc::Status::OK;
        });
  });
}

grpc::Status
SessionStore::ApplyMutations(std::string const &session,
                             MutationList const &mutations,
                             google::protobuf::Timestamp &commit_time) {
  return WithSession(session, [&](SessionEntry & /*entry*/) {
    ApplyWrites(GetMutatedTables(mutations));
    commit_time = TimeUtil::GetCurrentTime();
    return grpc::Status::OK;
  });
}

std::int64_t SessionStore::CountWrites(std::string const &text) const {
  std::scoped_lock const lock(mutex_);
  auto const entry = write_counts_.find(text);
  return entry == write_counts_.end() ? 0 : entry->second;
}

grpc::Status SessionStore::WithSession(
    std::string const &name,
    std::function<grpc::Status(SessionEntry &)> const &action) {
  std::scoped_lock const lock(mutex_);
  auto const entry = sessions_.find(name);
  return entry == sessions_.end() ? net::MakeSessionNotFoundError(name)
                                  : action(entry->second);
}

/// On a regular session, using a transaction invalidates the earlier ones.
grpc::Status SessionStore::WithTransaction(
    SessionEntry &session, std::string const &id,
    std::function<grpc::Status(TransactionEntry &)> const &action) {
  std::int64_t number = 0;
  bool const is_number = absl::SimpleAtoi(id, &number);
  if (is_number && number < session.min_transaction_id)
    return MakePreconditionError("The transaction was invalidated by a later "
                                 "transaction on the same session");
  auto const entry = session.transactions.find(number);
  if (!is_number || entry == session.transactions.end())
    return {grpc::StatusCode::NOT_FOUND, "Transaction not found"};
  if (!session.is_multiplexed) {
    session.min_transaction_id = number;
    session.transactions.erase(session.transactions.begin(), entry);
  }
  return action(entry->second);
}

std::string
SessionStore::AddTransaction(SessionEntry &session,
                             v1::TransactionOptions const &options) {
  session.transactions[++last_id_].mode = options.mode_case();
  return std::to_string(last_id_);
}

void SessionStore::ApplyWrites(std::vector<std::string> const &writes) {
  for (std::string const &text : writes)
    ++write_counts_[text];
}

} // namespace spanner_runtime::testing
