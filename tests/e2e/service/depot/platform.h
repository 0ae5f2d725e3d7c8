// The libraries and the error type that every file of the service uses.
#pragma once

// Boost.Asio 1.74 uses std::exchange without including its header.
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <google/cloud/grpc_options.h>
#include <google/cloud/spanner/admin/database_admin_client.h>
#include <google/cloud/spanner/client.h>
#include <google/spanner/v1/spanner.grpc.pb.h>
#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <expected>
#include <format>
#include <functional>
#include <future>
#include <generator>
#include <iostream>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <thread>

namespace depot {

namespace asio = boost::asio;
namespace gc = google::cloud;
namespace spanner = google::cloud::spanner;
namespace v1 = google::spanner::v1;

using Connection = std::shared_ptr<spanner::Connection>;
using Stub = v1::Spanner::StubInterface;
using Attempt = gc::StatusOr<spanner::Mutations>;
using IdRow = std::tuple<std::int64_t>;

struct Error {
  gc::StatusCode code;
  std::string message;
};

template <typename T = void> using Result = std::expected<T, Error>;

inline std::unexpected<Error> MakeError(gc::Status const &status) {
  return std::unexpected(Error{status.code(), status.message()});
}

inline std::unexpected<Error> MakeError(grpc::Status const &status) {
  return std::unexpected(Error{static_cast<gc::StatusCode>(status.error_code()),
                               status.error_message()});
}

inline std::unexpected<Error> MakeError(std::string message) {
  return std::unexpected(
      Error{gc::StatusCode::kFailedPrecondition, std::move(message)});
}

inline gc::Status ToStatus(Error const &error) {
  return gc::Status(error.code, error.message);
}

template <typename T> Result<T> ToResult(gc::StatusOr<T> value) {
  if (!value)
    return MakeError(value.status());
  return *std::move(value);
}

template <typename T> Result<> GetOutcome(gc::StatusOr<T> const &value) {
  if (!value)
    return MakeError(value.status());
  return {};
}

inline spanner::SqlStatement BindId(std::string sql, std::int64_t id) {
  return spanner::SqlStatement(std::move(sql), {{"id", spanner::Value(id)}});
}

#define DEPOT_TRY(expression)                                                  \
  if (auto outcome = (expression); !outcome)                                   \
  return std::unexpected(outcome.error())

} // namespace depot
