// Records the trace of a program: the database of each statement, the committed
// mutations, and the acquisition, uses and release of each resource.

#include "tracing.h"
#include "counting.h"
#include "exploration.h"
#include <cstdio>
#include <cstdlib>
#include <pthread.h>

namespace {

struct RunState {
  /// Each event ends with a semicolon.
  std::string Events;
  int ResourceCount = 0;
  int TenantCount = 0;
  int ClockSeconds = 0;
  int OpenStreamCount = 0;
  /// A fix may reduce the connections, and the row streams open during a wait.
  int ConnectionCount = 0;
  int IdleStreamCount = 0;
  bool AbortsFirstAttempt = false;
  bool HasRunCallback = false;
} Current;

void recordEvent(const std::string &Event) { Current.Events += Event + ";"; }

/// Returns the number of a new resource in \p Database.
std::string acquireResource(const std::string &Database) {
  const std::string Id = std::to_string(Current.ResourceCount++);
  recordEvent("acquire " + Id + " " + Database);
  return Id;
}

void recordCommit(const std::string &Database,
                  const spanner::Mutations &Mutations) {
  std::string Event = "commit " + Database;
  for (const spanner::Mutation &Mutation : Mutations)
    Event += " " + Mutation.key;
  recordEvent(Event);
}

/// Runs \p Program once, and returns the run as a member of a JSON object.
std::string traceRun(void (*Program)(bool, bool, int), int Flags, int N,
                     bool AbortsFirstAttempt) {
  Current = {};
  Current.AbortsFirstAttempt = AbortsFirstAttempt;
  try {
    Program(Flags & 1, Flags & 2, N);
  } catch (...) {
    recordEvent("exception");
  }
  return "\"a=" + std::to_string(Flags & 1) +
         " b=" + std::to_string(Flags >> 1) + " n=" + std::to_string(N) +
         " decisions=" + GetDecisions() +
         (AbortsFirstAttempt ? " aborted" : "") + "\": [\"" + Current.Events +
         "\", " + std::to_string(Current.ConnectionCount) + ", " +
         std::to_string(Current.IdleStreamCount) + "]";
}

} // namespace

void tracing::Trace(int Number, void (*Program)(bool, bool, int)) {
  RunInChildProcess([&] {
    std::string Runs;
    for (int Flags = 0; Flags != 4; ++Flags)
      for (const int N : {0, 3})
        for (const bool Aborts : {false, true})
          if (!Aborts || Current.HasRunCallback)
            ForEachDecisionSequence([&] {
              Runs += Runs.empty() ? "" : ", ";
              Runs += traceRun(Program, Flags, N, Aborts);
            });
    std::printf("{\"number\": %d, \"runs\": {%s}}\n", Number, Runs.c_str());
  });
}

std::string GetTenant(int Index) { return "tenant-" + std::to_string(Index); }
std::string ReadNextTenant() { return GetTenant(Current.TenantCount++); }
void Print(std::string_view Text) { recordEvent("print " + std::string(Text)); }
void Print(std::size_t Number) { Print(std::to_string(Number)); }

int OpenStream() { return std::stoi(acquireResource("stream")); }
bool ReadStream(int Id) {
  recordEvent("use " + std::to_string(Id) + " stream");
  return HasMore();
}
void CloseStream(int Id) {
  recordEvent("release " + std::to_string(Id) + " stream");
}

