#include "fault_schedule.h"

namespace spanner_runtime::testing {
namespace {

using FaultKind = CallFault::Kind;

/// A random fault breaks a stream after at most this many messages.
constexpr std::uint64_t kMaxMessagesBeforeBreak = 4;

grpc::Status MakeUnavailableError() {
  return {grpc::StatusCode::UNAVAILABLE,
          "The connection was reset (an injected fault)"};
}

/// Decrements `remaining_count` and returns true, unless it is zero.
bool ConsumeFault(std::int64_t &remaining_count) {
  if (remaining_count <= 0)
    return false;
  --remaining_count;
  return true;
}

/// The SDK resumes a stream with its original selector, so resuming one that
/// begins a transaction would begin another.
bool CanBreakStream(CallRecord const &call) {
  return call.streaming && call.begin_mode == TransactionMode::kNone;
}

} // namespace

void FaultSchedule::Reset(Faults const &faults) {
  faults_ = faults;
  random_.seed(faults.seed);
}

CallFault FaultSchedule::ChooseRequestFault(CallRecord const &call,
                                            bool can_lose_session) {
  CallFault fault = ChooseCountedFault(call);
  if (fault.kind == FaultKind::kNone &&
      std::cmp_less(random_() % 100, faults_.random_fault_percent))
    fault = ChooseRandomFault(call, can_lose_session);
  bool const is_forwarded =
      fault.kind == FaultKind::kNone || fault.kind == FaultKind::kDropResponse;
  if (call.kind == CallRecord::Kind::kCommit && call.transaction != 0 &&
      is_forwarded)
    forwarded_commits_.emplace(call.session, call.transaction);
  return fault;
}

CallFault FaultSchedule::ChooseAppliedCommitFault() {
  if (ConsumeFault(faults_.fail_after_commit))
    return {FaultKind::kDropResponse, MakeUnavailableError()};
  return {};
}

CallFault FaultSchedule::ChooseCountedFault(CallRecord const &call) {
  if (call.kind == CallRecord::Kind::kCommit) {
    if (CanAbort(call) && ConsumeFault(faults_.abort_commits))
      return {FaultKind::kAbort};
    if (ConsumeFault(faults_.fail_before_commit))
      return {FaultKind::kDropRequest, MakeUnavailableError()};
  }
  if (CanBreakStream(call) && ConsumeFault(faults_.break_streams))
    return {FaultKind::kBreakStream, MakeUnavailableError(), 2};
  return {};
}

CallFault FaultSchedule::ChooseRandomFault(CallRecord const &call,
                                           bool can_lose_session) {
  std::vector kinds = {FaultKind::kDropRequest};
  if (!call.streaming)
    kinds.push_back(FaultKind::kDropResponse);
  if (CanBreakStream(call))
    kinds.push_back(FaultKind::kBreakStream);
  if (CanAbort(call))
    kinds.push_back(FaultKind::kAbort);
  if (can_lose_session)
    kinds.push_back(FaultKind::kLoseSession);
  grpc::Status const errors[] = {
      MakeUnavailableError(),
      {grpc::StatusCode::RESOURCE_EXHAUSTED,
       "The server is overloaded (an injected fault)"},
      {grpc::StatusCode::INTERNAL, "Received RST_STREAM (an injected fault)"}};
  return {kinds[random_() % kinds.size()],
          errors[random_() % std::size(errors)],
          static_cast<std::int64_t>(1 + random_() % kMaxMessagesBeforeBreak)};
}

bool FaultSchedule::CanAbort(CallRecord const &call) const {
  // Partitioned DML, which is never aborted, is sent as a stream.
  if (call.kind != CallRecord::Kind::kCommit)
    return call.is_dml && call.transaction != 0 && !call.streaming;
  return !forwarded_commits_.contains({call.session, call.transaction});
}

} // namespace spanner_runtime::testing
