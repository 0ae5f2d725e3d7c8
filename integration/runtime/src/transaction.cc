#include "spanner_runtime/transaction.h"

#include "deadline.h"
#include "result_stream.h"
#include "transaction_attempt.h"
#include <thread>

namespace spanner_runtime {
namespace {

namespace v1 = google::spanner::v1;
using internal::TransactionAttempt;

Status MakeEndedError() {
  return Status(StatusCode::kFailedPrecondition, "the transaction has ended");
}

StatusOr<Transaction>
BeginAttempt(std::shared_ptr<TransactionAttempt> attempt) {
  // On a multiplexed session, the request depends on whether a statement or the
  // commit is next, so that call sends it.
  if (!attempt->lease()->is_multiplexed())
    if (Status status = attempt->Begin(); !status.ok())
      return status;
  return Transaction(std::move(attempt));
}

StatusOr<v1::CommitResponse>
RunAttempt(std::shared_ptr<TransactionAttempt> attempt,
           std::function<StatusOr<Mutations>(Transaction &)> const &body) {
  auto transaction = BeginAttempt(std::move(attempt));
  if (!transaction)
    return std::move(transaction).status();
  auto mutations = body(*transaction);
  if (!mutations)
    return std::move(mutations).status();
  return transaction->Commit(*std::move(mutations));
}

} // namespace

bool IsCommitOutcomeUnknown(Status const &status) {
  return status.error_info().reason() == internal::kOutcomeUnknownReason;
}

StatusOr<Transaction> Transaction::Begin(Lease lease, CallSetup setup) {
  if (!lease)
    return Status(StatusCode::kFailedPrecondition,
                  "the lease holds no session");
  return BeginAttempt(std::make_shared<TransactionAttempt>(
      std::make_shared<Lease>(std::move(lease)), std::move(setup)));
}

Transaction &Transaction::operator=(Transaction &&other) noexcept {
  Transaction previous(std::move(other));
  std::swap(attempt_, previous.attempt_);
  return *this;
}

Transaction::~Transaction() { (void)Rollback(); }

RowIterator Transaction::Query(v1::ExecuteSqlRequest request) {
  if (!attempt_)
    return RowIterator(MakeEndedError());
  if (Status status = attempt_->PrepareStatement(request); !status.ok())
    return RowIterator(std::move(status));
  return RowIterator(std::make_unique<internal::ResultStream>(
      attempt_->lease(), std::move(request), attempt_->setup(), attempt_));
}

StatusOr<std::int64_t> Transaction::ExecuteDml(v1::ExecuteSqlRequest request) {
  if (!attempt_)
    return MakeEndedError();
  return attempt_->ExecuteDml(std::move(request));
}

StatusOr<v1::CommitResponse> Transaction::Commit(Mutations mutations) {
  if (!attempt_)
    return MakeEndedError();
  auto response = attempt_->Commit(std::move(mutations));
  attempt_.reset();
  return response;
}

Status Transaction::Rollback() {
  auto const attempt = std::exchange(attempt_, nullptr);
  return attempt ? attempt->Rollback() : Status();
}

StatusOr<v1::CommitResponse>
RunTransaction(SessionPool &pool,
               std::function<StatusOr<Mutations>(Transaction &)> const &body,
               std::chrono::milliseconds retry_for, CallSetup const &setup,
               CallSite site) {
  auto const deadline = internal::ComputeDeadline(retry_for);
  internal::Backoff backoff(pool.options());
  std::shared_ptr<TransactionAttempt> attempt;
  while (true) {
    if (attempt) {
      // The lock priority of a transaction rises with each abort on a session.
      attempt = std::make_shared<TransactionAttempt>(attempt->lease(), setup,
                                                     attempt->GetLatestId());
    } else if (auto lease = pool.Borrow(Access::kReadWrite, site)) {
      attempt = std::make_shared<TransactionAttempt>(
          std::make_shared<Lease>(*std::move(lease)), setup);
    } else {
      return std::move(lease).status();
    }

    auto result = RunAttempt(attempt, body);
    std::chrono::microseconds delay(0);
    if (result.status().code() == StatusCode::kAborted)
      delay = backoff.ComputeDelay(result.status());
    else if (IsSessionLost(result.status()))
      attempt.reset();
    else
      return result;
    if (std::chrono::steady_clock::now() + delay >= deadline)
      return result;
    std::this_thread::sleep_for(delay);
  }
}

} // namespace spanner_runtime
