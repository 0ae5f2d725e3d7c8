// Counts started, finished and dropped streams inside the client process. A
// proxy cannot do so, because a reader that is destroyed without Finish() looks
// the same on the wire as a cancelled one.

#ifndef SPANNER_RUNTIME_TESTING_STREAM_COUNTER_H
#define SPANNER_RUNTIME_TESTING_STREAM_COUNTER_H

#include <atomic>
#include <cstdint>
#include <grpcpp/channel.h>
#include <memory>
#include <string>

namespace spanner_runtime::testing {

class StreamCounter {
public:
  /// Returns a plaintext channel to `address`, whose streams this object
  /// counts.
  std::shared_ptr<grpc::Channel> Connect(std::string const &address) const;

  std::int64_t started() const { return counts_->started; }
  /// Calls of Finish(). Equal to started() when each stream had exactly one.
  std::int64_t finished() const { return counts_->finished; }
  /// Streams whose context was destroyed with no Finish().
  std::int64_t dropped() const { return counts_->dropped; }

private:
  struct Counts {
    std::atomic<std::int64_t> started{0};
    std::atomic<std::int64_t> finished{0};
    std::atomic<std::int64_t> dropped{0};
  };
  class Interceptor;
  class InterceptorFactory;

  std::shared_ptr<Counts> counts_ = std::make_shared<Counts>();
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_STREAM_COUNTER_H
