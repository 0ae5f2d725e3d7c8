// Converts a timeout to a deadline.

#ifndef SPANNER_RUNTIME_DEADLINE_H
#define SPANNER_RUNTIME_DEADLINE_H

#include <algorithm>
#include <chrono>

namespace spanner_runtime::internal {

/// Longer timeouts and delays are clamped to this one, to prevent overflow.
inline constexpr std::chrono::milliseconds kMaxTimeout = std::chrono::days(365);

inline std::chrono::steady_clock::time_point
ComputeDeadline(std::chrono::milliseconds timeout) {
  return std::chrono::steady_clock::now() + std::min(timeout, kMaxTimeout);
}

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_DEADLINE_H
