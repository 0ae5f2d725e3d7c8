// Faults for spanner-per-request-client and spanner-non-singleton-client.

#include "google/cloud/spanner/admin/database_admin_client.h"
#include "harness.h"

namespace {

namespace admin = google::cloud::spanner_admin;

std::string ServeRequest(int request) {
  spanner::Client client(
      spanner::MakeConnection(spanner::Database("example", "shop", "orders")));
  return FormatResult(client.ExecuteQuery(MakeStatement(request)));
}

bool DatabaseExists() {
  auto connection = admin::MakeDatabaseAdminConnection();
  RecordObject(connection);
  return admin::DatabaseAdminClient(connection).GetDatabase(kDatabase).ok();
}

bool CanListSessions() {
  auto channel = grpc::CreateChannel(std::getenv("SPANNER_EMULATOR_HOST"),
                                     grpc::InsecureChannelCredentials());
  RecordObject(channel);
  auto stub = v1::Spanner::NewStub(channel);
  grpc::ClientContext context;
  v1::ListSessionsRequest request;
  request.set_database(kDatabase);
  v1::ListSessionsResponse response;
  return stub->ListSessions(&context, request, &response).ok();
}

} // namespace

void CalledInLoop() {
  for (int request = 0; request < kRequestCount; ++request)
    std::cout << ServeRequest(request) << '\n';
}

void CreatedInBranch(bool enabled) {
  spanner::Database const database("example", "shop", "orders");
  for (int request = 0; request < kRequestCount; ++request)
    if (enabled)
      std::cout << FormatResult(
          spanner::Client(spanner::MakeConnection(database))
              .ExecuteQuery(MakeStatement(request)));
}

std::string ServeTenant(std::string const &tenant) {
  spanner::Client client(
      spanner::MakeConnection(spanner::Database("example", "shop", tenant)));
  return FormatResult(client.ExecuteQuery(spanner::SqlStatement(kCountQuery)));
}

void CreatedPerTenant() {
  for (int request = 0; request < kRequestCount; ++request)
    std::cout << ServeTenant(request % 2 == 0 ? "orders" : "absent") << '\n';
}

void AdminConnectionPerRequest() {
  for (int request = 0; request < kRequestCount; ++request)
    std::cout << DatabaseExists() << '\n';
}

void ChannelPerRequest() {
  for (int request = 0; request < kRequestCount; ++request)
    std::cout << CanListSessions() << '\n';
}

void CalledFromOtherFile() {
  spanner::Client client(
      spanner::MakeConnection(spanner::Database("example", "shop", "orders")));
  std::cout << FormatResult(client.ExecuteQuery(MakeStatement(0))) << '\n';
}
