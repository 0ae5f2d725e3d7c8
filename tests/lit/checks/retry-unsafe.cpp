// Counters, flags and irreversible calls in a Commit callback.
// RUN: %verify %s %t
#include "prelude.h"
#include <sstream>

spanner::Mutation MakeRow(std::int64_t id) { return spanner::MakeInsertMutation("T", {"Id"}, id); }
void LogAttempt(int attempt) { std::clog << "attempt " << attempt; }
gc::Status MakeError(std::string text) { return gc::Status(gc::StatusCode::kNotFound, text); }

void CountsAttempts(spanner::Client client, std::atomic<int>& total) {
  int late = 0, logged = 0, failures = 0, remaining = 3, tagged = 0;
  client.Commit([&](spanner::Transaction const& txn) -> Attempt {
    if (Unknown()) return MakeError("cancelled");
    LogAttempt(++logged);
    total.fetch_add(1);
    if (--remaining == 0) return MakeError(std::to_string(logged));
    tagged += 1;
    auto result = client.ExecuteDml(txn, SQL, gc::Options{}.set<spanner::RequestTagOption>(std::to_string(tagged)));
    late++;
    if (!result) {
      ++failures;
      return result.status();
    }
    return spanner::Mutations{MakeRow(1)};
  });
}
void CountsWork(spanner::Client client, std::atomic<int>& bytes) {
  int updated = 0, rows = 0, large = 0;
  client.Commit([&](spanner::Transaction const& txn) -> Attempt {
    bytes += 8;  // expect: retry-unsafe
    auto result = client.ExecuteDml(txn, SQL);
    if (!result) return result.status();
    ++updated;                                // expect: retry-unsafe
    if (result->RowsModified() > 9) ++large;  // expect: retry-unsafe
    for (auto const& row : client.ExecuteQuery(txn, SQL)) ++rows;  // expect: retry-unsafe
    return spanner::Mutations{};
  });
}
class Sequences {
 public:
  void SendsCounters(spanner::Client client, std::atomic<std::int64_t>& shared) {
    std::int64_t parameter = 0, text = 0, built = 0;
    client.Commit([&](spanner::Transaction const& txn) -> Attempt {
      ++parameter;  // expect: retry-unsafe
      ++text;       // expect: retry-unsafe
      ++built;      // expect: retry-unsafe
      ++version_;   // expect: retry-unsafe
      auto const id = shared.fetch_add(1);  // expect: retry-unsafe
      client.ExecuteDml(txn, spanner::SqlStatement("UPDATE T SET A = @a", {{"a", spanner::Value(parameter)}}));
      client.ExecuteDml(txn, spanner::SqlStatement("UPDATE T SET B = " + std::to_string(text)));
      spanner::InsertMutationBuilder builder("T", {"Id"});
      builder.EmplaceRow(built);
      return spanner::Mutations{MakeRow(id), MakeRow(TakeId()), MakeVersionRow(), builder.Build()};
    });
  }

 private:
  std::int64_t TakeId() { return next_id_++; }  // expect: retry-unsafe
  spanner::Mutation MakeVersionRow() const { return MakeRow(version_); }
  std::int64_t next_id_ = 0, version_ = 0;
};

