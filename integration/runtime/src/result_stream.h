// The streaming RPC of a query. It assembles rows from the messages, and
// resumes after a transient error.
//
// A resumed stream repeats every message after its resume token. Messages are
// therefore buffered until the next token, and only then become rows.

#ifndef SPANNER_RUNTIME_RESULT_STREAM_H
#define SPANNER_RUNTIME_RESULT_STREAM_H

#include "retry.h"
#include "transaction_attempt.h"
#include <deque>

namespace spanner_runtime::internal {

class ResultStream {
public:
  /// `attempt` is null unless the query belongs to a Transaction.
  ResultStream(std::shared_ptr<Lease> lease, v1::ExecuteSqlRequest request,
               CallSetup const &setup,
               std::shared_ptr<TransactionAttempt> attempt = nullptr);
  ResultStream(ResultStream const &) = delete;
  ResultStream &operator=(ResultStream const &) = delete;
  ~ResultStream();

  /// Reads the next message or the end of the stream, which must not have
  /// ended. Sets `metadata` if the message has it.
  void ReadMessage(v1::ResultSetMetadata &metadata);
  /// Removes and returns the next complete row, if there is one.
  std::optional<Row> TakeRow();

  /// Set once the stream has ended. Rows may remain.
  std::optional<Status> const &final_status() const { return final_status_; }

private:
  void StartRpc();
  Status FinishRpc();
  void BufferMessage(v1::PartialResultSet message);
  void FlushBuffer();

  std::shared_ptr<Lease> lease_;
  std::shared_ptr<TransactionAttempt> attempt_;
  /// Has the latest resume token.
  v1::ExecuteSqlRequest request_;
  RetryingCall call_;
  std::unique_ptr<grpc::ClientContext> context_;
  std::unique_ptr<grpc::ClientReaderInterface<v1::PartialResultSet>> reader_;
  std::optional<Status> final_status_;

  /// The messages after the latest resume token.
  std::vector<v1::PartialResultSet> buffer_;
  std::size_t buffer_bytes_ = 0;
  /// False from an overflow of the buffer until the next resume token.
  bool is_resumable_ = true;

  std::deque<google::protobuf::Value> values_;
  bool last_is_chunk_ = false;
  int column_count_ = 0;
};

} // namespace spanner_runtime::internal

#endif // SPANNER_RUNTIME_RESULT_STREAM_H
