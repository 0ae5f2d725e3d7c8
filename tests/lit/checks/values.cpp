// How the analysis tracks values, pointers and callables.
// RUN: %verify %s %t
#include "prelude.h"

struct RowIterator {
  void Stop();
};
RowIterator Query();
std::unique_ptr<RowIterator> QueryUnique(int);

void Ranges(int n) {
  auto rows = Query();
  if (n > 1 && n == 1) return;
  for (int i = 0; i < n; ++i)
    if (n < 0) return;
  if (n > 0) rows.Stop();
  if (n < 1) rows.Stop();
}
void Pointee(std::vector<RowIterator>& kept) {
  auto rows = QueryUnique(1);
  kept.push_back(std::move(*rows));
}
void OverPointee() {
  auto rows = QueryUnique(1);  // fix: unstopped-iterator
  *rows = Query();
  rows->Stop();
}
struct Deleter {
  template <class T> void operator()(T* held) const { held->Stop(); }
};
struct Other {
  void Stop() {}
};
void GenericDeleter(Other* other) {
  std::unique_ptr<Other, Deleter> first(other);
  auto rows = Query();
  std::unique_ptr<RowIterator, Deleter> second(&rows);
}
template <class F> void Run(F f) { f(); }
auto const two_lambdas = [](auto) {
  auto rows = Query();
  Run([] {});
  Run([&] { rows.Stop(); });
};
void Instantiates() { two_lambdas(1); }

// A status that only an opaque function tests suppresses the leak in the factory, but not in its caller.
struct Adaptor {
  Adaptor(grpc::Status const&);
  explicit operator bool() const;
  gc::Status Consume();
};
gc::StatusOr<v1::Session> Create(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (Adaptor adaptor = stub.CreateSession(&context, {}, &session)) {
  } else {
    return adaptor.Consume();
  }
  return session;
}
void Leaks(Stub& stub) { auto session = Create(stub); }  // expect: missing-defer

spanner::Database FromEnvironment() {
  auto get = [](char const* name) {
    auto const* value = std::getenv(name);
    if (value == nullptr) throw std::runtime_error(name);
    return std::string(value);
  };
  return {get("P"), get("I"), get("D")};
}
void Dropped() { spanner::Client(spanner::MakeConnection(FromEnvironment())).Commit(spanner::Mutations{}); }  // fix: non-singleton-client

void Task() { spanner::Client(spanner::MakeConnection(DB)).Commit(spanner::Mutations{}); }  // fix: per-request-client
void Poll(void (*task)()) {
  while (Unknown()) task();
}
void Worker(spanner::Database db) {
  spanner::Client client(spanner::MakeConnection(db));  // expect: per-request-client
  for (;;) client.Commit(spanner::Mutations{});
}
void Start(std::map<int, std::string> names) {
  std::thread(Poll, Task).detach();
  spanner::Database const db(names[0], names[1], names[2]);
  for (int i = 0; i != 4; ++i) std::thread(Worker, db).detach();
}

void Builder(spanner::Client client) {
  spanner::InsertMutationBuilder builder("T", {"A"});
  client.Commit([&](spanner::Transaction const&) -> Attempt {
    builder.EmplaceRow(1);  // expect: retry-unsafe
    builder.EmplaceRow(2);
    return spanner::Mutations{std::move(builder).Build()};
  });
}

// A guard would be canceled twice, or not be canceled at a release that the analysis considers unreachable.
void Refilled(bool again) {
  auto rows = QueryUnique(1);  // fix: unstopped-iterator
  if (Unknown()) return;
  if (again) {
    rows->Stop();
    *rows = Query();
  }
  rows->Stop();
}
void Unreached(int n) {
  auto rows = Query();  // fix: unstopped-iterator
  if (n < 0)
    if (n > 0) rows.Stop();
}

