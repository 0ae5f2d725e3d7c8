#include "call_record.h"

#include <algorithm>
#include <map>
#include <ostream>
#include <unordered_map>

namespace spanner_runtime::testing {
namespace {

using Kind = CallRecord::Kind;
using Outcome = CallRecord::Outcome;

/// The server may abort a read-write transaction that is idle for this long.
constexpr double kIdleAbortSeconds = 10;

struct SessionHistory {
  /// Null if the session was created before this recording.
  CallRecord const *creation = nullptr;
  std::int64_t work_count = 0;
  double last_use_time = 0;
  double deletion_time = kNever;
  double loss_time = kNever;

  bool IsRaw() const {
    return creation != nullptr && !creation->multiplexed &&
           creation->origin == CallRecord::Origin::kRaw;
  }
};

struct TransactionHistory {
  enum class State : std::uint8_t {
    kOpen,
    kCommitted,
    kRolledBack,
    kAborted,
    kFailed
  };

  State state = State::kOpen;
  TransactionMode mode = TransactionMode::kNone;
  bool exceeded_idle_limit = false;
  double end_time = kNever;
  /// The index of the transaction's unit of work in `work_intervals_`.
  std::size_t work_index = 0;
};

/// Tracks each session and transaction through the calls, in order of start
/// time.
class RecordingAnalyzer {
public:
  explicit RecordingAnalyzer(Recording const &recording)
      : recording_(recording) {
    for (CallRecord const &call : recording.calls)
      ProcessCall(call);
  }

  Activity BuildActivity(std::int64_t max_connections) && {
    activity_.units_of_work = static_cast<std::int64_t>(work_intervals_.size());
    activity_.sessions_needed = ReplayThroughPool(work_intervals_);
    CheckConnections(max_connections);
    CheckPerRequestSessions();
    CheckSessionLeaks();
    CheckTransactions();
    AddViolation("spanner-unstopped-iterator", activity_.streams_left_open,
                 "a row stream was left running");
    AddViolation("spanner-use-after-finish", activity_.uses_after_end,
                 "a transaction or session was used after its end");
    AddViolation("spanner-transaction-mode", wrong_mode_count_,
                 "a call was made in a transaction whose mode forbids it");
    AddViolation("spanner-unretried-transaction", use_after_abort_count_,
                 "an aborted transaction was used again, not restarted");
    return std::move(activity_);
  }

private:
  void ProcessCall(CallRecord const &call) {
    ++activity_.calls;
    activity_.faults_injected += call.fault_injected ? 1 : 0;
    if (call.end != kNever)
      activity_.latencies.push_back(
          {call.start, 1e3 * (call.end - call.start)});
    else if (call.streaming)
      ++activity_.streams_left_open;

    for (NameId const id : call.created_sessions) {
      sessions_[id].creation = &call;
      ++activity_.sessions_made;
    }
    if (call.session == 0)
      return;
    wrong_mode_count_ += HasWrongMode(call) ? 1 : 0;
    bool const session_ended = UpdateSession(call);
    bool const transaction_ended = UpdateTransaction(call);
    activity_.uses_after_end += session_ended || transaction_ended ? 1 : 0;
  }

  /// Returns true if the mode of the transaction of `call` forbids it.
  bool HasWrongMode(CallRecord const &call) const {
    TransactionMode mode = call.begin_mode;
    if (call.transaction != 0) {
      auto const entry = transactions_.find({call.session, call.transaction});
      if (entry == transactions_.end())
        return false;
      mode = entry->second.mode;
    }
    if (call.kind == Kind::kPartition)
      return mode == TransactionMode::kReadWrite;
    if (call.kind == Kind::kCommit || call.kind == Kind::kRollback)
      return mode == TransactionMode::kReadOnly;
    return call.is_dml && (mode == TransactionMode::kNone ||
                           mode == TransactionMode::kReadOnly);
  }

  /// Returns true if `call` started after its session was deleted.
  bool UpdateSession(CallRecord const &call) {
    SessionHistory &session = sessions_[call.session];
    bool const was_deleted = session.deletion_time < call.start;
    if (call.outcome == Outcome::kSessionLost)
      session.loss_time = std::min(session.loss_time, call.end);
    if (call.kind == Kind::kDelete) {
      if (call.outcome == Outcome::kOk && session.deletion_time == kNever) {
        session.deletion_time = call.end;
        ++activity_.sessions_deleted;
      }
      return false;
    }
    session.last_use_time = std::max(session.last_use_time, call.end);
    if (call.StartsUnitOfWork() && call.outcome != Outcome::kSessionLost) {
      if (session.work_count++ > 0 || session.creation == nullptr)
        ++activity_.sessions_reused;
      if (call.begun_transaction != 0) {
        TransactionHistory &transaction =
            transactions_[{call.session, call.begun_transaction}] = {};
        transaction.mode = call.begin_mode;
        transaction.work_index = work_intervals_.size();
      }
      work_intervals_.push_back({call.start, GetEffectiveEnd(call)});
    }
    return was_deleted;
  }