// With --wrap=NAME, the linker sends the program's calls of NAME to these.
extern "C" {
int __wrap_usleep(useconds_t /*Microseconds*/) {
  recordEvent("wait");
  Current.IdleStreamCount += Current.OpenStreamCount;
  return 0;
}

// One thread runs at a time, so a mutex that is locked stays locked.
int __wrap_pthread_mutex_lock(pthread_mutex_t *Mutex) {
  if (pthread_mutex_trylock(Mutex) != 0) {
    std::fputs("deadlock\n", stderr);
    std::abort();
  }
  return 0;
}

// This is std::chrono::system_clock::now(), in nanoseconds.
std::int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() {
  return Current.ClockSeconds++ * std::int64_t{1'000'000'000};
}
}

namespace google::cloud::spanner {

class Connection {
public:
  std::string Database;
};

Database::Database(std::string Project, std::string Instance, std::string Name)
    : name_(Project + "/" + Instance + "/" + Name) {}
std::string Database::FullName() const { return name_; }

std::shared_ptr<Connection> MakeConnection(const Database &Target) {
  ++Current.ConnectionCount;
  return GetConnection(Target.FullName().c_str());
}

SqlStatement::SqlStatement(std::string Sql) : sql_(std::move(Sql)) {}
const std::string &SqlStatement::sql() const { return sql_; }

Transaction MakeReadWriteTransaction() {
  Transaction Result;
  Result.id_ = std::make_shared<std::string>();
  return Result;
}

Row::Row(std::string Value) : value_(std::move(Value)) {}
RowStreamIterator::RowStreamIterator(StatusOr<Row> *Position)
    : row_(Position) {}
StatusOr<Row> &RowStreamIterator::operator*() { return *row_; }
RowStreamIterator &RowStreamIterator::operator++() {
  ++row_;
  return *this;
}
bool operator!=(const RowStreamIterator &Left, const RowStreamIterator &Right) {
  return Left.row_ != Right.row_;
}

// The values are too long for a string's inline buffer.
RowStream::RowStream()
    : rows_{Row("the value in the first row"),
            Row("the value in the second row")} {
  ++Current.OpenStreamCount;
}
RowStream::~RowStream() { --Current.OpenStreamCount; }
RowStreamIterator RowStream::begin() { return RowStreamIterator(rows_.data()); }
RowStreamIterator RowStream::end() {
  return RowStreamIterator(rows_.data() + rows_.size());
}

Client::Client(std::shared_ptr<Connection> SharedConnection)
    : connection_(std::move(SharedConnection)) {}
// A call on a destroyed client then crashes, as one on a moved client does.
Client::~Client() { connection_.reset(); }

StatusOr<DmlResult> Client::ExecutePartitionedDml(SqlStatement Statement) {
  recordEvent("statement " + connection_->Database + " " + Statement.sql());
  return DmlResult();
}

RowStream Client::ExecuteQuery(SqlStatement Statement) {
  ExecutePartitionedDml(std::move(Statement));
  return {};
}

StatusOr<DmlResult> Client::ExecuteDml(Transaction Txn,
                                       SqlStatement Statement) {
  if (Txn.id_->empty())
    *Txn.id_ = acquireResource(connection_->Database);
  recordEvent("use " + *Txn.id_ + " " + connection_->Database);
  ExecutePartitionedDml(std::move(Statement));
  return UnknownBool() ? StatusOr<DmlResult>(Failure()) : DmlResult();
}

Status Client::Rollback(Transaction Txn) {
  const std::string Database = connection_->Database;
  if (!Txn.id_->empty())
    recordEvent("release " + *Txn.id_ + " " + Database);
  return {};
}

StatusOr<CommitResult> Client::Commit(Transaction Txn,
                                      Mutations BufferedMutations) {
  Rollback(std::move(Txn));
  if (UnknownBool())
    return Failure();
  recordCommit(connection_->Database, BufferedMutations);
  return CommitResult();
}

StatusOr<CommitResult>
Client::Commit(const std::function<StatusOr<Mutations>(Transaction)> &Mutator) {
  Current.HasRunCallback = true;
  if (Current.AbortsFirstAttempt)
    Mutator(MakeReadWriteTransaction());
  return Commit(MakeReadWriteTransaction(),
                Mutator(MakeReadWriteTransaction()).value());
}

} // namespace google::cloud::spanner

std::shared_ptr<spanner::Connection> GetConnection(const char *Database) {
  return std::make_shared<spanner::Connection>(spanner::Connection{Database});
}
