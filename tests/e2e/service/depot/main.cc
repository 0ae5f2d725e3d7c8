// The server program: connects, registers the routes and serves.
#include "service.h"

namespace depot {

spanner::Database GetDatabase(std::string const &name) {
  return spanner::Database("depot", "eu", name);
}

Connection ConnectToPrimary() {
  gc::Options options;
#if FAULTY
  // FAULT: spanner-pool-config
  options.set<spanner::SessionPoolMinSessionsOption>(200);
  // FAULT: spanner-pool-config
  options.set<spanner::SessionPoolKeepAliveIntervalOption>(
      std::chrono::minutes(30));
#endif
  options.set<gc::GrpcNumChannelsOption>(8);
  return spanner::MakeConnection(GetDatabase("primary"), std::move(options));
}

Result<> PingDatabase(Connection const &connection) {
  auto rows = spanner::Client(connection)
                  .ExecuteQuery(spanner::SqlStatement("SELECT 1"));
  return GetOutcome(spanner::GetSingularRow(std::move(rows)));
}

namespace {

Connection ConnectToLedger() {
#if FAULTY
  constexpr int kChannelCount = 1;
  // FAULT: spanner-pool-config
  auto options = gc::Options{}.set<gc::GrpcNumChannelsOption>(kChannelCount);
#else
  constexpr int kChannelCount = 4;
  auto options = gc::Options{}.set<gc::GrpcNumChannelsOption>(kChannelCount);
#endif
  return spanner::MakeConnection(GetDatabase("ledger"), options);
}

std::shared_ptr<Stub> MakeStub() {
  return v1::Spanner::NewStub(grpc::CreateChannel(
      "localhost:9010", grpc::InsecureChannelCredentials()));
}

} // namespace
} // namespace depot

int main() {
  using namespace depot;
  Connection const primary = ConnectToPrimary();
  Connection const ledger = ConnectToLedger();
  spanner::Database const catalog("depot", "eu", "catalog");
  Connection const inventory = spanner::MakeConnection(catalog);
#if FAULTY
  // FAULT: spanner-non-singleton-client
  Connection const reports = spanner::MakeConnection(catalog);
#else
  Connection const reports = inventory;
#endif
  auto const stub = MakeStub();
  auto const session = CreateMultiplexedSession(*stub);
  if (!session) {
    std::cerr << session.error().message << '\n';
    return 1;
  }

  Executor executor(4);
  Router router;
  AddTenantRoutes(router);
  AddAdminRoutes(router, executor, primary);
  AddOrderRoutes(router, primary);
  AddInventoryRoutes(router, executor, inventory);
  AddReportRoutes(router, reports);
  AddPaymentRoutes(router, ledger);
  AddSessionRoutes(router, stub);
  AddExportRoutes(router, stub, *session);
  Serve(router, primary);
}