  /// Returns true if `call` started after its transaction ended.
  bool UpdateTransaction(CallRecord const &call) {
    using State = TransactionHistory::State;
    auto const entry = transactions_.find(
        {call.session, call.begun_transaction != 0 ? call.begun_transaction
                                                   : call.transaction});
    if (entry == transactions_.end())
      return false;
    TransactionHistory &transaction = entry->second;
    if (transaction.state == State::kAborted &&
        transaction.end_time < call.start && call.kind != Kind::kRollback)
      ++use_after_abort_count_;
    if (transaction.state != State::kOpen)
      return transaction.end_time < call.start &&
             (transaction.state == State::kCommitted ||
              (transaction.state == State::kRolledBack &&
               call.kind != Kind::kRollback));

    Interval &unit = work_intervals_[transaction.work_index];
    transaction.exceeded_idle_limit |=
        call.start - unit.end > kIdleAbortSeconds;
    unit.end = std::max(unit.end, GetEffectiveEnd(call));
    bool const succeeded = call.outcome == Outcome::kOk;
    if (call.outcome == Outcome::kAborted)
      transaction.state = State::kAborted;
    else if (call.kind == Kind::kCommit)
      transaction.state = succeeded ? State::kCommitted : State::kFailed;
    else if (call.kind == Kind::kRollback)
      transaction.state = State::kRolledBack;
    else if (call.outcome == Outcome::kSessionLost)
      transaction.state = State::kFailed;
    transaction.end_time = call.end;
    return false;
  }

  /// Returns the end time of `call`. An unfinished stream has zero duration, so
  /// that it does not occupy a session in the replay.
  static double GetEffectiveEnd(CallRecord const &call) {
    return call.end == kNever ? call.start : call.end;
  }

  void CheckConnections(std::int64_t max_connections) {
    for (auto const &[target, count] : CountConnections(recording_)) {
      activity_.connections += count;
      if (count > max_connections)
        AddViolation(count == 2 ? "spanner-non-singleton-client"
                                : "spanner-per-request-client",
                     count, "one process opened a connection to " + target);
    }
  }

  /// Replays the raw sessions of each process and database through the
  /// reference pool, each as one lease from its creation to its last use.
  /// Reports them if the pool makes more of them unnecessary than it needs.
  void CheckPerRequestSessions() {
    std::map<std::pair<int, std::string>, std::vector<Interval>> groups;
    // An unused session is spare capacity, and a lost one had to be replaced.
    for (auto const &[id, session] : sessions_)
      if (session.IsRaw() && session.work_count > 0 &&
          session.loss_time == kNever)
        groups[{recording_.sockets[session.creation->socket_index].process_id,
                session.creation->target}]
            .push_back({session.creation->start, session.last_use_time});

    for (auto &[key, leases] : groups) {
      std::ranges::sort(leases, {}, &Interval::start);
      std::int64_t const needed_count = ReplayThroughPool(leases);
      if (std::ssize(leases) - needed_count > needed_count)
        AddViolation("spanner-per-request-session", std::ssize(leases),
                     "a session of " + key.second +
                         " was created for one request, not taken from a pool");
    }
  }

  void CheckSessionLeaks() {
    std::map<double, double> count_changes;
    for (auto const &[id, session] : sessions_) {
      if (session.creation == nullptr)
        continue;
      ++count_changes[session.creation->end];
      double const removal_time =
          std::min(session.deletion_time, session.loss_time);
      if (removal_time != kNever)
        --count_changes[removal_time];
      else if (session.IsRaw())
        ++activity_.sessions_leaked;
    }
    double live_count = 0;
    for (auto const &[time, change] : count_changes)
      activity_.live_sessions.push_back({time, live_count += change});
    AddViolation("spanner-missing-defer", activity_.sessions_leaked,
                 "a session was never deleted");
  }

  void CheckTransactions() {
    std::int64_t idle_count = 0;
    for (auto const &[key, transaction] : transactions_) {
      if (transaction.mode != TransactionMode::kReadWrite)
        continue;
      idle_count += transaction.exceeded_idle_limit ? 1 : 0;
      if (transaction.state == TransactionHistory::State::kOpen &&
          sessions_[key.first].loss_time == kNever)
        ++activity_.transactions_abandoned;
    }
    AddViolation(
        "spanner-missing-defer", activity_.transactions_abandoned,
        "a read-write transaction was neither committed nor rolled back");
    AddViolation(
        "spanner-long-transaction", idle_count,
        "a read-write transaction held its locks for over 10 idle seconds");
  }

  void AddViolation(char const *check, std::int64_t count,
                    std::string message) {
    if (count > 0)
      activity_.violations.push_back({check, count, std::move(message)});
  }

  Recording const &recording_;
  Activity activity_;
  std::unordered_map<NameId, SessionHistory> sessions_;
  /// By session and transaction.
  std::map<std::pair<NameId, NameId>, TransactionHistory> transactions_;
  std::vector<Interval> work_intervals_;
  std::int64_t wrong_mode_count_ = 0;
  std::int64_t use_after_abort_count_ = 0;
};

} // namespace

Activity AnalyzeRecording(Recording const &recording,
                          std::int64_t max_connections) {
  return RecordingAnalyzer(recording).BuildActivity(max_connections);
}

std::ostream &operator<<(std::ostream &out, Violation const &violation) {
  out << violation.message;
  if (violation.count > 1)
    out << ", " << violation.count << " times";
  return out << " [" << violation.check << ']';
}

std::ostream &operator<<(std::ostream &out, Activity const &activity) {
  if (activity.calls == 0)
    return out << "no Spanner call";
  for (Count const &count : kCounts)
    if (activity.*count.member != 0)
      out << "\n  " << count.label << ": " << activity.*count.member;
  for (Violation const &violation : activity.violations)
    out << "\n  " << violation;
  return out;
}

} // namespace spanner_runtime::testing
