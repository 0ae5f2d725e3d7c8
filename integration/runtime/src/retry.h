// Retries of one request after transient errors, and the backoff between them.

#ifndef SPANNER_RUNTIME_RETRY_H
#define SPANNER_RUNTIME_RETRY_H

#include "spanner_runtime/stub_channel.h"
#include <optional>

namespace spanner_runtime::internal {

/// Returns a uniformly distributed integer from `min` to `max`, inclusive.
std::int64_t GetRandomInteger(std::int64_t min, std::int64_t max);

/// Returns true if a request that failed with `status` may have been executed.
bool IsOutcomeAmbiguous(Status const &status);

/// Exponential backoff with jitter.
class Backoff {
public:
  explicit Backoff(PoolOptions const &options)
      : delay_limit_(options.initial_backoff), max_delay_(options.max_backoff) {
  }

  /// Returns the delay that the server requested in `status`, or else the next
  /// delay of the backoff.
  std::chrono::microseconds ComputeDelay(Status const &status);

private:
  std::chrono::microseconds delay_limit_;
  std::chrono::microseconds max_delay_;
};

/// The attempts to send one request. They end `retry_timeout` after the first
/// failure, or at the earliest deadline that `setup` has set.
class RetryingCall {
public:
  RetryingCall(StubChannel const &channel, Routing routing, CallSetup setup)
      : channel_(channel), routing_(std::move(routing)),
        setup_(std::move(setup)), backoff_(channel.options()) {}

  /// Sends `request` until it succeeds, or must not be retried.
  template <typename Request, typename Response>
  StatusOr<Response> Send(grpc::Status (Stub::*method)(grpc::ClientContext *,
                                                       Request const &,
                                                       Response *),
                          Request const &request) {
    while (true) {
      grpc::ClientContext context;
      PrepareContext(context);
      if (deadline_ <= std::chrono::system_clock::now())
        return Status(StatusCode::kDeadlineExceeded,
                      "the deadline expired before the request was sent");
      Response response;
      Status status =
          ToStatus((channel_.stub().*method)(&context, request, &response));
      if (status.ok())
        return response;
      has_ambiguous_attempt_ |= IsOutcomeAmbiguous(status);
      if (!WaitBeforeRetry(status))
        return status;
    }
  }

  /// True if the server may have executed an attempt of Send() that failed.
  bool has_ambiguous_attempt() const { return has_ambiguous_attempt_; }

  // A stream uses these methods instead of Send().
  void PrepareContext(grpc::ClientContext &context);
  /// Returns false if the attempt that failed with `status` must be the last.
  /// Otherwise sleeps until the next attempt is due.
  bool WaitBeforeRetry(Status const &status);
  /// Restarts the backoff and `retry_timeout`, after the call made progress.
  void ResetBackoff();

private:
  StubChannel const &channel_;
  Routing routing_;
  CallSetup setup_;
  Backoff backoff_;
  std::chrono::system_clock::time_point deadline_ =
      std::chrono::system_clock::time_point::max();
  std::optional<Clock::TimePoint> retry_deadline_;
  bool has_ambiguous_attempt_ = false;
};

/// Returns a call on the session of `lease`, with the routing for `access`.
RetryingCall MakeSessionCall(Lease const &lease, Access access,
                             CallSetup setup);

/// Returns the setup of the pool's own RPCs, which applies `rpc_timeout`.
CallSetup MakeRpcTimeoutSetup(PoolOptions const &options);

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_RETRY_H
