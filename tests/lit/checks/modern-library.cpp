// Every check sees through expected, tuples, ranges, coroutines and the other vocabulary types of C++23.
// REQUIRES: cxx23-library
// RUN: %verify %s %t --std c++23 --compiler c++
#include "prelude.h"
#include <expected>
#include <generator>
#include <ranges>
#include <set>

using Result = std::expected<void, gc::Status>;
Result ToResult(gc::Status status) {
  if (status.ok()) return {};
  return std::unexpected(std::move(status));
}
Result Update(spanner::Client& client, spanner::Transaction const& txn) {
  return ToResult(client.ExecuteDml(txn, SQL).status());
}

Result ChainSkipsCommit(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // expect: missing-defer
  return Update(client, txn).and_then([&] { return ToResult(client.Commit(txn, {}).status()); });
}
Result ChainRollsBack(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  return Update(client, txn)
      .and_then([&] { return Update(client, txn); })
      .transform([&] { (void)client.Commit(txn, {}); })
      .or_else([&](gc::Status status) -> Result {
        (void)client.Rollback(txn);
        return std::unexpected(status);
      });
}
std::expected<void, std::string> ErrorMappingRollsBack(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto result = Update(client, txn).transform_error([&](gc::Status const& status) {
    (void)client.Rollback(txn);
    return status.message();
  });
  if (result) (void)client.Commit(txn, {});
  return result;
}
void OptionalChainUsesFinished(spanner::Client client) {
  std::optional txn = spanner::MakeReadWriteTransaction();
  if (!client.Commit(*txn, {})) return;
  txn.transform([&](spanner::Transaction copy) { return client.ExecuteDml(copy, SQL).ok(); });  // expect: use-after-finish
}

void CallerCatchesValue(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();  // fix: missing-defer
  client.ExecuteDml(txn, SQL).value();
  client.Commit(txn, {});
}
void Catch(spanner::Client client) try {
  CallerCatchesValue(client);
} catch (std::exception const&) {
}
void NothingCatchesValue(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL).value();
  client.Commit(txn, {});
}
void CatchesAnotherType(spanner::Client client) {
  try {
    auto txn = spanner::MakeReadWriteTransaction();
    client.ExecuteDml(txn, SQL).value();
    client.Commit(txn, {});
  } catch (std::logic_error const&) {
  }
}
void HandlerRollsBack(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  try {
    Update(client, txn).value();
  } catch (std::bad_expected_access<gc::Status> const&) {
    client.Rollback(txn);
    return;
  }
  client.Commit(txn, {});
}

std::tuple<bool, spanner::Transaction> Begin(spanner::Client& client) {
  auto txn = spanner::MakeReadWriteTransaction();
  bool is_updated = client.ExecuteDml(txn, SQL).ok();
  return {is_updated, std::move(txn)};
}
void LeaksFromTuple(spanner::Client client) {
  auto [is_updated, txn] = Begin(client);  // expect: missing-defer
  if (is_updated) client.Commit(txn, {});
}
void TieReplacesFinished(spanner::Client client, spanner::Transaction txn) {
  client.Commit(std::move(txn), {});
  std::tie(std::ignore, txn) = Begin(client);
  client.Commit(txn, {});
}