void Reals(double share) {
  auto rows = Query();
  if (share < 0.5 || share > 1) rows.Stop();
  if (share >= 0.5 && share <= 1) rows.Stop();
}
void Mirrored(int a, int b) {
  auto rows = Query();
  if (a == b) rows.Stop();
  if (b != a) rows.Stop();
}
void Statuses(gc::Status status) {
  auto rows = Query();
  if (status == gc::Status()) rows.Stop();
  if (!status.ok()) rows.Stop();
}

gc::Status ByAMacro(Stub& stub) {
  grpc::ClientContext context;
  v1::Session session;
  if (Adaptor adaptor = stub.CreateSession(&context, {}, &session)) {  // expect: missing-defer
  } else {
    return adaptor.Consume();
  }
  return {};
}
void CommittedOrNot(Stub& stub, std::string id) {
  grpc::ClientContext context, second;
  v1::CommitRequest commit;
  commit.set_transaction_id(id);
  if (Adaptor(stub.Commit(&context, commit, nullptr))) Unknown();
  else return;
  v1::ExecuteSqlRequest request;
  request.mutable_transaction()->set_id(id);
  stub.ExecuteSql(&second, request, nullptr);  // expect: use-after-finish
}

void Halves(spanner::Client& client, int size) {
  if (!client.Commit(spanner::Mutations{}) && size > 1) Halves(client, size / 2);
}
void LendsToARecursion(spanner::Database db, int size) {
  spanner::Client client(spanner::MakeConnection(db));  // expect: non-singleton-client
  Halves(client, size);
}

// The joins at the head of this loop cycle among equivalent states, in which `batch` has or lacks the fields of its value.
using Batch = std::vector<std::string>;
struct BatchQueue {
  std::optional<Batch> Pop() {
    if (batches.empty()) return {};
    auto next = std::move(batches.back());
    batches.pop_back();
    return next;
  }
  std::vector<Batch> batches;
};
void WriteBatch(Batch const& batch) {
  if (batch.empty()) return;
  for (auto const& item : batch)
    if (item.size()) Query().Stop();
}
void DrainQueue(BatchQueue& queue) {
  for (auto batch = queue.Pop(); batch.has_value(); batch = queue.Pop()) WriteBatch(*batch);
}

// A store may change another location than the one that it names, or truncate its value.
struct Flags {
  unsigned is_set : 1;
  int count, limit;
  bool is_done;
  union {
    int word;
    struct {
      short low, high;
    } halves;
  };
};
void BitFieldWraps(Flags flags) {
  auto rows = Query();  // fix: unstopped-iterator
  flags.is_set = 1, ++flags.is_set;
  if (!flags.is_set) return;
  rows.Stop();
}
void BitFieldTruncates(Flags flags, int number) {
  auto rows = Query();  // fix: unstopped-iterator
  flags.is_set = number;
  if (number == 2 && !flags.is_set) return;
  rows.Stop();
}
void BitFieldKeepsBoolean(Flags flags, bool is_set) {
  auto rows = Query();
  flags.is_set = is_set;
  if (is_set && !flags.is_set) return;
  rows.Stop();
}
void UnionMemberChanges(Flags flags) {
  auto rows = Query();  // fix: unstopped-iterator
  flags.word = 0, flags.halves.low = 1;
  if (flags.word) return;
  rows.Stop();
}
void UnionMemberIsOnlyRead(Flags flags) {
  auto rows = Query();
  flags.word = 0, flags.count = flags.halves.low;
  if (flags.word) return;
  rows.Stop();
}
void MemberPointerStores(Flags* flags, int Flags::*member) {
  auto rows = Query();  // fix: unstopped-iterator
  flags->count = 0, flags->*member = 1;
  if (flags->count) return;
  rows.Stop();
}
void MemberPointerHasOtherType(Flags* flags, int Flags::*member) {
  auto rows = Query();
  flags->is_done = false, flags->*member = 1;
  if (flags->is_done) return;
  rows.Stop();
}
void AssemblyStores(int number) {
  auto rows = Query();  // fix: unstopped-iterator
  number = 0;
  asm("" : "=r"(number));
  if (number) return;
  rows.Stop();
}
void PlacementNewStores(int number) {
  auto rows = Query();  // fix: unstopped-iterator
  number = 0, new (&number) int(1);
  if (number) return;
  rows.Stop();
}
void AtomicBuiltinStores(int number) {
  auto rows = Query();  // fix: unstopped-iterator
  number = 0, __atomic_store_n(&number, 1, __ATOMIC_SEQ_CST);
  if (number) return;
  rows.Stop();
}
void ElementsPointToVariables(int first, int second) {
  auto rows = Query();  // fix: unstopped-iterator
  first = 0;
  for (int* number : {&first, &second}) *number = 1;
  if (first) return;
  rows.Stop();
}
void NumberDiffersFromItself(double number) {
  auto rows = Query();  // fix: unstopped-iterator
  number /= number;
  if (number != number) return;
  rows.Stop();
}
struct FlagSetter {
  ~FlagSetter() { flag = true; }
  bool& flag;
};
void DestructorSetsFlag(bool flag) {
  auto rows = Query();  // fix: unstopped-iterator
  flag = false, FlagSetter{flag};
  if (flag) return;
  rows.Stop();
}
void DestructorRulesOutExit(bool flag) {
  auto rows = Query();
  flag = false, FlagSetter{flag};
  if (!flag) return;
  rows.Stop();
}

