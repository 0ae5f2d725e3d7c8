// The embedded backend's sessions and transactions. It enforces the protocol's
// rules on them, and counts the writes that are applied. Thread-safe.

#ifndef SPANNER_RUNTIME_TESTING_SESSION_STORE_H
#define SPANNER_RUNTIME_TESTING_SESSION_STORE_H

#include "protocol_fields.h"
#include <functional>
#include <grpcpp/support/status.h>
#include <map>
#include <mutex>

namespace spanner_runtime::testing {

namespace v1 = google::spanner::v1;

/// A request that has a TransactionSelector.
struct Operation {
  enum class Kind : std::uint8_t { kRead, kDml, kPartition };

  Kind kind = Kind::kRead;
  /// For kDml: the statements, and the request's sequence number.
  std::vector<std::string> statements;
  std::int64_t sequence_number = 0;
};

/// The transaction in which an Operation runs.
struct SelectedTransaction {
  /// Empty for a single-use transaction.
  std::string id;
  bool is_partitioned_dml = false;
  /// In a read-write transaction on a multiplexed session, the precommit tokens
  /// of the first and of the last response. Otherwise they are empty.
  std::string first_token;
  std::string last_token;
};

class SessionStore {
public:
  using MutationList = google::protobuf::RepeatedPtrField<v1::Mutation>;

  v1::Session CreateSession(std::string const &database,
                            v1::Session const &session_template);
  grpc::Status GetSession(std::string const &name, v1::Session &session);
  v1::ListSessionsResponse ListSessions(std::string const &database);
  grpc::Status DeleteSession(std::string const &name);

  grpc::Status BeginTransaction(v1::BeginTransactionRequest const &request,
                                v1::Transaction &response);
  /// Runs `operation` in the transaction that `selector` names or begins.
  grpc::Status Execute(std::string const &session,
                       v1::TransactionSelector const &selector,
                       Operation const &operation,
                       SelectedTransaction &selected);
  grpc::Status Commit(v1::CommitRequest const &request,
                      v1::CommitResponse &response);
  grpc::Status Rollback(v1::RollbackRequest const &request);
  /// Applies `mutations` in a single-use transaction.
  grpc::Status ApplyMutations(std::string const &session,
                              MutationList const &mutations,
                              google::protobuf::Timestamp &commit_time);

  std::int64_t CountWrites(std::string const &text) const;

private:
  struct TransactionEntry {
    enum class State : std::uint8_t { kOpen, kCommitted, kRolledBack };

    v1::TransactionOptions::ModeCase mode;
    State state = State::kOpen;
    std::map<std::int64_t, std::vector<std::string>> dml_by_sequence_number;
    /// The tables of the mutations of a commit that must be repeated.
    std::vector<std::string> mutated_tables;
    /// That of the latest precommit token, or zero.
    std::int32_t token_sequence = 0;
    google::protobuf::Timestamp commit_time;
  };
  struct SessionEntry {
    v1::Session session;
    bool is_multiplexed = false;
    /// The transactions with lower IDs are invalidated.
    std::int64_t min_transaction_id = 0;
    std::map<std::int64_t, TransactionEntry> transactions;
  };

  grpc::Status
  WithSession(std::string const &name,
              std::function<grpc::Status(SessionEntry &)> const &action);
  // These methods require the lock.
  static grpc::Status WithTransaction(
      SessionEntry &session, std::string const &id,
      std::function<grpc::Status(TransactionEntry &)> const &action);
  std::string AddTransaction(SessionEntry &session,
                             v1::TransactionOptions const &options);
  grpc::Status RecordDml(TransactionEntry &transaction,
                         Operation const &operation);
  grpc::Status CommitOpenTransaction(TransactionEntry &transaction,
                                     bool is_multiplexed,
                                     v1::CommitRequest const &request,
                                     v1::CommitResponse &response);
  void ApplyWrites(std::vector<std::string> const &writes);

  mutable std::mutex mutex_;
  std::map<std::string, SessionEntry> sessions_;
  std::int64_t last_id_ = 0;
  std::map<std::string, std::int64_t> write_counts_;
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_SESSION_STORE_H