enum class Outcome { kNone, kCreated, kUpdated };
bool Exists(spanner::Client client, spanner::Transaction txn);
void StaleFlags(spanner::Client client, std::string& reason, std::optional<std::int64_t>& owner) {
  bool found = false, changed = false, is_new = true;
  Outcome outcome = Outcome::kNone;
  client.Commit([&](spanner::Transaction const& txn) -> Attempt {
    auto rows = client.ExecuteQuery(txn, SQL);
    for (auto const& row : spanner::StreamOf<Row>(rows)) {
      if (!row) return row.status();
      found = true;                                          // expect: retry-unsafe
      if (std::get<0>(*row) > 0) owner = std::get<0>(*row);  // expect: retry-unsafe
    }
    if (Exists(client, txn)) is_new = false;  // expect: retry-unsafe
    auto result = client.ExecuteDml(txn, SQL);
    if (!result) return result.status();
    if (result->RowsModified() == 0) {
      reason = "no row";  // expect: retry-unsafe
      return spanner::Mutations{};
    }
    changed = true;  // expect: retry-unsafe
    if (result->RowsModified() == 1 || Unknown()) outcome = Outcome::kUpdated;  // expect: retry-unsafe
    return spanner::Mutations{};
  });
}
gc::Status Claim(spanner::Client client, spanner::Transaction txn, bool* claimed) {
  auto result = client.ExecuteDml(txn, SQL);
  if (!result) return result.status();
  if (result->RowsModified() != 0) *claimed = true;  // expect: retry-unsafe
  return gc::Status();
}
void StaleFlagInHelper(spanner::Client client) {
  bool claimed = false;
  client.Commit([&](spanner::Transaction const& txn) -> Attempt {
    RETURN_IF_ERROR(Claim(client, txn, &claimed));
    return spanner::Mutations{};
  });
}
Attempt CheckBalance(spanner::Client client, spanner::Transaction txn, bool& overdrawn, bool& any, int& mask) {
  auto rows = client.ExecuteQuery(txn, SQL);
  auto row = spanner::GetSingularRow(spanner::StreamOf<Row>(rows));
  if (!row) return row.status();
  if (std::get<0>(*row) < 0) overdrawn = true;  // expect: retry-unsafe
  any |= std::get<0>(*row) > 0;                 // expect: retry-unsafe
  mask |= 4;
  return spanner::Mutations{};
}
void StaleSingleRow(spanner::Client client, bool overdrawn, bool any, int mask) {
  client.Commit([&](spanner::Transaction txn) { return CheckBalance(client, txn, overdrawn, any, mask); });
}
void FreshFlags(spanner::Client client, bool dry_run, std::int64_t* output) {
  bool reset = false, both = false, skipped = false, missing = false, failed = false, done = false, warned = false;
  std::int64_t count = 0, largest = 0;
  client.Commit([&](spanner::Transaction const& txn) -> Attempt {
    reset = false;
    auto rows = client.ExecuteQuery(txn, SQL);
    for (auto const& row : spanner::StreamOf<Row>(rows)) {
      if (!row) return row.status();
      count = std::get<0>(*row);
      reset = true;
    }
    auto result = client.ExecuteDml(txn, SQL);
    if (!result) {
      failed = true;
      return result.status();
    }
    if (result->RowsModified() == 0) {
      missing = true;
      return MakeError("no row");
    }
    if (result->RowsModified() > 99) throw std::runtime_error("too many rows");
    if (result->RowsModified() == 1) both = true; else both = false;
    if (result->RowsModified() > 9 && !warned) warned = true;
    if (dry_run) skipped = true;
    if (output != nullptr) *output = result->RowsModified();
    done = true;
    return spanner::Mutations{};
  });
}

class TaskQueue {
 public:
  void Post(std::function<void()> task) { tasks_.push_back(std::move(task)); }

 private:
  std::deque<std::function<void()>> tasks_;
};
void OnlyOnce(spanner::Client client, std::promise<int>& promise, gc::promise<void>& signal, TaskQueue& queue,
              grpc::ServerWriter<v1::Session>* writer) {
  std::vector<std::function<void()>> after_commit;
  std::ostringstream text, numbers, cleared;
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    promise.set_value(1);           // expect: retry-unsafe
    signal.set_value();             // expect: retry-unsafe
    writer->Write(v1::Session());   // expect: retry-unsafe
    after_commit.push_back([] {});  // expect: retry-unsafe
    text << "a" << 1;               // expect: retry-unsafe
    numbers << 1;                   // expect: retry-unsafe
    queue.Post([] { LogAttempt(1); });
    std::promise<int> local;
    local.set_value(1);
    cleared.str("");
    cleared << "a";
    return spanner::Mutations{};
  });
}
void OnlyInOneAttempt(spanner::Client client, std::promise<void>& first, std::promise<void>& second,
                      std::promise<void>& later) {
  int attempt = 0;
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    if (attempt++ == 0) first.set_value();
    if (attempt == 2) second.set_value();
    if (attempt != 3) later.set_value();  // expect: retry-unsafe
    return spanner::Mutations{};
  });
}
void ResetByLoop(spanner::Client client, std::vector<int>& buckets, std::vector<int>& others) {
  int counts[4];
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    for (auto& bucket : buckets) bucket = 0;
    for (int index = 0; index != 4; ++index) counts[index] = 0;
    buckets[1] += 2;
    counts[1] += 2;
    others[1] += 2;  // expect: retry-unsafe
    return spanner::Mutations{};
  });
}
