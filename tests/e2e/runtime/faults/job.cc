// job FUNCTION DATABASE
//
// Faults in code that provably runs once. The database is not a constant, so
// no fix may use a static.

#include "harness.h"

namespace {

void CreatedInLoop(spanner::Database const &database) {
  for (int request = 0; request < kRequestCount; ++request) {
    spanner::Client client(spanner::MakeConnection(database));
    std::cout << FormatResult(client.ExecuteQuery(MakeStatement(request)))
              << '\n';
  }
}

void CreatedInBlock(spanner::Database const &database, bool enabled) {
  for (int request = 0; request < kRequestCount; ++request) {
    if (enabled) {
      spanner::Client client(spanner::MakeConnection(database));
      std::cout << FormatResult(client.ExecuteQuery(MakeStatement(request)))
                << '\n';
    }
  }
}

void CreatedInBranch(spanner::Database const &database, bool enabled) {
  for (int request = 0; request < kRequestCount; ++request)
    if (enabled)
      std::cout << FormatResult(
          spanner::Client(spanner::MakeConnection(database))
              .ExecuteQuery(MakeStatement(request)));
}

void CreatedTwice(spanner::Database const &database) {
  auto first = spanner::MakeConnection(database);
  std::cout << FormatResult(
      spanner::Client(first).ExecuteQuery(MakeStatement(0)));
  auto second = spanner::MakeConnection(database);
  std::cout << FormatResult(
      spanner::Client(second).ExecuteQuery(MakeStatement(1)));
}

void CreatedTwiceAsTemporary(spanner::Database const &database) {
  spanner::Client first(spanner::MakeConnection(database));
  std::cout << FormatResult(first.ExecuteQuery(MakeStatement(0)));
  spanner::Client second(spanner::MakeConnection(database));
  std::cout << FormatResult(second.ExecuteQuery(MakeStatement(1)));
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3 || std::getenv("SPANNER_EMULATOR_HOST") == nullptr)
    return 2;
  std::string const name = argv[1];
  spanner::Database const database("example", "shop", argv[2]);
  bool const enabled = database.database_id() != "disabled";
  if (name == "CreatedInLoop")
    CreatedInLoop(database);
  else if (name == "CreatedInBlock")
    CreatedInBlock(database, enabled);
  else if (name == "CreatedInBranch")
    CreatedInBranch(database, enabled);
  else if (name == "CreatedTwice")
    CreatedTwice(database);
  else if (name == "CreatedTwiceAsTemporary")
    CreatedTwiceAsTemporary(database);
  else
    return 2;
}
