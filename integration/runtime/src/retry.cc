#include "retry.h"

#include "deadline.h"
#include <random>
#include <thread>

namespace spanner_runtime::internal {
namespace {

/// Returns true for the errors after which the SDK resends a request.
bool IsTransient(Status const &status) {
  // gRPC reports a reset stream as INTERNAL, with no detail but its message.
  constexpr char const *kResetMessages[] = {
      "RST_STREAM", "Received Rst Stream",
      "Received unexpected EOS on DATA frame from server"};
  if (status.code() == StatusCode::kInternal)
    return std::ranges::any_of(kResetMessages, [&](char const *text) {
      return status.message().contains(text);
    });
  return status.code() == StatusCode::kUnavailable ||
         status.code() == StatusCode::kResourceExhausted;
}

} // namespace

std::int64_t GetRandomInteger(std::int64_t min, std::int64_t max) {
  thread_local std::minstd_rand random(std::random_device{}());
  return std::uniform_int_distribution(min, max)(random);
}

bool IsOutcomeAmbiguous(Status const &status) {
  // The transport can cause these codes after the request was sent.
  constexpr StatusCode kCodes[] = {
      StatusCode::kCancelled,        StatusCode::kUnknown,
      StatusCode::kDeadlineExceeded, StatusCode::kResourceExhausted,
      StatusCode::kInternal,         StatusCode::kUnavailable,
      StatusCode::kDataLoss};
  return std::ranges::contains(kCodes, status.code());
}

std::chrono::microseconds Backoff::ComputeDelay(Status const &status) {
  if (auto const requested_delay = GetRetryDelay(status);
      requested_delay.count() > 0)
    return std::min(requested_delay, kMaxTimeout);
  auto const limit =
      std::exchange(delay_limit_, std::min(2 * delay_limit_, max_delay_));
  return std::chrono::microseconds(
      GetRandomInteger(limit.count() / 2, limit.count()));
}

void RetryingCall::PrepareContext(grpc::ClientContext &context) {
  channel_.AddHeaders(context, routing_);
  if (setup_)
    setup_(context);
  // A deadline that is relative to the current time applies to the whole call.
  if (context.deadline() > deadline_)
    context.set_deadline(deadline_);
  else
    deadline_ = context.deadline();
}

bool RetryingCall::WaitBeforeRetry(Status const &status) {
  if (!IsTransient(status))
    return false;
  if (!retry_deadline_)
    retry_deadline_ = ComputeDeadline(channel_.options().retry_timeout);
  auto const delay = backoff_.ComputeDelay(status);
  if (std::chrono::steady_clock::now() + delay >= *retry_deadline_ ||
      std::chrono::system_clock::now() + delay >= deadline_)
    return false;
  std::this_thread::sleep_for(delay);
  return true;
}

void RetryingCall::ResetBackoff() {
  backoff_ = Backoff(channel_.options());
  retry_deadline_.reset();
}

RetryingCall MakeSessionCall(Lease const &lease, Access access,
                             CallSetup setup) {
  return {StubChannel::FromLease(lease),
          {"session", lease.session(), access},
          std::move(setup)};
}

CallSetup MakeRpcTimeoutSetup(PoolOptions const &options) {
  return [timeout = options.rpc_timeout](grpc::ClientContext &context) {
    context.set_deadline(std::chrono::system_clock::now() + timeout);
  };
}

} // namespace spanner_runtime::internal
