// gRPC and Spanner protocol utilities that the proxy, the embedded backend and
// spanner-verify share.

#ifndef SPANNER_RUNTIME_NET_GRPC_UTILS_H
#define SPANNER_RUNTIME_NET_GRPC_UTILS_H

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>
#include <google/rpc/error_details.pb.h>
#include <google/rpc/status.pb.h>
#include <grpcpp/grpcpp.h>
#include <stdexcept>

namespace spanner_runtime::net {

/// Starts a server on a free loopback port, which it stores in `port`. Throws
/// std::runtime_error on failure.
inline std::unique_ptr<grpc::Server>
StartLoopbackServer(grpc::ServerBuilder &builder, int &port) {
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(),
                           &port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.SetMaxReceiveMessageSize(-1);
  auto server = builder.BuildAndStart();
  if (!server)
    throw std::runtime_error("cannot start a gRPC server on 127.0.0.1");
  return server;
}

/// Returns a plaintext channel to `address` that ignores any HTTP proxy in the
/// environment.
inline std::shared_ptr<grpc::Channel>
MakePlaintextChannel(std::string const &address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(),
                                   arguments);
}

inline grpc::Status MakeArgumentError(char const *message) {
  return {grpc::StatusCode::INVALID_ARGUMENT, message};
}

inline grpc::Status MakePreconditionError(char const *message) {
  return {grpc::StatusCode::FAILED_PRECONDITION, message};
}

/// Returns Spanner's error for a lost `session`. Clients recognize it by either
/// the message or the details, so both are set.
inline grpc::Status MakeSessionNotFoundError(std::string const &session) {
  google::rpc::ResourceInfo resource;
  resource.set_resource_type("type.googleapis.com/google.spanner.v1.Session");
  resource.set_resource_name(session);
  google::rpc::Status details;
  details.set_code(grpc::StatusCode::NOT_FOUND);
  details.set_message("Session not found: " + session);
  details.add_details()->PackFrom(resource);
  return {grpc::StatusCode::NOT_FOUND, details.message(),
          details.SerializeAsString()};
}

/// Returns `sql` without its leading white space, comments and statement hints.
inline absl::string_view SkipToFirstKeyword(absl::string_view sql) {
  constexpr std::pair<char const *, char const *> kDelimiters[] = {
      {"--", "\n"}, {"#", "\n"}, {"/*", "*/"}, {"@{", "}"}};
  sql = absl::StripLeadingAsciiWhitespace(sql);
  for (std::size_t previous_size = 0; sql.size() != previous_size;) {
    previous_size = sql.size();
    for (auto const &[opening, closing] : kDelimiters) {
      if (!absl::ConsumePrefix(&sql, opening))
        continue;
      sql.remove_prefix(std::min(sql.find(closing), sql.size()));
      absl::ConsumePrefix(&sql, closing);
      sql = absl::StripLeadingAsciiWhitespace(sql);
    }
  }
  return sql;
}

/// Returns true if the first keyword of `sql` is INSERT, UPDATE or DELETE.
inline bool IsDml(std::string const &sql) {
  auto const text = SkipToFirstKeyword(sql);
  return absl::StartsWithIgnoreCase(text, "INSERT") ||
         absl::StartsWithIgnoreCase(text, "UPDATE") ||
         absl::StartsWithIgnoreCase(text, "DELETE");
}

} // namespace spanner_runtime::net

#endif // SPANNER_RUNTIME_NET_GRPC_UTILS_H
