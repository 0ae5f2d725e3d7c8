#include "spanner_runtime/row_iterator.h"

#include "result_stream.h"

namespace spanner_runtime {

namespace v1 = google::spanner::v1;

RowIterator::RowIterator(std::shared_ptr<Lease> lease,
                         v1::ExecuteSqlRequest request,
                         CallSetup const &setup) {
  if (!lease || !*lease) {
    status_ =
        Status(StatusCode::kFailedPrecondition, "the lease holds no session");
    return;
  }
  *this = RowIterator(std::make_unique<internal::ResultStream>(
      std::move(lease), std::move(request), setup));
}

RowIterator::RowIterator(std::unique_ptr<internal::ResultStream> stream)
    : stream_(std::move(stream)) {
  stream_->ReadMessage(metadata_);
  (void)StopIfEnded();
}

RowIterator::RowIterator(Status status) : status_(std::move(status)) {}
RowIterator::RowIterator(RowIterator &&) noexcept = default;
RowIterator &RowIterator::operator=(RowIterator &&) noexcept = default;
RowIterator::~RowIterator() { Stop(); }

std::optional<Row> RowIterator::Next() {
  while (stream_) {
    if (auto row = stream_->TakeRow())
      return row;
    if (!StopIfEnded())
      stream_->ReadMessage(metadata_);
  }
  return std::nullopt;
}

bool RowIterator::StopIfEnded() {
  auto const &final_status = stream_->final_status();
  if (!final_status)
    return false;
  status_ = *final_status;
  Stop();
  return true;
}

void RowIterator::Stop() { stream_.reset(); }

RowIterator Query(SessionPool &pool, v1::ExecuteSqlRequest const &request,
                  CallSetup const &setup, CallSite site) {
  // In the worst case the server has lost all `max_sessions` sessions, and the
  // attempt after those uses a new one.
  for (auto remaining_retries = pool.options().max_sessions;;
       --remaining_retries) {
    auto lease = pool.Borrow(Access::kRead, site);
    if (!lease)
      return RowIterator(std::move(lease).status());
    RowIterator rows(std::make_shared<Lease>(*std::move(lease)), request,
                     setup);
    if (remaining_retries == 0 || !IsSessionLost(rows.status()))
      return rows;
  }
}

} // namespace spanner_runtime
