// The Spanner-specific part of the proxy. It parses the messages of each call
// into a CallRecord, and decides which faults to inject. Thread-safe.

#ifndef SPANNER_RUNTIME_TESTING_CALL_LOG_H
#define SPANNER_RUNTIME_TESTING_CALL_LOG_H

#include "fault_schedule.h"
#include <condition_variable>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/status.h>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace spanner_runtime::testing {

/// The state of one call in the proxy.
struct ProxiedCall {
  /// The method and request to send to the backend. BeginCall() may change
  /// both. If `method` is empty, nothing is sent.
  std::string method;
  grpc::ByteBuffer request;
  std::chrono::milliseconds delay{0};
  /// The status to return to the client instead of the backend's response.
  std::optional<grpc::Status> injected_status;
  /// If positive, this many messages of a stream precede `injected_status`.
  std::int64_t messages_before_break = 0;

  std::shared_ptr<CallRecord> record;
  /// The number of sessions that this call has reserved under the quota.
  std::int64_t reserved_sessions = 0;
};

class CallLog {
public:
  void Inject(Faults const &faults);

  /// Records the start of a call. The transport fills in the origin, socket
  /// index and start time of `record`.
  void BeginCall(ProxiedCall &proxied, CallRecord record,
                 std::string const &pool);
  /// Records a response. For a stream, only the first one is needed. It may
  /// set `injected_status`.
  void RecordResponse(ProxiedCall &proxied, grpc::ByteBuffer const &response);
  /// Records the end of a call. `end` is `kNever` if the client disconnected
  /// without cancelling it.
  void EndCall(ProxiedCall &proxied, grpc::Status const &status, double end);

  /// Waits up to `timeout` for calls in flight, then returns the records and
  /// clears the log.
  std::vector<CallRecord> Take(std::chrono::milliseconds timeout);

private:
  struct LiveSession {
    bool multiplexed;
    std::int64_t work_count = 0;
  };
  /// The names in a request, which fault injection copies into its own request.
  struct RequestNames {
    std::string session;
    std::string transaction;
  };

  NameId InternName(std::string const &name);
  static RequestNames ParseRequest(ProxiedCall &proxied);
  void InjectCreationFaults(ProxiedCall &proxied);
  void InjectSessionFaults(ProxiedCall &proxied, RequestNames const &names);
  static void ApplyFault(ProxiedCall &proxied, RequestNames const &names,
                         CallFault const &fault);

  std::mutex mutex_;
  std::condition_variable call_ended_;
  std::vector<std::shared_ptr<CallRecord>> records_;
  std::int64_t in_flight_count_ = 0;
  std::unordered_map<std::string, NameId> ids_{{"", 0}};

  FaultSchedule schedule_;
  std::unordered_map<NameId, LiveSession> live_sessions_;
  std::int64_t reserved_sessions_ = 0;
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_CALL_LOG_H
