// Usage: workload STEP...
//
// Executes each step in order. The tests of spanner-verify run this program.

#include "../runtime/raw_client.h"
#include "google/cloud/spanner/client.h"
#include <iostream>
#include <thread>

namespace {

namespace spanner = google::cloud::spanner;
using google::cloud::StatusOr;

spanner::Database GetDatabase() { return {"test", "test", "db"}; }

spanner::Client MakeClient() {
  return spanner::Client(spanner::MakeConnection(
      GetDatabase(),
      google::cloud::Options{}
          .set<spanner::StreamingResumabilityBufferSizeOption>(0)));
}

spanner::Client GetSharedClient() {
  static auto const *const kClient = new spanner::Client(MakeClient());
  return *kClient;
}

spanner::SqlStatement MakeNamesQuery() {
  return spanner::SqlStatement("SELECT Name FROM T WHERE Name != @name",
                               {{"name", spanner::Value("secret-parameter")}});
}

void PrintRows(spanner::RowStream rows) {
  for (auto const &row : rows)
    std::cout << row.value().get<std::string>(0).value() << '\n';
}

void CommitTransaction() {
  auto client = GetSharedClient();
  auto const body = [&](spanner::Transaction const &transaction)
      -> StatusOr<spanner::Mutations> {
    std::cout << "attempt\n";
    auto const result = client.ExecuteDml(
        transaction, spanner::SqlStatement("DELETE FROM T WHERE Id < 0"));
    if (!result)
      return result.status();
    return spanner::Mutations();
  };
  client.Commit(body).value();
}

void RunRequestOnNewSession(spanner_runtime::RawClient const &client) {
  std::string const session = client.CreateSession();
  for (int i = 0; i < 9; ++i)
    client.ExecuteSql("SELECT 1", session, "").value();
  (void)client.DeleteSession(session);
}

void RunStep(std::string const &step, char const *host) {
  static auto *const kLeakedStreams = new std::vector<spanner::RowStream>;
  static spanner_runtime::RawClient const kRawClient(host,
                                                     GetDatabase().FullName());
  if (step == "query")
    PrintRows(GetSharedClient().ExecuteQuery(MakeNamesQuery()));
  else if (step == "connect")
    PrintRows(MakeClient().ExecuteQuery(MakeNamesQuery()));
  else if (step == "commit")
    CommitTransaction();
  else if (step == "abandon")
    PrintRows(GetSharedClient().ExecuteQuery(
        spanner::MakeReadWriteTransaction(), MakeNamesQuery()));
  else if (step == "peek")
    GetSharedClient().ExecuteQuery(spanner::SqlStatement("endless")).begin();
  else if (step == "sleep")
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  else if (step == "leak-stream")
    kLeakedStreams->push_back(
        GetSharedClient().ExecuteQuery(spanner::SqlStatement("endless")));
  else if (step == "leak-session")
    kRawClient.CreateSession();
  else if (step == "request-session")
    RunRequestOnNewSession(kRawClient);
  else if (step == "use-session-twice")
    for (auto const &session :
         std::vector<std::string>(2, kRawClient.CreateSession()))
      std::cout << kRawClient.SelectOne(session).code() << '\n';
  else
    throw std::invalid_argument("unknown step: " + step);
}

} // namespace

int main(int argc, char **argv) try {
  char const *host = std::getenv("SPANNER_EMULATOR_HOST");
  if (host == nullptr)
    throw std::runtime_error("run this under spanner-verify");
  for (int i = 1; i < argc; ++i)
    RunStep(argv[i], host);
  return 0;
} catch (std::exception const &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
