// Resources that count their releases.

#include "counting.h"
#include "exploration.h"
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <set>

namespace {

struct Resource {
  int Site;
  int ReleaseCount = 0;
};

/// The acquisition sites that have each defect in at least one run.
std::set<int> LeakedSites, DoubleReleaseSites, UseAfterReleaseSites,
    AdvanceAfterReleaseSites;
std::set<int> AcquiredSites, EnteredCatchClauses;

std::vector<Resource> Resources;
/// A hash of the observable behavior of every run, except for releases.
uint64_t BehaviorHash;
std::jmp_buf FatalTarget;

void recordBehavior(int Value) {
  BehaviorHash = BehaviorHash * 1000003 + Value + 1;
}

template <class T> T acquireResource(int Site) {
  recordBehavior(Site);
  Resources.push_back({Site});
  return {static_cast<int>(Resources.size()) - 1};
}

template <class T> StatusOr<T> tryAcquireResource(int Site) {
  return UnknownBool() ? StatusOr<T>(Failure()) : acquireResource<T>(Site);
}

void recordIfReleased(int Id, std::set<int> &Sites) {
  if (Resources.at(Id).ReleaseCount != 0)
    Sites.insert(Resources[Id].Site);
}

bool useResource(int Id) {
  recordIfReleased(Id, UseAfterReleaseSites);
  return HasMore();
}

bool advanceResource(int Id) {
  recordIfReleased(Id, AdvanceAfterReleaseSites);
  return useResource(Id);
}

void releaseResource(int Id) {
  recordIfReleased(Id, DoubleReleaseSites);
  ++Resources[Id].ReleaseCount;
}

void runProgram(Program *Function, int Flags, int N) {
  static ResourceStore Store;
  Store = {};
  Resources.clear();
  // Resources that are open when Fatal() is called are not leaks.
  if (setjmp(FatalTarget))
    return;
  try {
    recordBehavior(Function(Flags & 1, Flags & 2, Flags & 4, N, Store).ok());
  } catch (...) {
    recordBehavior(2);
  }
  const auto ReleaseAll = [](auto &Container) {
    for (auto &Element : Container)
      Finish(Element);
  };
  ReleaseAll(Store.rows);
  ReleaseAll(Store.cursors);
  ReleaseAll(Store.leases);
  ReleaseAll(Store.txns);
  for (const Resource &Acquired : Resources) {
    AcquiredSites.insert(Acquired.Site);
    if (Acquired.ReleaseCount == 0)
      LeakedSites.insert(Acquired.Site);
  }
}

void printNumbers(const char *Name, const std::set<int> &Numbers) {
  std::printf(R"(, "%s": [)", Name);
  const char *Separator = "";
  for (const int Number : Numbers)
    std::printf("%s%d", std::exchange(Separator, ", "), Number);
  std::printf("]");
}

void exploreProgram(int Number, Program *Function) {
  long RunCount = 0;
  for (int Flags = 0; Flags != 8; ++Flags)
    for (int N = -1; N <= 3; ++N)
      ForEachDecisionSequence([&] {
        ++RunCount;
        runProgram(Function, Flags, N);
      });
  std::printf(R"({"number": %d, "run_count": %ld, "behavior_hash": %ju)",
              Number, RunCount, uintmax_t{BehaviorHash});
  printNumbers("acquired", AcquiredSites);
  printNumbers("leaked", LeakedSites);
  printNumbers("released_twice", DoubleReleaseSites);
  printNumbers("used_after_release", UseAfterReleaseSites);
  printNumbers("advanced_after_release", AdvanceAfterReleaseSites);
  printNumbers("entered_catch_clauses", EnteredCatchClauses);
  std::puts("}");
}

} // namespace

void Explore(int Number, Program *Function) {
  RunInChildProcess([&] { exploreProgram(Number, Function); });
}

Status Step() { return UnknownBool() ? Failure() : Status(); }
StatusOr<int> Fetch() { return UnknownBool() ? StatusOr<int>(Failure()) : 1; }
void Work(int Value) { recordBehavior(Value); }
void RecordCatch(int Clause) { EnteredCatchClauses.insert(Clause); }
void Fatal() { std::longjmp(FatalTarget, 1); }

#define DEFINE_ACQUIRE_FUNCTIONS(T, ByValue, Unique, Try)                      \
  T ByValue(int Site) { return acquireResource<T>(Site); }                     \
  std::unique_ptr<T> Unique(int Site) {                                        \
    return std::make_unique<T>(acquireResource<T>(Site));                      \
  }                                                                            \
  StatusOr<T> Try(int Site) { return tryAcquireResource<T>(Site); }

DEFINE_ACQUIRE_FUNCTIONS(RowIterator, Query, QueryUnique, TryQuery)
bool RowIterator::Next() { return advanceResource(id); }
void RowIterator::Stop() { releaseResource(id); }

namespace db {
DEFINE_ACQUIRE_FUNCTIONS(Cursor, Scan, ScanUnique, TryScan)
bool Cursor::Next() { return advanceResource(id); }
void Cursor::Close() { releaseResource(id); }

DEFINE_ACQUIRE_FUNCTIONS(Lease, Borrow, BorrowUnique, TryBorrow)
bool Lease::Ping() { return useResource(id); }
void Lease::Release() { releaseResource(id); }
void GiveBack(Lease &BorrowedLease) { releaseResource(BorrowedLease.id); }

DEFINE_ACQUIRE_FUNCTIONS(Txn, Begin, BeginUnique, TryBegin)
bool Txn::Write() { return useResource(id); }
void Txn::Rollback() { releaseResource(id); }
Status Txn::Commit() {
  recordBehavior(3);
  releaseResource(id);
  return Step();
}
} // namespace db
