// The fixes that edit one expression or block, and the preconditions of each.
// RUN: %verify %s %t
#include "prelude.h"

// Removing std::move.
void MovedOnce(spanner::Client client, spanner::Mutations batch) {
  client.Commit([&](spanner::Transaction const&) -> Attempt { return std::move(batch); });  // fix: retry-unsafe
}
void BufferIsFilledAgain(spanner::Client client, std::vector<spanner::Mutation> const& all) {
  spanner::Mutations batch;
  for (auto const& mutation : all) {
    batch.push_back(mutation);
    client.Commit([&](spanner::Transaction const&) -> Attempt { return std::move(batch); });  // expect: retry-unsafe
  }
}
bool BufferIsReadLater(spanner::Client client, spanner::Mutations batch) {
  client.Commit([&](spanner::Transaction const&) -> Attempt { return std::move(batch); });  // expect: retry-unsafe
  return batch.empty();
}
void BufferOfCaller(spanner::Client client, spanner::Mutations& batch) {
  client.Commit([&](spanner::Transaction const&) -> Attempt { return std::move(batch); });  // expect: retry-unsafe
}

// Narrowing the scope of a stream.
std::mutex state_mutex;
void Braces(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);  // fix: unstopped-iterator
  auto const first = *rows.begin();
  std::this_thread::sleep_for(std::chrono::seconds(1));
}
void BracesWouldEndLock(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);  // expect: unstopped-iterator
  std::lock_guard<std::mutex> const lock(state_mutex);
  auto const first = *rows.begin();
  std::this_thread::sleep_for(std::chrono::seconds(1));
}
void BracesWouldLeaveView(spanner::Client client) {
  std::string_view view;
  auto rows = client.ExecuteQuery(SQL);  // expect: unstopped-iterator
  std::string const name = (*rows.begin())->get<std::string>(0).value();
  view = name;
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::cout << view;
}

// Passing the transaction.
int Count(spanner::RowStream rows);
void PassedTransaction(spanner::Client client) {
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    Count(client.ExecuteQuery(spanner::SqlStatement("SELECT 1")));  // fix: nested-transaction
    return spanner::Mutations{};
  });
}
void StreamOutlivesTransaction(spanner::Client client) {
  spanner::RowStream rows;
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    rows = client.ExecuteQuery(spanner::SqlStatement("SELECT 1"));  // expect: nested-transaction
    return spanner::Mutations{};
  });
  Count(std::move(rows));
}
void SchemaQuery(spanner::Client client) {
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    Count(client.ExecuteQuery(spanner::SqlStatement("SELECT 1 FROM INFORMATION_SCHEMA.TABLES")));  // expect: nested-transaction
    return spanner::Mutations{};
  });
}

// Removing an option.
std::shared_ptr<spanner::Connection> OptionIsReadBack(int& worker_count) {
  gc::Options options;
  options.set<spanner::SessionPoolMinSessionsOption>(16);  // expect: pool-config
  options.set<spanner::SessionPoolMaxIdleSessionsOption>(4);  // fix: pool-config
  worker_count = options.get<spanner::SessionPoolMinSessionsOption>();
  return spanner::MakeConnection(DB, options);
}

// Copying a client.
void ArgumentAssignsClient(httplib::Server& server, spanner::Client& client, spanner::Client const& primary) {
  server.Post("/", [&](httplib::Request const&, httplib::Response&) {
    client.Commit((client = primary, spanner::Mutations{}));  // expect: shared-client
  });
}
