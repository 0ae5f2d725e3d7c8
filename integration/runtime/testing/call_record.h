// The proxy's record of each call, and the analysis that summarizes the records
// as an Activity. This header uses no gRPC or protobuf types.

#ifndef SPANNER_RUNTIME_TESTING_CALL_RECORD_H
#define SPANNER_RUNTIME_TESTING_CALL_RECORD_H

#include "spanner_runtime/testing/activity.h"
#include <limits>

namespace spanner_runtime::testing {

/// An interned name, such as that of a session. Zero is the empty name.
using NameId = int;

inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// A client's TCP connection. Times are seconds since recording began.
struct SocketRecord {
  /// Zero if the process is unknown.
  int process_id = 0;
  double close_time = kNever;
};

enum class TransactionMode : std::uint8_t {
  kNone,
  kReadOnly,
  kReadWrite,
  kPartitionedDml,
};

struct CallRecord {
  enum class Kind : std::uint8_t {
    kOther,
    kCreate,
    kDelete,
    kBegin,
    kStatement,
    kPartition,
    kCommit,
    kRollback,
  };
  enum class Origin : std::uint8_t { kRaw, kSdk, kReferencePool };
  enum class Outcome : std::uint8_t { kOk, kAborted, kSessionLost, kFailed };

  /// Returns true if this call is the first of a transaction, or is outside any
  /// transaction and does not resume a stream.
  bool StartsUnitOfWork() const {
    return session != 0 && transaction == 0 && kind != Kind::kDelete &&
           !has_resume_token;
  }

  Kind kind = Kind::kOther;
  Origin origin = Origin::kRaw;
  Outcome outcome = Outcome::kFailed;
  bool streaming = false;
  bool multiplexed = false;
  /// The mode of the transaction that the request begins, if any.
  TransactionMode begin_mode = TransactionMode::kNone;
  bool is_dml = false;
  bool has_resume_token = false;
  bool fault_injected = false;
  std::size_t socket_index = 0;
  /// The ID of the reference pool that sent the call.
  NameId pool = 0;
  /// The session and the transaction that the request names.
  NameId session = 0;
  NameId transaction = 0;
  /// The transaction and the sessions that the response names.
  NameId begun_transaction = 0;
  std::vector<NameId> created_sessions;
  /// For kCreate: the database and the role, formatted for a message.
  std::string target;
  double start = 0;
  double end = kNever;
};

struct Recording {
  /// Sorted by start time.
  std::vector<CallRecord> calls;
  std::vector<SocketRecord> sockets;
};

/// The number of connections from one process to one database and role.
struct ConnectionCount {
  std::string target;
  std::int64_t count = 0;
};
std::vector<ConnectionCount> CountConnections(Recording const &recording);

struct Interval {
  double start = 0;
  double end = 0;
};
/// Returns the number of sessions that the reference pool creates to serve
/// `work`, which must be sorted by start time.
std::int64_t ReplayThroughPool(std::vector<Interval> const &work);

Activity AnalyzeRecording(Recording const &recording,
                          std::int64_t max_connections);

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_CALL_RECORD_H
