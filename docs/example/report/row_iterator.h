// An iterator in the style of Spanner's Go client. The constructor starts a
// query, Next() reads one row, and the caller must call Stop().

#ifndef SHOP_REPORT_ROW_ITERATOR_H
#define SHOP_REPORT_ROW_ITERATOR_H

#include "google/cloud/spanner/client.h"

namespace shop {

namespace spanner = google::cloud::spanner;

class RowIterator {
public:
  RowIterator(spanner::Client client, std::string const &sql) {
    // Deliver rows as they arrive, without waiting for a resume token.
    auto options = google::cloud::Options{}
                       .set<spanner::StreamingResumabilityBufferSizeOption>(0);
    rows_ = new spanner::RowStream(
        client.ExecuteQuery(spanner::SqlStatement(sql), options));
    position_ = rows_->begin();
  }

  /// Fills `row`, or returns false after the last row or an error.
  bool Next(spanner::Row &row) {
    if (position_ == spanner::RowStreamIterator() || !*position_)
      return false;
    row = **position_;
    ++position_;
    return true;
  }

  /// Ends the query and frees its buffers.
  void Stop() {
    position_ = spanner::RowStreamIterator();
    delete rows_;
    rows_ = nullptr;
  }

private:
  spanner::RowStream *rows_ = nullptr;
  spanner::RowStreamIterator position_;
};

} // namespace shop

#endif // SHOP_REPORT_ROW_ITERATOR_H
