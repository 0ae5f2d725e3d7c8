// Read-write transactions on a SessionPool. A Transaction is a scope guard that
// rolls back unless it is committed.

#ifndef SPANNER_RUNTIME_TRANSACTION_H
#define SPANNER_RUNTIME_TRANSACTION_H

#include "spanner_runtime/row_iterator.h"

namespace spanner_runtime {

namespace internal {
class TransactionAttempt;
} // namespace internal

using Mutations = std::vector<google::spanner::v1::Mutation>;

/// Returns true if `status` is that of a commit that may or may not have been
/// applied. Its code is `kUnknown`. Running the transaction again could apply
/// it twice. After any other error, the commit was not applied.
bool IsCommitOutcomeUnknown(Status const &status);

/// Not thread-safe. After it has ended or been moved from, Rollback() does
/// nothing and every other method fails with `kFailedPrecondition`.
class Transaction {
public:
  /// `setup` is applied to each RPC except the rollback, which uses the pool's
  /// `rpc_timeout` so that it is sent even after the caller's deadline. On a
  /// multiplexed session, the first statement or the commit sends the RPC that
  /// begins the transaction.
  static StatusOr<Transaction> Begin(Lease lease, CallSetup setup = {});

  /// For the library's own use.
  explicit Transaction(std::shared_ptr<internal::TransactionAttempt> attempt)
      : attempt_(std::move(attempt)) {}
  Transaction(Transaction &&) noexcept = default;
  Transaction &operator=(Transaction &&other) noexcept;
  ~Transaction();

  /// These fill in the request's session, transaction and sequence number.
  RowIterator Query(google::spanner::v1::ExecuteSqlRequest request);
  /// Returns the number of modified rows.
  StatusOr<std::int64_t>
  ExecuteDml(google::spanner::v1::ExecuteSqlRequest request);

  /// Ends the transaction, whether or not it succeeds. See
  /// IsCommitOutcomeUnknown().
  StatusOr<google::spanner::v1::CommitResponse>
  Commit(Mutations mutations = {});
  Status Rollback();

private:
  /// Null once the transaction has ended. Running queries share it, so that the
  /// pool does not reuse their session.
  std::shared_ptr<internal::TransactionAttempt> attempt_;
};

/// Runs `body` in a transaction and commits the mutations that it returns.
/// For up to `retry_for`, runs it again on the same session after `kAborted`,
/// and on another if the session is lost. It never does so after a commit whose
/// outcome is unknown.
StatusOr<google::spanner::v1::CommitResponse>
RunTransaction(SessionPool &pool,
               std::function<StatusOr<Mutations>(Transaction &)> const &body,
               std::chrono::milliseconds retry_for = std::chrono::minutes(1),
               CallSetup const &setup = {}, CallSite site = CallSite::Here());

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_TRANSACTION_H
