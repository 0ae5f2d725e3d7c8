// A gRPC proxy on the loopback interface. It forwards Spanner RPCs to a
// backend, summarizes them as an Activity, and can inject faults.

#ifndef SPANNER_RUNTIME_TESTING_RECORDER_H
#define SPANNER_RUNTIME_TESTING_RECORDER_H

#include "spanner_runtime/testing/activity.h"
#include <chrono>
#include <memory>

namespace spanner_runtime::testing {

/// A value of zero disables the fault.
struct Faults {
  /// The delay added to each call that creates sessions.
  std::chrono::milliseconds session_latency{0};
  /// A session expires after this many units of work. Multiplexed sessions
  /// never expire, as on the real service.
  std::int64_t expire_sessions_after = 0;
  /// The maximum number of concurrent sessions.
  std::int64_t session_quota = 0;
  /// The number of commits to abort, starting with the next.
  std::int64_t abort_commits = 0;
  /// The number of commits that return UNAVAILABLE without being applied.
  std::int64_t fail_before_commit = 0;
  /// The number of commits that are applied, and then return UNAVAILABLE.
  std::int64_t fail_after_commit = 0;
  /// The number of streams that return UNAVAILABLE after their second message,
  /// or after their only one.
  std::int64_t break_streams = 0;
  /// The percentage of the calls on a session that get a random fault: a lost
  /// request or response, a broken stream, an abort or a lost session.
  std::int64_t random_fault_percent = 0;
  /// The same seed and the same sequence of calls give the same random faults.
  std::int64_t seed = 0;
};

class Recorder {
public:
  /// `backend` is the HOST:PORT of a plaintext gRPC server. Throws
  /// std::runtime_error if no port can be opened.
  explicit Recorder(std::string const &backend);
  Recorder(Recorder const &) = delete;
  Recorder &operator=(Recorder const &) = delete;
  ~Recorder();

  /// The value for SPANNER_EMULATOR_HOST.
  std::string address() const;

  void Inject(Faults const &faults);

  /// Returns the activity since the previous Take(), after waiting up to one
  /// second for calls in flight. More than `max_connections` from one process
  /// to one database and role is a violation.
  Activity Take(std::int64_t max_connections = 1);

private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_RECORDER_H