void QueriesInView(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto& row : spanner::StreamOf<Row>(rows) | std::views::take(5))
    client.ExecutePartitionedDml(SQL);  // expect: query-in-loop
}
void QueriesForOtherRange(spanner::Client client, std::vector<int> const& shards) {
  for (int shard : shards | std::views::take(5)) client.ExecutePartitionedDml(SQL);
}
bool CountsAfterView(spanner::Client client) {
  auto rows = client.ExecuteQuery(SQL);
  for (auto& row : rows | std::views::take(1)) Unknown();
  return std::ranges::distance(rows) != 0;  // expect: stream-misuse
}
int ViewOwnsStream(spanner::Client client) {
  auto view = client.ExecuteQuery(SQL) | std::views::take(2);
  int count = 0;
  for (auto&& row : view) ++count;
  return count;
}
void MovesThroughView(spanner::Client client, spanner::Mutations pending, std::vector<int> keys) {
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    auto copied_keys = keys | std::views::as_rvalue | std::ranges::to<std::vector>();
    return pending | std::views::as_rvalue | std::ranges::to<std::vector>();  // expect: retry-unsafe
  });
}
void InsertsRanges(spanner::Client client, std::vector<int> keys, std::set<int> seen, std::vector<int> log) {
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    seen.insert_range(keys);
    log.append_range(keys);  // expect: retry-unsafe
    return spanner::Mutations{};
  });
}
void MovesThroughIterators(spanner::Client client, spanner::Mutations pending) {
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    spanner::Mutations batch;
    std::move(pending.begin(), pending.end(), std::back_inserter(batch));  // expect: retry-unsafe
    return batch;
  });
}

struct RowIterator {
  bool Next(this RowIterator& self);
  void Stop(this RowIterator& self);
};
RowIterator Query();
void ExplicitObjectLeaks() {
  auto rows = Query();  // expect: unstopped-iterator
  if (!rows.Next()) return;
  rows.Stop();
}
void CallbackStopsConditionally(std::optional<int> limit) {
  auto rows = Query();  // expect: unstopped-iterator
  limit.transform([&](int value) { return rows.Stop(), value; });
}
struct Finisher {
  RowIterator* rows;
  void operator()(this auto const& self) { self.rows->Stop(); }
};
void ExplicitObjectGuardStops() {
  auto rows = Query();
  absl::Cleanup guard = Finisher{&rows};
}

void LogIterator(RowIterator*) {}
void CleanupStopsNothing() {
  __attribute__((cleanup(LogIterator))) RowIterator rows = Query();  // expect: unstopped-iterator
}
void NullGuardStopsNothing() {
  auto rows = Query();  // expect: unstopped-iterator
  auto stop = [&](void*) { rows.Stop(); };
  std::unique_ptr<void, decltype(stop)> guard(nullptr, stop);
}
struct Reader {
  RowIterator rows = Query();
};
void ReadFirst(Reader&& reader = Reader()) { reader.rows.Next(); }
void DefaultArgumentLeaks() { ReadFirst(); }  // expect: unstopped-iterator

void JoinsInTransaction(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL);
  {
    std::jthread worker([](std::stop_token) { Unknown(); });
  }  // expect: long-transaction
  client.Commit(txn, {});
}
void WeakGuardRollsBack(spanner::Client client) {
  auto txn = std::make_shared<spanner::Transaction>(spanner::MakeReadWriteTransaction());
  absl::Cleanup guard = [&client, weak = std::weak_ptr(txn)] {
    if (auto strong = weak.lock()) client.Rollback(*strong);
  };
  client.ExecuteDml(*txn, SQL);
}

class UnitOfWork {
 public:
  explicit UnitOfWork(spanner::Client client);
  UnitOfWork(UnitOfWork&&) noexcept;
  ~UnitOfWork();
  bool Update();
  void Commit();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};
void PimplDestructorRollsBack(spanner::Client client) {
  UnitOfWork unit(client);
  UnitOfWork moved = std::move(unit);
  if (moved.Update()) moved.Commit();
}
void PimplIsUsedAfterCommit(spanner::Client client) {
  UnitOfWork unit(client);
  unit.Commit();
  unit.Update();  // expect: use-after-finish
}
struct UnitOfWork::Impl {
  spanner::Client client;
  spanner::Transaction txn = spanner::MakeReadWriteTransaction();
  bool is_finished = false;
  ~Impl() {
    if (!is_finished) client.Rollback(txn);
  }
};
UnitOfWork::UnitOfWork(spanner::Client client) : impl_(std::make_unique<Impl>(client)) {}
UnitOfWork::UnitOfWork(UnitOfWork&&) noexcept = default;
UnitOfWork::~UnitOfWork() = default;
bool UnitOfWork::Update() { return impl_->client.ExecuteDml(impl_->txn, SQL).ok(); }
void UnitOfWork::Commit() {
  impl_->is_finished = true;
  impl_->client.Commit(impl_->txn, {});
}

