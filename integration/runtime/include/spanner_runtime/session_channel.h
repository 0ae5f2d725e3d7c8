// The RPCs that a SessionPool makes. The pool depends only on this
// interface; stub_channel.h implements it on gRPC.

#ifndef SPANNER_RUNTIME_SESSION_CHANNEL_H
#define SPANNER_RUNTIME_SESSION_CHANNEL_H

#include "google/cloud/status_or.h"
#include <string>
#include <vector>

namespace spanner_runtime {

using google::cloud::Status;
using google::cloud::StatusCode;
using google::cloud::StatusOr;

/// The methods are called from any thread, never under the pool's lock, and
/// must not throw.
class SessionChannel {
public:
  virtual ~SessionChannel() = default;

  /// Creates at most `count` sessions, and returns their names.
  virtual StatusOr<std::vector<std::string>> Create(int count) = 0;
  /// Creates a multiplexed session, and returns its name. A pool with
  /// `PoolOptions::multiplexed` calls only this method.
  virtual StatusOr<std::string> CreateMultiplexed() {
    return Status(StatusCode::kUnimplemented,
                  "the channel does not support multiplexed sessions");
  }
  /// Resets the idle time of `session`. Returns `kNotFound` if the server has
  /// lost it.
  virtual Status Ping(std::string const &session) = 0;
  virtual Status Delete(std::string const &session) = 0;
};

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_SESSION_CHANNEL_H
