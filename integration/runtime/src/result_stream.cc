#include "result_stream.h"

namespace spanner_runtime::internal {
namespace {

using google::protobuf::Value;

/// Appends the chunk `tail` to `head`, as result_set.proto specifies. Returns
/// false if their types cannot be merged.
bool MergeChunks(Value &head, Value &tail) {
  if (head.kind_case() != tail.kind_case())
    return false;
  if (head.kind_case() == Value::kStringValue) {
    head.mutable_string_value()->append(tail.string_value());
    return true;
  }
  if (head.kind_case() != Value::kListValue)
    return false;

  auto &head_values = *head.mutable_list_value()->mutable_values();
  auto &tail_values = *tail.mutable_list_value()->mutable_values();
  auto next = tail_values.begin();
  if (!head_values.empty() && next != tail_values.end()) {
    Value &last = *head_values.rbegin();
    bool const is_mergeable = last.kind_case() == Value::kStringValue ||
                              last.kind_case() == Value::kListValue;
    if (is_mergeable && !MergeChunks(last, *next++))
      return false;
  }
  for (; next != tail_values.end(); ++next)
    head_values.Add(std::move(*next));
  return true;
}

bool BeginsWrite(v1::ExecuteSqlRequest const &request) {
  return request.transaction().has_begin() &&
         !request.transaction().begin().has_read_only();
}

} // namespace

ResultStream::ResultStream(std::shared_ptr<Lease> lease,
                           v1::ExecuteSqlRequest request,
                           CallSetup const &setup,
                           std::shared_ptr<TransactionAttempt> attempt)
    : lease_(std::move(lease)), attempt_(std::move(attempt)),
      request_(std::move(request)),
      call_(MakeSessionCall(*lease_,
                            attempt_ || BeginsWrite(request_)
                                ? Access::kReadWrite
                                : Access::kRead,
                            setup)) {
  request_.set_session(lease_->session());
  StartRpc();
}

ResultStream::~ResultStream() {
  if (!reader_)
    return;
  // Finish() alone would hang while any message is unread.
  context_->TryCancel();
  for (v1::PartialResultSet unread; reader_->Read(&unread);) {
  }
  (void)FinishRpc();
}

void ResultStream::StartRpc() {
  context_ = std::make_unique<grpc::ClientContext>();
  call_.PrepareContext(*context_);
  reader_ = StubOf(*lease_).ExecuteStreamingSql(context_.get(), request_);
}

Status ResultStream::FinishRpc() {
  Status status = ToStatus(std::exchange(reader_, nullptr)->Finish());
  return attempt_ ? attempt_->ObserveStatus(std::move(status))
                  : lease_->Observe(std::move(status));
}

void ResultStream::ReadMessage(v1::ResultSetMetadata &metadata) {
  v1::PartialResultSet message;
  while (!reader_->Read(&message)) {
    Status status = FinishRpc();
    if (!is_resumable_ || !call_.WaitBeforeRetry(status)) {
      final_status_ = std::move(status);
      FlushBuffer();
      return;
    }
    buffer_.clear();
    buffer_bytes_ = 0;
    StartRpc();
  }

  // A resumed stream may repeat the metadata, without the transaction.
  if (message.has_metadata() && !metadata.has_row_type()) {
    metadata = std::move(*message.mutable_metadata());
    column_count_ = metadata.row_type().fields_size();
    // Resending the original selector would begin a second transaction.
    if (request_.transaction().has_begin())
      request_.mutable_transaction()->set_id(metadata.transaction().id());
  }
  if (attempt_)
    attempt_->ObserveToken(kStreamTokenField.Get(message));
  BufferMessage(std::move(message));
}

void ResultStream::BufferMessage(v1::PartialResultSet message) {
  bool const has_token = !message.resume_token().empty();
  if (has_token) {
    request_.set_resume_token(message.resume_token());
    call_.ResetBackoff();
    is_resumable_ = true;
  } else if (is_resumable_) {
    buffer_bytes_ += message.ByteSizeLong();
    is_resumable_ =
        buffer_bytes_ <=
        StubChannel::FromLease(*lease_).options().resume_buffer_bytes;
  }
  buffer_.push_back(std::move(message));
  if (has_token || !is_resumable_)
    FlushBuffer();
}

/// Moves the values of the buffered messages to `values_`.
void ResultStream::FlushBuffer() {
  buffer_bytes_ = 0;
  for (v1::PartialResultSet &message : std::exchange(buffer_, {})) {
    for (Value &value : *message.mutable_values()) {
      if (!last_is_chunk_) {
        values_.push_back(std::move(value));
      } else if (!MergeChunks(values_.back(), value)) {
        final_status_ = Status(StatusCode::kInternal,
                               "the chunks of a value have incompatible types");
        return;
      }
      last_is_chunk_ = false;
    }
    if (!message.values().empty())
      last_is_chunk_ = message.chunked_value();
  }

  bool const has_partial_row =
      last_is_chunk_ ||
      (column_count_ == 0 ? !values_.empty()
                          : std::ssize(values_) % column_count_ != 0);
  if (final_status_ && final_status_->ok() && has_partial_row)
    final_status_ =
        Status(StatusCode::kInternal, "the result ended within a row");
}

std::optional<Row> ResultStream::TakeRow() {
  if (column_count_ == 0 ||
      std::ssize(values_) - (last_is_chunk_ ? 1 : 0) < column_count_)
    return std::nullopt;
  auto const end = values_.begin() + column_count_;
  Row row(std::make_move_iterator(values_.begin()),
          std::make_move_iterator(end));
  values_.erase(values_.begin(), end);
  return row;
}

} // namespace spanner_runtime::internal
