#include "spanner_runtime/pool_options.h"

#include <format>

namespace spanner_runtime {

PoolOptions PoolOptionsFor(Workload const &workload) {
  PoolSize const size = SizePool(workload);
  PoolOptions options;
  options.min_sessions = size.min_sessions;
  options.max_sessions = size.max_sessions;
  options.channels = size.channels;
  return options;
}

google::cloud::Status Validate(PoolOptions const &options) {
  using std::chrono::milliseconds;
  auto const is_valid_duration = [](milliseconds value, milliseconds minimum) {
    return value >= minimum && value <= std::chrono::hours(1);
  };
  std::pair<bool, std::string> const constraints[] = {
      {options.max_sessions >= 1 && options.max_sessions <= kMostSessions,
       std::format("max_sessions must be from 1 to {}", kMostSessions)},
      {options.min_sessions >= 0 &&
           options.min_sessions <= options.max_sessions,
       "min_sessions must be from 0 to max_sessions"},
      {options.channels >= 1 &&
           options.channels <= kMostSessions / kRequestsPerChannel,
       std::format("channels must be from 1 to {}",
                   kMostSessions / kRequestsPerChannel)},
      {options.write_fraction >= 0 && options.write_fraction < 1,
       "write_fraction must be at least 0 and less than 1"},
      {options.max_wait.count() >= 0, "max_wait must not be negative"},
      {options.max_idle_time.count() >= 0,
       "max_idle_time must not be negative"},
      {options.keep_alive_interval.count() > 0 &&
           options.keep_alive_interval < kSessionExpiry,
       "keep_alive_interval must be positive and under the one-hour expiry"},
      {is_valid_duration(options.rpc_timeout, milliseconds(1)),
       "rpc_timeout must be positive and at most an hour"},
      {is_valid_duration(options.maintenance_interval, milliseconds(0)),
       "maintenance_interval must be from 0 to an hour"},
      {options.retry_timeout.count() >= 0,
       "retry_timeout must not be negative"},
      {is_valid_duration(options.initial_backoff, milliseconds(1)),
       "initial_backoff must be positive and at most an hour"},
      {is_valid_duration(options.max_backoff, options.initial_backoff),
       "max_backoff must be from initial_backoff to an hour"},
      {is_valid_duration(options.channel_ping_interval, milliseconds(1)),
       "channel_ping_interval must be positive and at most an hour"},
  };
  for (auto const &[is_satisfied, message] : constraints)
    if (!is_satisfied)
      return google::cloud::Status(google::cloud::StatusCode::kInvalidArgument,
                                   message);
  if (options.keep_alive_interval + options.maintenance_interval >=
      kSessionExpiry)
    return google::cloud::Status(
        google::cloud::StatusCode::kInvalidArgument,
        "maintenance_interval is too long to ping a session before it "
        "expires");
  return {};
}

} // namespace spanner_runtime