std::generator<int> YieldRows(spanner::Client client) {
  for (auto& row : client.ExecuteQuery(SQL)) co_yield row.ok();
}
std::generator<int> YieldDoubled(spanner::Client client) {
  for (int value : YieldRows(client)) co_yield 2 * value;
}
std::generator<int> YieldBatches(spanner::Client client) {
  int count = 0;
  for (auto& row : client.ExecuteQuery(SQL))
    if (++count % 100 == 0) co_yield count;
}
std::generator<int> YieldShards() {
  for (int shard = 0; shard < 4; ++shard) co_yield shard;
}
void QueriesForYieldedElements(spanner::Client client) {
  for (int value : YieldDoubled(client) | std::views::take(3))
    client.ExecutePartitionedDml(SQL);  // expect: query-in-loop
  for (int count : YieldBatches(client)) client.ExecutePartitionedDml(SQL);
  for (auto batch : YieldRows(client) | std::views::chunk(100)) client.ExecutePartitionedDml(SQL);
  for (int shard : YieldShards()) client.ExecutePartitionedDml(SQL);
}
auto QueriesInTransform(spanner::Client client) {
  return YieldRows(client) | std::views::transform([&](int) {
           return client.ExecutePartitionedDml(SQL).ok();  // expect: query-in-loop
         }) |
         std::ranges::to<std::vector>();
}
void QueriesForCollectedRows(spanner::Client client) {
  auto values = YieldRows(client) | std::ranges::to<std::vector>();
  for (auto batch : values | std::views::chunk(100)) client.ExecutePartitionedDml(SQL);
  for (int value : values | std::views::reverse) client.ExecutePartitionedDml(SQL);  // expect: query-in-loop
}
void QueriesInAlgorithm(spanner::Client client) {
  std::ranges::for_each(YieldRows(client), [&](int) { client.ExecutePartitionedDml(SQL); });  // expect: query-in-loop
}
std::generator<int> YieldFromReference(spanner::RowStream&& rows) {
  for (auto& row : spanner::StreamOf<Row>(rows)) co_yield row.ok();
}
std::generator<int> YieldFromValue(spanner::RowStream rows) {
  for (auto& row : rows) co_yield row.ok();
}
void IteratesOverGenerators(spanner::Client client) {
  auto owning = YieldFromValue(client.ExecuteQuery(SQL));
  for (int value : owning) Unknown();
  auto rows = client.ExecuteQuery(SQL);
  for (int value : YieldFromReference(std::move(rows))) Unknown();
  auto dangling = YieldFromReference(client.ExecuteQuery(SQL));
  for (int value : dangling) Unknown();  // expect: stream-misuse
}
std::generator<int> DestroyedAtYield() {
  auto rows = Query();  // expect: unstopped-iterator
  while (rows.Next()) co_yield 1;
  rows.Stop();
}
std::generator<int> GuardedAtYield() {
  auto rows = Query();
  absl::Cleanup guard = [&] { rows.Stop(); };
  while (rows.Next()) co_yield 1;
}

template <class T> struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_always final_suspend() noexcept;
    void return_value(T&&);
    void unhandled_exception();
  };
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  T await_resume();
};
struct Awaiter : std::suspend_always {};
Awaiter Sleep(int seconds);
Awaiter Schedule();
Task<gc::Status> UpdateOrRollBack(spanner::Client& client, spanner::Transaction txn) {
  auto result = client.ExecuteDml(txn, SQL);
  if (result) co_return gc::Status();
  client.Rollback(txn);
  co_return std::move(result).status();
}
Task<bool> AwaitsStatement(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  co_await Sleep(1);
  if (!(co_await UpdateOrRollBack(client, txn)).ok()) co_return false;
  co_await Schedule();
  co_return client.Commit(txn, {}).ok();
}
Task<bool> Pause() {
  co_await Sleep(1);
  co_return true;
}
Task<bool> AwaitsTimer(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL);
  co_await Pause();  // expect: long-transaction
  co_return client.Commit(txn, {}).ok();
}

