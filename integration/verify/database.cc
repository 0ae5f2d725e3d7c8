#include "database.h"

#include "spanner_runtime/net/grpc_utils.h"
#include "spanner_runtime/transaction.h"
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <format>
#include <google/spanner/admin/database/v1/spanner_database_admin.grpc.pb.h>
#include <google/spanner/admin/instance/v1/spanner_instance_admin.grpc.pb.h>

namespace spanner_verify {
namespace {

namespace databases = google::spanner::admin::database::v1;
namespace instances = google::spanner::admin::instance::v1;
using spanner_runtime::Status;
using spanner_runtime::StatusCode;
using spanner_runtime::net::MakePlaintextChannel;

/// Returns the index after the quoted text that begins at `start`, or npos if
/// it is unterminated.
std::size_t SkipQuoted(std::string const &text, std::size_t start) {
  std::string quote(3, text[start]);
  if (text[start] == '`' || text.compare(start, 3, quote) != 0)
    quote.resize(1);
  for (std::size_t i = start + quote.size(); i < text.size(); ++i) {
    if (text[i] == '\\')
      ++i;
    else if (text.compare(i, quote.size(), quote) == 0)
      return i + quote.size();
  }
  return std::string::npos;
}

/// Returns the index after the comment that begins at `start`, npos if it is
/// unterminated, or `start` if no comment begins there.
std::size_t SkipComment(std::string const &text, std::size_t start) {
  if (text[start] == '#' || text.compare(start, 2, "--") == 0)
    return std::min(text.find('\n', start), text.size());
  if (text.compare(start, 2, "/*") != 0)
    return start;
  std::size_t const end = text.find("*/", start + 2);
  return end == std::string::npos ? end : end + 2;
}

/// Calls an admin `method`. The emulator completes long-running operations
/// before it responds, so no polling is needed.
template <typename Stub, typename Request>
Status RunAdminOperation(
    Stub &stub,
    grpc::Status (Stub::*method)(grpc::ClientContext *, Request const &,
                                 google::longrunning::Operation *),
    Request const &request) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::minutes(1));
  google::longrunning::Operation operation;
  auto const status = (stub.*method)(&context, request, &operation);
  if (!status.ok())
    return spanner_runtime::ToStatus(status);
  if (!operation.done())
    return Status(StatusCode::kUnimplemented,
                  "the server is not Google's emulator");
  return Status(static_cast<StatusCode>(operation.error().code()),
                operation.error().message());
}

Status RunDml(std::shared_ptr<grpc::Channel> const &channel,
              std::string const &database, std::string const &sql) {
  using namespace spanner_runtime;
  PoolOptions options;
  options.min_sessions = 1;
  auto const pool = MakeSessionPool(
      database, {google::spanner::v1::Spanner::NewStub(channel)}, options);
  if (!pool)
    return pool.status();
  google::spanner::v1::ExecuteSqlRequest request;
  request.set_sql(sql);
  auto const body = [&](Transaction &transaction) -> StatusOr<Mutations> {
    if (auto const row_count = transaction.ExecuteDml(request); !row_count)
      return row_count.status();
    return Mutations();
  };
  return RunTransaction(**pool, body).status();
}

void ThrowIfError(Status const &status, std::string const &context) {
  if (!status.ok())
    throw std::runtime_error(context + ": " + status.message());
}

} // namespace

std::vector<Statement> SplitStatements(std::string const &text,
                                       std::string const &path) {
  std::vector<Statement> statements;
  Statement current;
  auto const flush = [&] {
    absl::StripAsciiWhitespace(&current.sql);
    if (!current.sql.empty())
      statements.push_back(current);
    current = {};
  };
  std::ptrdiff_t line = 1;
  auto const format_location = [&] { return std::format("{}:{}", path, line); };

  for (std::size_t i = 0; i < text.size();) {
    char const character = text[i];
    std::size_t end = SkipComment(text, i);
    bool const is_comment = end != i;
    if (!is_comment)
      end = character == '\'' || character == '"' || character == '`'
                ? SkipQuoted(text, i)
                : i + 1;
    if (end == std::string::npos)
      throw std::runtime_error(format_location() +
                               ": a quote or comment is never closed");
    if (!is_comment && !absl::ascii_isspace(character) &&
        current.location.empty())
      current.location = format_location();
    if (character == ';')
      flush();
    else
      current.sql += is_comment ? " " : text.substr(i, end - i);
    line += std::count(&text[i], &text[end], '\n');
    i = end;
  }
  flush();
  return statements;
}

void CheckServerReachable(std::string const &address) {
  if (!MakePlaintextChannel(address)->WaitForConnected(
          std::chrono::system_clock::now() + std::chrono::seconds(5)))
    throw std::runtime_error("no plaintext gRPC server answers at " + address);
}

void CreateDatabase(std::string const &address, std::string const &name,
                    std::vector<Statement> const &statements) {
  std::vector<std::string> const parts = absl::StrSplit(name, '/');
  if (parts.size() != 6 || parts[0] != "projects" || parts[2] != "instances" ||
      parts[4] != "databases")
    throw std::runtime_error(
        "'" + name + "' is not of the form projects/P/instances/I/databases/D");
  auto const channel = MakePlaintextChannel(address);

  instances::CreateInstanceRequest instance;
  instance.set_parent("projects/" + parts[1]);
  instance.set_instance_id(parts[3]);
  instance.mutable_instance()->set_config(instance.parent() +
                                          "/instanceConfigs/emulator-config");
  instance.mutable_instance()->set_node_count(1);
  Status const instance_status = RunAdminOperation(
      *instances::InstanceAdmin::NewStub(channel),
      &instances::InstanceAdmin::Stub::CreateInstance, instance);
  if (instance_status.code() != StatusCode::kAlreadyExists)
    ThrowIfError(instance_status, "cannot create the instance of " + name);

  using Admin = databases::DatabaseAdmin::Stub;
  auto const admin = databases::DatabaseAdmin::NewStub(channel);
  databases::CreateDatabaseRequest database;
  database.set_parent(instance.parent() + "/instances/" + parts[3]);
  database.set_create_statement("CREATE DATABASE `" + parts[5] + "`");
  ThrowIfError(RunAdminOperation(*admin, &Admin::CreateDatabase, database),
               "cannot create " + name);

  // Statements are executed individually, so that an error can name its line.
  for (auto const &[sql, location] : statements) {
    databases::UpdateDatabaseDdlRequest ddl;
    ddl.set_database(name);
    ddl.add_statements(sql);
    ThrowIfError(
        spanner_runtime::net::IsDml(sql)
            ? RunDml(channel, name, sql)
            : RunAdminOperation(*admin, &Admin::UpdateDatabaseDdl, ddl),
        location);
  }
}

} // namespace spanner_verify
