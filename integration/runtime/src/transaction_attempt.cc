#include "transaction_attempt.h"

#include "retry.h"

namespace spanner_runtime::internal {
namespace {

Status MakeUnknownOutcomeError(Status const &cause) {
  return Status(
      StatusCode::kUnknown,
      "the transaction may or may not have been committed; the last error "
      "was " +
          google::cloud::StatusCodeToString(cause.code()) + ": " +
          cause.message(),
      google::cloud::ErrorInfo(kOutcomeUnknownReason, "spanner_runtime", {}));
}

} // namespace

Status TransactionAttempt::Begin(v1::Mutation const *mutation_key) {
  if (!id_.empty())
    return {};
  v1::BeginTransactionRequest request;
  request.set_session(lease_->session());
  auto &read_write = *request.mutable_options()->mutable_read_write();
  // A regular session itself remembers the lock priority of an aborted attempt.
  if (lease_->is_multiplexed() && !previous_id_.empty())
    kPreviousTransactionField.Set(read_write, previous_id_);
  if (mutation_key != nullptr)
    kMutationKeyField.Set(request, mutation_key->SerializeAsString());
  auto response = MakeSessionCall(*lease_, Access::kReadWrite, setup_)
                      .Send(&Stub::BeginTransaction, request);
  if (!response)
    return lease_->Observe(std::move(response).status());
  id_ = response->id();
  ObserveToken(kBeginTokenField.Get(*response));
  return {};
}

Status TransactionAttempt::PrepareStatement(v1::ExecuteSqlRequest &request) {
  Status status = Begin();
  request.set_session(lease_->session());
  request.mutable_transaction()->set_id(id_);
  request.set_seqno(++sequence_number_);
  return status;
}

StatusOr<std::int64_t>
TransactionAttempt::ExecuteDml(v1::ExecuteSqlRequest request) {
  if (Status status = PrepareStatement(request); !status.ok())
    return status;
  // The server executes a resent request once, because `seqno` is the same.
  auto result = MakeSessionCall(*lease_, Access::kReadWrite, setup_)
                    .Send(&Stub::ExecuteSql, request);
  if (!result)
    return ObserveStatus(std::move(result).status());
  ObserveToken(kResultTokenField.Get(*result));
  return result->stats().row_count_exact();
}

StatusOr<v1::CommitResponse> TransactionAttempt::Commit(Mutations mutations) {
  v1::Mutation const *mutation_key =
      mutations.empty()
          ? nullptr
          : &mutations[GetRandomInteger(0, std::ssize(mutations) - 1)];
  if (Status status = Begin(mutation_key); !status.ok())
    return status;
  v1::CommitRequest request;
  request.set_session(lease_->session());
  request.set_transaction_id(id_);
  for (v1::Mutation &mutation : mutations)
    *request.add_mutations() = std::move(mutation);
  if (std::scoped_lock const lock(token_mutex_); precommit_token_)
    kCommitTokenField.Set(request, *precommit_token_);

  RetryingCall call = MakeSessionCall(*lease_, Access::kReadWrite, setup_);
  auto response = call.Send(&Stub::Commit, request);
  while (response) {
    auto const token = kCommitRetryTokenField.Get(*response);
    if (!token)
      return response;
    // The server has not committed yet, but has kept the mutations.
    request.clear_mutations();
    kCommitTokenField.Set(request, *token);
    response = call.Send(&Stub::Commit, request);
  }

  Status status = ObserveStatus(std::move(response).status());
  // Only an abort proves that an ambiguous attempt did not commit. A lost
  // session, for one, does not.
  bool const is_outcome_unknown =
      call.has_ambiguous_attempt() && status.code() != StatusCode::kAborted;
  // If the commit never arrived, the server still holds the locks. The result
  // of the rollback proves nothing: it is OK for an unknown transaction too.
  if (is_outcome_unknown || status.code() == StatusCode::kDeadlineExceeded)
    (void)Rollback();
  return is_outcome_unknown ? MakeUnknownOutcomeError(status) : status;
}

Status TransactionAttempt::Rollback() {
  if (id_.empty() || is_ended_by_server_)
    return {};
  v1::RollbackRequest request;
  request.set_session(lease_->session());
  request.set_transaction_id(id_);
  CallSetup setup =
      MakeRpcTimeoutSetup(StubChannel::FromLease(*lease_).options());
  return ObserveStatus(
      MakeSessionCall(*lease_, Access::kReadWrite, std::move(setup))
          .Send(&Stub::Rollback, request)
          .status());
}

void TransactionAttempt::ObserveToken(std::optional<std::string> token) {
  if (!token)
    return;
  std::scoped_lock const lock(token_mutex_);
  if (!precommit_token_ ||
      GetTokenSequence(*token) >= GetTokenSequence(*precommit_token_))
    precommit_token_ = std::move(token);
}

Status TransactionAttempt::ObserveStatus(Status status) {
  if (status.code() == StatusCode::kAborted || IsSessionLost(status))
    is_ended_by_server_ = true;
  return lease_->Observe(std::move(status));
}

} // namespace spanner_runtime::internal
