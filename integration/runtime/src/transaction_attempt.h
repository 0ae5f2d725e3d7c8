// One attempt of a read-write transaction: its RPCs, and the state that it
// shares with its running queries.

#ifndef SPANNER_RUNTIME_TRANSACTION_ATTEMPT_H
#define SPANNER_RUNTIME_TRANSACTION_ATTEMPT_H

#include "protocol_fields.h"
#include "spanner_runtime/transaction.h"
#include <atomic>
#include <mutex>

namespace spanner_runtime::internal {

/// The reason, in its ErrorInfo, of a commit whose outcome is unknown.
inline constexpr char kOutcomeUnknownReason[] = "COMMIT_OUTCOME_UNKNOWN";

class TransactionAttempt {
public:
  /// `previous_id` is that of the aborted attempt on the same session, if any.
  TransactionAttempt(std::shared_ptr<Lease> lease, CallSetup setup,
                     std::string previous_id = "")
      : lease_(std::move(lease)), setup_(std::move(setup)),
        previous_id_(std::move(previous_id)) {}

  /// Begins the transaction, unless it has begun. On a multiplexed session, a
  /// transaction without statements needs one of its mutations as
  /// `mutation_key`.
  Status Begin(v1::Mutation const *mutation_key = nullptr);
  /// Begins the transaction if necessary, and sets the session, the transaction
  /// and the sequence number of `request`.
  Status PrepareStatement(v1::ExecuteSqlRequest &request);
  StatusOr<std::int64_t> ExecuteDml(v1::ExecuteSqlRequest request);
  StatusOr<v1::CommitResponse> Commit(Mutations mutations);
  Status Rollback();

  // A query may call these two methods from another thread.
  /// Keeps `token` if it has the highest sequence number so far.
  void ObserveToken(std::optional<std::string> token);
  /// Records an abort or a lost session, and returns `status`.
  Status ObserveStatus(Status status);

  std::shared_ptr<Lease> const &lease() const { return lease_; }
  CallSetup const &setup() const { return setup_; }
  /// Returns the `previous_id` for the next attempt.
  std::string const &GetLatestId() const {
    return id_.empty() ? previous_id_ : id_;
  }

private:
  std::shared_ptr<Lease> lease_;
  CallSetup setup_;
  std::string previous_id_;
  /// Empty until the transaction has begun.
  std::string id_;
  std::int64_t sequence_number_ = 0;
  /// Set once the server has aborted the transaction or lost its session.
  std::atomic<bool> is_ended_by_server_{false};
  std::mutex token_mutex_;
  std::optional<std::string> precommit_token_;
};

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_TRANSACTION_ATTEMPT_H
