#include "spanner_runtime/shared_connection.h"
#include "spanner_runtime/testing/fixture.h"

namespace {

namespace spanner = google::cloud::spanner;
using spanner_runtime::testing::LeavesNothingOpen;
using spanner_runtime::testing::OpensNoSession;

std::string HandleRequest() {
  spanner::Client client(
      spanner_runtime::SharedConnection({"shop", "main", "orders"}));
  auto row = spanner::GetSingularRow(
      client.ExecuteQuery(spanner::SqlStatement("SELECT Item FROM Orders")));
  return row.value().get<std::string>("Item").value();
}

class OrdersTest : public spanner_runtime::testing::SpannerTest {};

TEST_F(OrdersTest, RequestsShareSessions) {
  Script({"FROM Orders", {"Item STRING"}, {{"teapot"}}});
  HandleRequest();
  auto const activity = Observe([] {
    for (int i = 0; i < 100; ++i)
      EXPECT_EQ(HandleRequest(), "teapot");
  });
  EXPECT_THAT(activity, testing::AllOf(OpensNoSession(), LeavesNothingOpen()));
}

} // namespace
