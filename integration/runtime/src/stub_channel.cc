#include "spanner_runtime/stub_channel.h"

#include "protocol_fields.h"
#include "retry.h"
#include <absl/strings/str_replace.h>
#include <atomic>
#include <cstdlib>
#include <google/protobuf/util/time_util.h>
#include <google/rpc/error_details.pb.h>
#include <google/rpc/status.pb.h>
#include <grpcpp/create_channel.h>

namespace spanner_runtime {
namespace {

namespace v1 = google::spanner::v1;

constexpr char kRetryDelayKey[] = "retry_delay_ms";

grpc::ChannelArguments MakeChannelArguments(PoolOptions const &options) {
  constexpr int kMaxPingTimeoutMs = 20000;
  auto const interval_ms =
      static_cast<int>(options.channel_ping_interval.count());
  grpc::ChannelArguments arguments;
  // Without this, channels with equal arguments share one socket.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, interval_ms);
  // Recent versions of gRPC apply the second timeout to a keep-alive ping.
  for (char const *name :
       {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, "grpc.http2.ping_timeout_ms"})
    arguments.SetInt(name, std::min(interval_ms, kMaxPingTimeoutMs));
  // By default, gRPC stops after two pings on a call that sends nothing more.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

v1::Session MakeSessionTemplate(PoolOptions const &options) {
  v1::Session session;
  session.set_creator_role(options.creator_role);
  session.mutable_labels()->insert(options.labels.begin(),
                                   options.labels.end());
  return session;
}

/// Returns one of the pool's own calls, which have the timeout `rpc_timeout`.
internal::RetryingCall MakePoolCall(internal::StubChannel const &channel,
                                    internal::Routing routing) {
  return {channel, std::move(routing),
          internal::MakeRpcTimeoutSetup(channel.options())};
}

} // namespace

StatusOr<std::unique_ptr<SessionPool>>
MakeSessionPool(std::string const &database, std::string const &endpoint,
                std::shared_ptr<grpc::ChannelCredentials> const &credentials,
                PoolOptions options) {
  if (Status status = Validate(options); !status.ok())
    return status;
  char const *emulator_host = std::getenv("SPANNER_EMULATOR_HOST");
  grpc::ChannelArguments const arguments = MakeChannelArguments(options);
  std::vector<std::shared_ptr<Stub>> stubs(options.channels);
  for (auto &stub : stubs)
    stub = v1::Spanner::NewStub(
        emulator_host != nullptr
            ? grpc::CreateCustomChannel(
                  emulator_host, grpc::InsecureChannelCredentials(), arguments)
            : grpc::CreateCustomChannel(endpoint, credentials, arguments));
  return MakeSessionPool(database, stubs, std::move(options));
}

StatusOr<std::unique_ptr<SessionPool>>
MakeSessionPool(std::string const &database,
                std::vector<std::shared_ptr<Stub>> const &stubs,
                PoolOptions options) {
  static std::atomic<int> pool_count{0};
  int const pool_id = ++pool_count;
  std::vector<std::shared_ptr<SessionChannel>> channels;
  channels.reserve(stubs.size());
  for (auto const &stub : stubs)
    channels.push_back(stub ? std::make_shared<internal::StubChannel>(
                                  database, stub, options, pool_id)
                            : nullptr);
  return SessionPool::Create(std::move(channels), std::move(options));
}

Stub &StubOf(Lease const &lease) {
  return internal::StubChannel::FromLease(lease).stub();
}

void AddRoutingHeaders(Lease const &lease, grpc::ClientContext &context,
                       Access access) {
  internal::StubChannel::FromLease(lease).AddHeaders(
      context, {"session", lease.session(), access});
}

Status ToStatus(grpc::Status const &status) {
  if (status.ok())
    return {};
  std::unordered_map<std::string, std::string> metadata;
  google::rpc::Status details;
  if (details.ParseFromString(status.error_details()))
    for (auto const &detail : details.details()) {
      if (google::rpc::RetryInfo retry; detail.UnpackTo(&retry))
        metadata[kRetryDelayKey] = std::to_string(
            google::protobuf::util::TimeUtil::DurationToMilliseconds(
                retry.retry_delay()));
      else if (google::rpc::ResourceInfo resource; detail.UnpackTo(&resource))
        metadata[internal::kResourceTypeKey] = resource.resource_type();
    }
  // Both enumerations are google.rpc.Code.
  return Status(static_cast<StatusCode>(status.error_code()),
                status.error_message(),
                google::cloud::ErrorInfo("", "", std::move(metadata)));
}

namespace internal {

std::chrono::milliseconds GetRetryDelay(Status const &status) {
  auto const &metadata = status.error_info().metadata();
  auto const entry = metadata.find(kRetryDelayKey);
  return std::chrono::milliseconds(
      entry == metadata.end()
          ? 0
          : std::strtoll(entry->second.c_str(), nullptr, 10));
}

StubChannel::StubChannel(std::string database, std::shared_ptr<Stub> stub,
                         PoolOptions options, int pool_id)
    : database_(std::move(database)), stub_(std::move(stub)),
      options_(std::move(options)), pool_id_(std::to_string(pool_id)) {}

StubChannel &StubChannel::FromLease(Lease const &lease) {
  return dynamic_cast<StubChannel &>(lease.channel());
}

void StubChannel::AddHeaders(grpc::ClientContext &context,
                             Routing const &routing) const {
  context.AddMetadata("google-cloud-resource-prefix", database_);
  // The value is URL-encoded. A name has no reserved characters but these.
  context.AddMetadata(
      "x-goog-request-params",
      std::string(routing.field) + '=' +
          absl::StrReplaceAll(routing.resource, {{"/", "%2F"}, {":", "%3A"}}));
  if (routing.access == Access::kReadWrite && options_.route_to_leader)
    context.AddMetadata("x-goog-spanner-route-to-leader", "true");
  context.AddMetadata(kPoolHeader, pool_id_);
}

StatusOr<std::vector<std::string>> StubChannel::Create(int count) {
  v1::BatchCreateSessionsRequest request;
  request.set_database(database_);
  request.set_session_count(count);
  *request.mutable_session_template() = MakeSessionTemplate(options_);
  auto response =
      MakePoolCall(*this, {"database", database_, Access::kReadWrite})
          .Send(&Stub::BatchCreateSessions, request);
  if (!response)
    return std::move(response).status();
  std::vector<std::string> names;
  for (auto const &session : response->session())
    names.push_back(session.name());
  return names;
}

StatusOr<std::string> StubChannel::CreateMultiplexed() {
  v1::CreateSessionRequest request;
  request.set_database(database_);
  *request.mutable_session() = MakeSessionTemplate(options_);
  kMultiplexedField.SetTrue(*request.mutable_session());
  auto session =
      MakePoolCall(*this, {"database", database_, Access::kReadWrite})
          .Send(&Stub::CreateSession, request);
  if (!session)
    return std::move(session).status();
  // On a regular session, concurrent transactions would invalidate each other.
  if (!kMultiplexedField.IsSet(*session)) {
    (void)Delete(session->name());
    return Status(StatusCode::kUnimplemented,
                  "the server does not support multiplexed sessions");
  }
  return session->name();
}

Status StubChannel::Ping(std::string const &session) {
  // Only a statement resets the idle time; GetSession does not.
  v1::ExecuteSqlRequest request;
  request.set_session(session);
  request.set_sql("SELECT 1");
  request.mutable_request_options()->set_priority(
      v1::RequestOptions::PRIORITY_LOW);
  return MakePoolCall(*this, {"session", session, Access::kRead})
      .Send(&Stub::ExecuteSql, request)
      .status();
}

Status StubChannel::Delete(std::string const &session) {
  v1::DeleteSessionRequest request;
  request.set_name(session);
  return MakePoolCall(*this, {"name", session, Access::kRead})
      .Send(&Stub::DeleteSession, request)
      .status();
}

} // namespace internal
} // namespace spanner_runtime
