// Streaming queries on a SessionPool.
//
//   auto rows = Query(pool, request);
//   while (auto row = rows.Next())
//     Use(*row);
//   return rows.status();

#ifndef SPANNER_RUNTIME_ROW_ITERATOR_H
#define SPANNER_RUNTIME_ROW_ITERATOR_H

#include "spanner_runtime/stub_channel.h"
#include <optional>

namespace spanner_runtime {

namespace internal {
class ResultStream;
} // namespace internal

/// One value for each column, in Spanner's wire encoding.
using Row = std::vector<google::protobuf::Value>;

/// A running query. It holds its session until the last row, an error, Stop()
/// or its destruction, whichever is first. After a transient error it resumes
/// the query, so that no row is lost or repeated. Not thread-safe.
class RowIterator {
public:
  /// Sends `request` on the session of `lease`, and waits for the first reply.
  RowIterator(std::shared_ptr<Lease> lease,
              google::spanner::v1::ExecuteSqlRequest request,
              CallSetup const &setup = {});
  /// Constructs an iterator that has no rows and the given `status`.
  explicit RowIterator(Status status);
  RowIterator(RowIterator &&) noexcept;
  RowIterator &operator=(RowIterator &&) noexcept;
  ~RowIterator();

  /// Returns the next row, or std::nullopt after the last row, an error or
  /// Stop(). status() distinguishes an error.
  std::optional<Row> Next();

  /// Cancels the query if it is still running. Idempotent.
  void Stop();

  /// The error that ended the stream, if any. Stopping early is not an error.
  Status const &status() const { return status_; }

  /// The columns' names and types.
  google::spanner::v1::ResultSetMetadata const &metadata() const {
    return metadata_;
  }

private:
  friend class Transaction;
  explicit RowIterator(std::unique_ptr<internal::ResultStream> stream);
  /// If the stream has ended, stores its status, stops and returns true.
  bool StopIfEnded();

  std::unique_ptr<internal::ResultStream> stream_;
  Status status_;
  google::spanner::v1::ResultSetMetadata metadata_;
};

/// Borrows a session and runs `request` on it as a single-use read. If the
/// server has lost that session, retries on another.
RowIterator Query(SessionPool &pool,
                  google::spanner::v1::ExecuteSqlRequest const &request,
                  CallSetup const &setup = {},
                  CallSite site = CallSite::Here());

} // namespace spanner_runtime

#endif // SPANNER_RUNTIME_ROW_ITERATOR_H