Task<bool> FetchQuote();
Task<bool> Debit(spanner::Client& client, spanner::Transaction const& txn);
Task<bool> ComputeQuote() { co_return true; }
template <class Function> Awaiter Offload(Function function) { return {}; }
struct ReadyAwaiter : std::suspend_always {
  bool await_ready() const { return true; }
};
Task<bool> AwaitsOpaqueTask(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL);
  co_await ComputeQuote();
  co_await ReadyAwaiter();
  co_await FetchQuote();  // expect: long-transaction
  co_await Debit(client, txn);
  co_return client.Commit(txn, {}).ok();
}
template <class Function> struct Offloaded : std::suspend_always {
  Function function;
};
Task<bool> AwaitsLambda(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL);
  co_await Offload([] { Unknown(); });  // expect: long-transaction
  co_return client.Commit(txn, {}).ok();
}
Task<bool> AwaitsOwnStatement(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL);
  co_await Offloaded{{}, [&] { client.ExecuteDml(txn, SQL); }};
  co_return client.Commit(txn, {}).ok();
}

std::generator<int> YieldInTransaction(spanner::Client client, spanner::Transaction txn) {
  for (auto& row : client.ExecuteQuery(txn, SQL)) co_yield row.ok();
}
void GeneratorRunsAfterCommit(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto values = YieldInTransaction(client, txn) | std::views::take(3);
  client.Commit(txn, {});
  for (int value : values) Unknown();  // expect: use-after-finish
}
std::generator<int> ReturnsUnreadGenerator(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto values = YieldInTransaction(client, txn);
  client.Commit(txn, {});
  return values;
}
void ReadsReturnedGenerator(spanner::Client client) {
  for (int value : ReturnsUnreadGenerator(client)) Unknown();  // expect: use-after-finish
}
void GeneratorRunsBeforeCommit(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto values = YieldInTransaction(client, txn);
  std::this_thread::sleep_for(std::chrono::seconds(1));
  auto position = values.begin();
  std::this_thread::sleep_for(std::chrono::seconds(1));  // expect: long-transaction
  client.Commit(txn, {});
}
auto GeneratorOutlivesCallback(spanner::Client client) {
  std::optional<std::generator<int>> values;
  client.Commit([&](spanner::Transaction txn) -> Attempt {
    values.emplace(YieldInTransaction(client, txn));
    return spanner::Mutations{};
  });
  return std::ranges::to<std::vector>(*values);  // expect: use-after-finish
}
auto ViewRunsAfterCommit(spanner::Client client, std::vector<int> const& keys) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto results = keys | std::views::transform([&](int) { return client.ExecuteDml(txn, SQL).ok(); });
  client.Commit(txn, {});
  if (results.empty()) return std::vector<bool>();
  return results | std::ranges::to<std::vector>();  // expect: use-after-finish
}
auto ViewRunsBeforeCommit(spanner::Client client, std::vector<int> const& keys) {
  auto txn = spanner::MakeReadWriteTransaction();
  auto doubled = keys | std::views::transform([&](int key) { return 2 * key; });
  auto results = doubled | std::views::transform([&](int) { return client.ExecuteDml(txn, SQL).ok(); }) |
                 std::ranges::to<std::vector>();
  client.Commit(txn, {});
  return std::ranges::count(results, true) + std::ranges::count(doubled, 0);
}

void ComparatorOnlyInType() {
  using Less = decltype([](int, int) {
    RowIterator rows = Query();  // expect: unstopped-iterator
    return rows.Next();
  });
  std::set<int, Less>().insert(1);
}
