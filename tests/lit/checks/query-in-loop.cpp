// RUN: %verify %s %t
#include "prelude.h"

void Lookup(spanner::Client client) { (void)client.ExecuteQuery(SQL); }
void Flush(spanner::Client client, spanner::Mutations& batch) {
  client.Commit(batch);
  batch.clear();
}
void Add(spanner::Client client, spanner::Mutations& batch) {
  batch.emplace_back();
  if (batch.size() >= 100) Flush(client, batch);
}
void ForEach(spanner::RowStream rows, std::function<void()> const& visit) {
  for (auto const& row : rows)
    if (row) visit();
}

void PerRow(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : spanner::StreamOf<Row>(rows)) {
    if (!row) continue;
    client.Commit(spanner::Mutations{});          // expect: query-in-loop
    if (std::get<0>(*row) > 1) Lookup(client);  // expect: query-in-loop
  }
}
void Given(spanner::Client client, spanner::RowStream& rows) {
  for (auto at = rows.begin(); at != rows.end(); ++at) Lookup(client);  // expect: query-in-loop
}
void Callbacks(spanner::Client client) {
  ForEach(client.ExecuteQuery(SQL), [&] { Lookup(client); });  // expect: query-in-loop
  auto rows = client.ExecuteQuery(SQL);
  std::for_each(rows.begin(), rows.end(), [&](auto const&) { Lookup(client); });  // expect: query-in-loop
}
void Batched(spanner::Client client) {
  spanner::Mutations batch;
  int count = 0;
  for (auto const& row : client.ExecuteQuery(SQL)) {
    Add(client, batch);
    if (++count % 50 == 0) Lookup(client);
    if (batch.size() < 10) continue;
    Flush(client, batch);
  }
}
void LeftAfter(spanner::Client client) {
  for (auto const& row : client.ExecuteQuery(SQL)) {
    if (!row) continue;
    Lookup(client);
    break;
  }
}
void OtherLoops(spanner::Client client, std::vector<int> const& ids) {
  for (int id : ids) {
    auto rows = client.ExecuteQuery(SQL);
    if (rows.begin() == rows.end()) continue;
    Lookup(client);
  }
}

struct Batcher {
  void Add() {
    pending.push_back({});
    if (pending.size() < 500) return;
    client.Commit(std::move(pending));
    pending.clear();
  }
  spanner::Client client;
  spanner::Mutations pending;
};
void FlushesInAHelper(spanner::Client client, Batcher& batch) {
  for (auto const& row : client.ExecuteQuery(SQL)) batch.Add();
}
void FlushesForEitherReason(spanner::Client client) {
  int count = 0;
  for (auto const& row : client.ExecuteQuery(SQL))
    if (++count % 100 == 0 || Unknown()) client.Commit(spanner::Mutations{});
}
void FlushesAndThenQueries(spanner::Client client) {
  int count = 0;
  for (auto const& row : client.ExecuteQuery(SQL)) {
    if (++count % 100 == 0) {
      if (!client.Commit(spanner::Mutations{})) return;
    }
    client.ExecutePartitionedDml(SQL);  // expect: query-in-loop
  }
}

struct Buffer {
  bool IsFull() const { return pending.size() >= 50; }
  spanner::Mutations pending;
};
void FlushesByAPredicate(spanner::Client client) {
  Buffer buffer;
  for (auto const& row : client.ExecuteQuery(SQL)) {
    buffer.pending.push_back({});
    bool const full = buffer.IsFull();
    if (full) client.Commit(std::exchange(buffer.pending, {}));
  }
}

void LeftByAFlag(spanner::Client client, spanner::RowStream& rows, spanner::RowStream& others) {
  bool done = false, found = false;
  for (auto at = rows.begin(); at != rows.end() && !done; ++at) {
    Lookup(client);
    done = true;
  }
  for (auto at = others.begin(); at != others.end() && !found; ++at) {
    Lookup(client);  // expect: query-in-loop
    if (Unknown()) found = true;
  }
}
void Reopens(Stub& stub, v1::ReadRequest const& request, grpc::ClientContext* context,
             std::unique_ptr<grpc::ClientReaderInterface<v1::PartialResultSet>>& reader) {
  for (v1::PartialResultSet part;;) {
    if (reader->Read(&part)) continue;
    if (reader->Finish().ok()) return;
    reader = stub.StreamingRead(context, request);  // expect: client-context
  }
}
using Reader = std::unique_ptr<grpc::ClientReaderInterface<v1::PartialResultSet>>;
std::optional<v1::PartialResultSet> ReadPart(Reader& reader) {
  if (v1::PartialResultSet part; reader->Read(&part)) return part;
  return std::nullopt;
}
v1::PartialResultSet ReopensAfterHelper(Stub& stub, grpc::ClientContext* context, Reader& reader) {
  while (true) {
    if (auto part = ReadPart(reader)) return *part;
    if (reader->Finish().ok()) return {};
    reader = stub.StreamingRead(context, {});  // expect: client-context
  }
}
void OtherService(spanner::Client client, grpc::ClientReader<google::protobuf::Empty>& events) {
  for (google::protobuf::Empty event; events.Read(&event);) Lookup(client);
}

