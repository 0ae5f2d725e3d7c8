// The API that the programs of generator.py call. The functions that are not
// inline are defined in counting.cc, which is not analyzed.
#pragma once

#include "google/cloud/status_or.h"
#include <memory>
#include <optional>
#include <utility>
#include <vector>

using google::cloud::Status;
using google::cloud::StatusOr;

// Each resource is counted under the number of the site that acquired it.
struct RowIterator {
  bool Next();
  void Stop();
  int id;
};
RowIterator Query(int site);
std::unique_ptr<RowIterator> QueryUnique(int site);
StatusOr<RowIterator> TryQuery(int site);

namespace db {
struct Cursor {
  bool Next();
  void Close();
  int id;
};
Cursor Scan(int site);
std::unique_ptr<Cursor> ScanUnique(int site);
StatusOr<Cursor> TryScan(int site);

struct Lease {
  bool Ping();
  void Release();
  int id;
};
Lease Borrow(int site);
std::unique_ptr<Lease> BorrowUnique(int site);
StatusOr<Lease> TryBorrow(int site);
void GiveBack(Lease &lease);

struct Txn {
  bool Write();
  Status Commit();
  void Rollback();
  int id;
};
Txn Begin(int site);
std::unique_ptr<Txn> BeginUnique(int site);
StatusOr<Txn> TryBegin(int site);
} // namespace db

// These return unknown values. Explore() enumerates every combination of them.
bool UnknownBool(int id = 0);
bool HasMore();
Status Step();
StatusOr<int> Fetch();

void Work(int value);
void RecordCatch(int clause);
[[noreturn]] void Fatal();

inline Status Failure() {
  return Status(google::cloud::StatusCode::kUnknown, "");
}

struct Error {};
struct Timeout : Error {};
struct UnrelatedError {};

inline void Require(bool condition) {
  if (!condition)
    throw Timeout();
}

#define RETURN_IF_ERROR(call)                                                  \
  do {                                                                         \
    if (Status status = (call); !status.ok())                                  \
      return status;                                                           \
  } while (false)

#define ASSIGN_OR_RETURN(name, call)                                           \
  auto name##_or = (call);                                                     \
  if (!name##_or)                                                              \
    return std::move(name##_or).status();                                      \
  auto name = *std::move(name##_or)

inline void Finish(RowIterator &rows) { rows.Stop(); }
inline void Finish(db::Cursor &cursor) { cursor.Close(); }
inline void Finish(db::Lease &lease) { db::GiveBack(lease); }
inline void Finish(db::Txn &txn) { txn.Rollback(); }

template <class T> class Guard {
public:
  explicit Guard(T *resource) : resource_(resource) {}
  Guard(const Guard &) = delete;
  ~Guard() {
    if (resource_)
      Finish(*resource_);
  }
  void Dismiss() { resource_ = nullptr; }

private:
  T *resource_;
};

struct Finisher {
  template <class T> void operator()(T *resource) const { Finish(*resource); }
};

// The caller of a program releases the resources that the program stores here.
struct ResourceStore {
  std::vector<RowIterator> rows;
  std::vector<db::Cursor> cursors;
  std::vector<db::Lease> leases;
  std::vector<db::Txn> txns;
};

using Program = Status(bool a, bool b, bool c, int n, ResourceStore &store);

// Runs `program` on every input, and prints the results as one line of JSON.
void Explore(int number, Program *program);
