// The gRPC transport of a SessionPool. MakeSessionPool() creates a pool from an
// endpoint or from existing stubs, and StubOf() returns the stub of a lease.

#ifndef SPANNER_RUNTIME_STUB_CHANNEL_H
#define SPANNER_RUNTIME_STUB_CHANNEL_H

#include "spanner_runtime/session_pool.h"
#include <functional>
#include <google/spanner/v1/spanner.grpc.pb.h>
#include <grpcpp/security/credentials.h>

namespace spanner_runtime {

using Stub = google::spanner::v1::Spanner::StubInterface;

/// Opens `options.channels` channels, each with its own socket. `database` is
/// "projects/P/instances/I/databases/D". As in the SDK, SPANNER_EMULATOR_HOST
/// overrides the endpoint and the credentials.
StatusOr<std::unique_ptr<SessionPool>>
MakeSessionPool(std::string const &database, std::string const &endpoint,
                std::shared_ptr<grpc::ChannelCredentials> const &credentials,
                PoolOptions options = {});

/// Uses one stub for each channel, and ignores `options.channels`.
StatusOr<std::unique_ptr<SessionPool>>
MakeSessionPool(std::string const &database,
                std::vector<std::shared_ptr<Stub>> const &stubs,
                PoolOptions options = {});

/// Returns the stub for `lease`, whose pool must be from MakeSessionPool().
Stub &StubOf(Lease const &lease);

/// Adds the routing headers to the `context` of an RPC on StubOf(`lease`).
/// `access` is `kReadWrite` if the RPC belongs to a transaction that writes.
void AddRoutingHeaders(Lease const &lease, grpc::ClientContext &context,
                       Access access = Access::kRead);

/// Converts `status`. Preserves the code, the message, the type of a missing
/// resource, and the delay that the server requests before a retry.
Status ToStatus(grpc::Status const &status);

/// Settings for one call, such as a deadline or metadata. It is applied to each
/// attempt, but no attempt gets a later deadline than the first.
using CallSetup = std::function<void(grpc::ClientContext &)>;

namespace internal {

/// The metadata key of the pool's ID, by which spanner-verify distinguishes
/// pools.
inline constexpr char kPoolHeader[] = "x-spanner-runtime-pool";

/// The input of the routing headers.
struct Routing {
  /// The request's field that names its database or session, and its value.
  char const *field;
  std::string resource;
  /// With `kReadWrite`, the request goes to the leader region.
  Access access;
};

class StubChannel final : public SessionChannel {
public:
  StubChannel(std::string database, std::shared_ptr<Stub> stub,
              PoolOptions options, int pool_id);

  static StubChannel &FromLease(Lease const &lease);

  StatusOr<std::vector<std::string>> Create(int count) override;
  StatusOr<std::string> CreateMultiplexed() override;
  Status Ping(std::string const &session) override;
  Status Delete(std::string const &session) override;

  void AddHeaders(grpc::ClientContext &context, Routing const &routing) const;
  Stub &stub() const { return *stub_; }
  PoolOptions const &options() const { return options_; }

private:
  std::string database_;
  std::shared_ptr<Stub> stub_;
  PoolOptions options_;
  std::string pool_id_;
};

/// Returns the retry delay that the server requested in `status`, or zero.
std::chrono::milliseconds GetRetryDelay(Status const &status);

} // namespace internal
} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_STUB_CHANNEL_H