// Containers that hold one element for each row.
gc::StatusOr<std::vector<std::int64_t>> ListIds(spanner::Client client) {
  std::vector<std::int64_t> ids;
  auto rows = client.ExecuteQuery(SQL);
  for (auto const& row : spanner::StreamOf<Row>(rows)) {
    if (!row) return row.status();
    ids.push_back(std::get<0>(*row));
  }
  return ids;
}
void LookupEach(spanner::Client client, std::vector<std::int64_t> const& ids) {
  for (auto id : ids) Lookup(client);  // expect: query-in-loop
}
void Collected(spanner::Client client) {
  auto ids = ListIds(client);
  if (!ids) return;
  std::sort(ids->begin(), ids->end());
  LookupEach(client, *ids);
  for (std::size_t index = 0; index < ids->size(); ++index) Lookup(client);  // expect: query-in-loop
  std::for_each(ids->begin(), ids->end(), [&](auto) { Lookup(client); });    // expect: query-in-loop
  while (!ids->empty()) {
    Lookup(client);  // expect: query-in-loop
    ids->pop_back();
  }
}
struct Order {
  Order(std::int64_t id) : id(id) {}
  std::int64_t id;
};
void ForEachRow(spanner::RowStream rows, std::function<void(spanner::Row const&)> const& visit) {
  for (auto const& row : rows)
    if (row) visit(*row);
}
void OtherContainers(spanner::Client client) {
  std::vector<Order> orders;
  std::vector<std::unique_ptr<Order>> pointers;
  std::map<std::int64_t, std::string> names;
  for (auto const& row : client.ExecuteQuery(SQL)) {
    orders.emplace_back(row->get<std::int64_t>(0).value());
    pointers.push_back(std::make_unique<Order>(row->get<std::int64_t>(0).value()));
    names[1] = *row->get<std::string>(1);
  }
  for (auto const& order : orders) Lookup(client);                         // expect: query-in-loop
  for (auto const& order : pointers) Lookup(client);                       // expect: query-in-loop
  for (auto at = names.begin(); at != names.end(); ++at) Lookup(client);  // expect: query-in-loop
  std::vector<spanner::Row> copies;
  ForEachRow(client.ExecuteQuery(SQL), [&](spanner::Row const& row) { copies.push_back(row); });
  for (auto const& copy : copies) Lookup(client);  // expect: query-in-loop
}
void RawRows(spanner::Client client, Stub& stub, grpc::ClientContext& context, v1::ExecuteSqlRequest const& request) {
  v1::ResultSet result;
  if (!stub.ExecuteSql(&context, request, &result).ok()) return;
  for (auto const& row : result.rows()) Lookup(client);                      // expect: query-in-loop
  for (int index = 0; index < result.rows_size(); ++index) Lookup(client);  // expect: query-in-loop
}
void Chunked(spanner::Client client, std::vector<std::string> shards) {
  auto ids = ListIds(client).value();
  for (std::size_t start = 0; start < ids.size(); start += 100) {
    spanner::KeySet keys;
    for (auto index = start; index < ids.size() && index < start + 100; ++index) keys.AddKey(spanner::MakeKey(ids[index]));
    (void)client.Read("T", keys, {"A"});
  }
  for (int attempt = 0; attempt < 3; ++attempt) {
    if (ids.empty()) return;
    Lookup(client);
  }
  for (auto const& shard : shards) Lookup(client);
  std::vector<std::vector<std::int64_t>> batches;
  std::map<std::int64_t, std::vector<std::int64_t>> groups;
  std::vector<std::int64_t> batch;
  for (auto id : ids) {
    groups[id % 4].push_back(id);
    batch.push_back(id);
    if (batch.size() == 100) batches.push_back(std::move(batch));
  }
  for (auto const& full_batch : batches) Lookup(client);
  for (auto const& group : groups) Lookup(client);
}
void CopiedAtOnce(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  std::vector<gc::StatusOr<spanner::Row>> copies(rows.begin(), rows.end());
  for (auto const& copy : copies) Lookup(client);  // expect: query-in-loop
  client.Commit([&](spanner::Transaction txn) -> Attempt {
    auto table = client.Read(txn, "T", spanner::KeySet::All(), {"A"});
    std::vector<gc::StatusOr<spanner::Row>> all(table.begin(), table.end());  // expect: long-transaction
    return spanner::Mutations{};
  });
}
