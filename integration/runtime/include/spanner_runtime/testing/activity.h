// The summary of a program's Spanner RPCs. A Recorder produces it, and the
// matchers and spanner-verify's reports consume it.

#ifndef SPANNER_RUNTIME_TESTING_ACTIVITY_H
#define SPANNER_RUNTIME_TESTING_ACTIVITY_H

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace spanner_runtime::testing {

struct Violation {
  /// The spanner-tidy check that finds this fault in source.
  std::string check;
  std::int64_t count = 0;
  std::string message;
};

struct Sample {
  /// The time since the recording began.
  double seconds = 0;
  double value = 0;
};

/// Contains no SQL, parameters or rows.
struct Activity {
  std::int64_t calls = 0;
  /// Transactions, and statements outside any: each needs one session.
  std::int64_t units_of_work = 0;
  /// SDK connections, reference pools, and raw channels that replaced another.
  std::int64_t connections = 0;

  std::int64_t sessions_made = 0;
  /// Units of work on a session that had served one before.
  std::int64_t sessions_reused = 0;
  std::int64_t sessions_deleted = 0;
  /// Sessions created on the raw stub and never deleted. Those of a pool are
  /// not counted.
  std::int64_t sessions_leaked = 0;
  /// The number of sessions that the reference pool creates when the recorded
  /// work is replayed through it.
  std::int64_t sessions_needed = 0;

  /// Streams that were neither finished nor cancelled. A stream is finished
  /// once the transport has buffered all of it, even if the client has not read
  /// it; StreamCounter detects those.
  std::int64_t streams_left_open = 0;
  /// Read-write transactions that were not committed, rolled back or aborted.
  std::int64_t transactions_abandoned = 0;
  /// Calls on an ended transaction or a deleted session.
  std::int64_t uses_after_end = 0;
  std::int64_t faults_injected = 0;

  std::vector<Violation> violations;
  /// The number of sessions on the server, sampled at each change.
  std::vector<Sample> live_sessions;
  /// The latency of each finished call in milliseconds, in order of start time.
  std::vector<Sample> latencies;
};

/// Describes a counter of Activity: its JSON key and its display label.
struct Count {
  char const *key;
  char const *label;
  std::int64_t Activity::*member;
};

inline constexpr Count kCounts[] = {
    {"calls", "Calls", &Activity::calls},
    {"units_of_work", "Units of work", &Activity::units_of_work},
    {"connections", "Connections", &Activity::connections},
    {"sessions_made", "Sessions made", &Activity::sessions_made},
    {"sessions_reused", "Sessions reused", &Activity::sessions_reused},
    {"sessions_deleted", "Sessions deleted", &Activity::sessions_deleted},
    {"sessions_leaked", "Sessions leaked", &Activity::sessions_leaked},
    {"sessions_needed", "Sessions a pool needs", &Activity::sessions_needed},
    {"streams_left_open", "Streams left open", &Activity::streams_left_open},
    {"transactions_abandoned", "Transactions abandoned",
     &Activity::transactions_abandoned},
    {"uses_after_end", "Uses after the end", &Activity::uses_after_end},
    {"faults_injected", "Faults injected", &Activity::faults_injected},
};

std::ostream &operator<<(std::ostream &out, Violation const &violation);
/// Prints the nonzero counters and the violations.
std::ostream &operator<<(std::ostream &out, Activity const &activity);

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_ACTIVITY_H
