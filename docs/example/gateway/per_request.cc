// Creates a session for each request, which takes three RPCs instead of one.

#include "config.h"
#include "gateway/gateway.h"
#include <google/spanner/v1/spanner.grpc.pb.h>
#include <grpcpp/grpcpp.h>

namespace shop {
namespace {

namespace v1 = google::spanner::v1;

std::string OrderState(int id) {
  static auto const stub = v1::Spanner::NewStub(grpc::CreateChannel(
      RequireEmulator(), grpc::InsecureChannelCredentials()));

  grpc::ClientContext create_context;
  v1::CreateSessionRequest create;
  create.set_database(kDatabaseName);
  v1::Session session;
  auto status = stub->CreateSession(&create_context, create, &session);
  if (!status.ok())
    return status.error_message();

  grpc::ClientContext query_context;
  v1::ExecuteSqlRequest query;
  query.set_session(session.name());
  query.set_sql(kSelectState + std::to_string(id));
  v1::ResultSet result;
  status = stub->ExecuteSql(&query_context, query, &result);

  grpc::ClientContext delete_context;
  v1::DeleteSessionRequest remove;
  remove.set_name(session.name());
  google::protobuf::Empty empty;
  (void)stub->DeleteSession(&delete_context, remove, &empty);

  if (!status.ok())
    return status.error_message();
  if (result.rows().empty())
    return "no such order";
  return result.rows(0).values(0).string_value();
}

} // namespace
} // namespace shop

int main(int argc, char **argv) {
  shop::RunGateway(argc, argv, shop::OrderState);
}
