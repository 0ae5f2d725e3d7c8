// Chooses the calls that the proxy makes fail, and how each of them fails.

#ifndef SPANNER_RUNTIME_TESTING_FAULT_SCHEDULE_H
#define SPANNER_RUNTIME_TESTING_FAULT_SCHEDULE_H

#include "call_record.h"
#include "spanner_runtime/testing/recorder.h"
#include <grpcpp/support/status.h>
#include <random>
#include <set>

namespace spanner_runtime::testing {

struct CallFault {
  enum class Kind : std::uint8_t {
    kNone,
    kDropRequest,
    kDropResponse,
    kBreakStream,
    kAbort,
    kLoseSession,
  };

  Kind kind = Kind::kNone;
  /// For the first three faults: the transient error that the client receives.
  grpc::Status status;
  /// For kBreakStream: the number of messages that precede the error.
  std::int64_t message_count = 0;
};

/// Not thread-safe.
class FaultSchedule {
public:
  void Reset(Faults const &faults);
  Faults const &faults() const { return faults_; }

  /// Returns the fault for `call`, which names a session. `can_lose_session` is
  /// true if that is a regular one.
  CallFault ChooseRequestFault(CallRecord const &call, bool can_lose_session);
  /// Returns the fault for a commit that the backend has applied.
  CallFault ChooseAppliedCommitFault();

private:
  CallFault ChooseCountedFault(CallRecord const &call);
  CallFault ChooseRandomFault(CallRecord const &call, bool can_lose_session);
  bool CanAbort(CallRecord const &call) const;

  /// The counts are those of the faults that remain.
  Faults faults_;
  std::mt19937_64 random_{static_cast<std::uint64_t>(faults_.seed)};
  /// The sessions and transactions of the commits that may have been applied,
  /// and that therefore must not be reported as aborted when they are resent.
  std::set<std::pair<NameId, NameId>> forwarded_commits_;
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_FAULT_SCHEDULE_H