// An atomic flag keeps its value unless another thread can reach it.
struct AtomicGuard {
  ~AtomicGuard() { Stop(); }
  void Stop() {
    if (!is_stopped.exchange(true)) rows.Stop();
  }
  RowIterator& rows;
  std::atomic<bool> is_stopped{false};
};
void GuardWithAtomicFlag() {
  auto rows = Query();
  AtomicGuard guard{rows};
  if (Unknown()) return;
  guard.Stop();
}
void Watch(std::atomic<bool>* is_canceled);
void FlagIsSetByOpaqueCode() {
  std::atomic<bool> is_canceled;
  Watch(&is_canceled);
  is_canceled = false;
  auto rows = Query();  // fix: unstopped-iterator
  if (is_canceled) return;
  rows.Stop();
}
void FlagIsSetByThread() {
  std::atomic<bool> is_canceled{false};
  std::thread([&] { is_canceled = true; }).detach();
  if (is_canceled) return;
  auto rows = Query();  // fix: unstopped-iterator
  if (is_canceled) return;
  rows.Stop();
}
struct Cancelable {
  void Cancel() { is_canceled = true; }
  void Run() {
    is_canceled = false;
    auto rows = Query();  // fix: unstopped-iterator
    if (is_canceled) return;
    rows.Stop();
  }
  std::atomic<bool> is_canceled;
};
void FieldIsSetByThread() {
  Cancelable task{false};
  std::thread(&Cancelable::Cancel, &task).detach();
  task.is_canceled = false;
  auto rows = Query();  // fix: unstopped-iterator
  if (task.is_canceled) return;
  rows.Stop();
}
void FlagIsPassedByReference() {
  void WatchReference(std::atomic<bool>&);
  std::atomic<bool> is_canceled{false};
  WatchReference(is_canceled);
  if (is_canceled) return;
  auto rows = Query();  // fix: unstopped-iterator
  if (is_canceled) return;
  rows.Stop();
}

// Every spelling of a test for emptiness gives the same answer.
void SizeAgreesWithEmpty(std::vector<int> const& keys, std::string const& name) {
  auto rows = Query();
  if (!keys.empty() && (keys.size() == 0 || keys.size() < 1 || 0 >= keys.size() || !keys.size())) return;
  if (name.empty() && (name.size() != 0 || name.length() > 0 || 1 <= name.size() || name.size())) return;
  rows.Stop();
}
void SizeMayBeOne(std::vector<int> const& keys) {
  auto rows = Query();  // fix: unstopped-iterator
  if (!keys.empty() && keys.size() <= 1) return;
  rows.Stop();
}
