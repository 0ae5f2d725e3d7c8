// Operations for administrators, and the entry points of the C plugin.
#include "service.h"

namespace depot {
namespace {

namespace admin = gc::spanner_admin;

Result<> CheckSchema(admin::DatabaseAdminClient client) {
  return GetOutcome(client.GetDatabaseDdl(GetDatabase("primary").FullName()));
}

void LogFailure(Result<> const &result) {
  if (!result)
    std::cerr << result.error().message << '\n';
}

Result<> PingShards(Connection const &connection, Request const &request) {
  std::vector<Result<>> results(request.items.size());
  spanner::Client client(connection);
  auto const ping = spanner::SqlStatement("SELECT 1");
  {
    std::vector<std::jthread> threads;
    for (auto &result : results)
#if FAULTY
      threads.emplace_back([&client, &ping, &result] {
        // FAULT: optin-spanner-shared-client
        auto rows = client.ExecuteQuery(ping);
        result = GetOutcome(spanner::GetSingularRow(std::move(rows)));
      });
#else
      threads.emplace_back([client, &ping, &result]() mutable {
        auto rows = client.ExecuteQuery(ping);
        result = GetOutcome(spanner::GetSingularRow(std::move(rows)));
      });
#endif
  }
  for (auto const &result : results)
    DEPOT_TRY(result);
  return {};
}

class MaintenanceSwitch {
public:
  explicit MaintenanceSwitch(Connection connection)
      : client_(std::move(connection)) {}

  Result<> Enable(this MaintenanceSwitch &self) {
    spanner::Mutations const change{
        spanner::MakeUpdateMutation("Settings", {"Id", "On"}, 1, true)};
#if FAULTY
    // FAULT: optin-spanner-shared-client
    return GetOutcome(self.client_.Commit(change));
#else
    return GetOutcome(spanner::Client(self.client_).Commit(change));
#endif
  }

private:
  spanner::Client client_;
};

} // namespace

void AddAdminRoutes(Router &router, Executor &executor, Connection connection) {
#if FAULTY
  router.Add("/admin/schema", [](Request const &) {
    // FAULT: spanner-per-request-client
    auto admin_connection = admin::MakeDatabaseAdminConnection();
    return CheckSchema(admin::DatabaseAdminClient(admin_connection));
  });
  router.Add("/admin/warm", [&executor](Request const &) -> Result<> {
    executor.Submit([] {
      // FAULT: spanner-per-request-client
      LogFailure(PingDatabase(ConnectToPrimary()));
    });
    return {};
  });
#else
  router.Add("/admin/schema",
             [admin_connection =
                  admin::MakeDatabaseAdminConnection()](Request const &) {
               return CheckSchema(admin::DatabaseAdminClient(admin_connection));
             });
  router.Add(
      "/admin/warm", [&executor, connection](Request const &) -> Result<> {
        executor.Submit([connection] { LogFailure(PingDatabase(connection)); });
        return {};
      });
#endif
  router.Add("/admin/shards", [connection](Request const &request) {
    return PingShards(connection, request);
  });
  router.Add("/admin/maintenance",
             [maintenance = std::make_shared<MaintenanceSwitch>(connection)](
                 Request const &) { return maintenance->Enable(); });

  // This task is submitted once, so it may open a connection of its own.
  executor.Submit([] {
    LogFailure(PingDatabase(spanner::MakeConnection(GetDatabase("standby"))));
  });
}

// A function for other programs that link this file.
Result<> VerifySchemaOnce() {
  return CheckSchema(
      admin::DatabaseAdminClient(admin::MakeDatabaseAdminConnection()));
}

} // namespace depot

extern "C" {

void host_register_hook(void (*run)(void *), void *state,
                        void (*destroy)(void *));

int depot_plugin_check_health() {
#if FAULTY
  // FAULT: spanner-non-singleton-client
  auto const connection = depot::spanner::MakeConnection(
      depot::spanner::Database("depot", "eu", "plugin"));
#else
  static auto const connection = depot::spanner::MakeConnection(
      depot::spanner::Database("depot", "eu", "plugin"));
#endif
  return depot::PingDatabase(connection) ? 0 : 1;
}

void depot_plugin_install_hook() {
  using depot::Connection;
#if FAULTY
  // FAULT: spanner-non-singleton-client
  auto *state = new Connection(depot::spanner::MakeConnection(
      depot::spanner::Database("depot", "eu", "hooks")));
#else
  static auto const shared = depot::spanner::MakeConnection(
      depot::spanner::Database("depot", "eu", "hooks"));
  auto *state = new Connection(shared);
#endif
  host_register_hook(
      [](void *data) {
        depot::LogFailure(
            depot::PingDatabase(*static_cast<Connection *>(data)));
      },
      state, [](void *data) { delete static_cast<Connection *>(data); });
}
}
