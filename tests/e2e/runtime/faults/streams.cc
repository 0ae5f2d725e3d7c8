// Faults for spanner-unstopped-iterator.

#include "harness.h"
#include <thread>

namespace {

v1::ExecuteSqlRequest MakeRequest(std::string const &session,
                                  ExitPath exit_path) {
  v1::ExecuteSqlRequest request;
  request.set_session(session);
  request.set_sql(exit_path == ExitPath::kEnd ? kCountQuery : kScanQuery);
  return request;
}

class RowIterator {
public:
  explicit RowIterator(spanner::RowStream rows)
      : rows_(new spanner::RowStream(std::move(rows))),
        position_(rows_->begin()) {}

  bool Next() {
    return position_ != spanner::RowStreamIterator() && *position_++;
  }

  /// Logs each call, so that the test can count them.
  void Stop() {
    std::cerr << "stopped\n";
    delete std::exchange(rows_, nullptr);
  }

private:
  spanner::RowStream *rows_;
  spanner::RowStreamIterator position_;
};

} // namespace

void DroppedReader(Stub &stub, std::string const &session, ExitPath exit_path) {
  grpc::ClientContext context;
  auto reader =
      stub.ExecuteStreamingSql(&context, MakeRequest(session, exit_path));
  v1::PartialResultSet message;
  while (reader->Read(&message)) {
    std::cout << message.values(0).string_value() << '\n';
    if (exit_path == ExitPath::kReturn)
      return;
    if (exit_path == ExitPath::kThrow)
      throw std::runtime_error("thrown");
  }
  std::cout << "status " << reader->Finish().error_code();
}

void UnstoppedIterator(spanner::Client client, ExitPath exit_path) {
  spanner::SqlStatement const statement(
      exit_path == ExitPath::kEnd ? kCountQuery : kScanQuery);
  RowIterator rows(client.ExecuteQuery(statement, MakeUnbufferedOptions()));
  while (rows.Next()) {
    std::cout << "a row\n";
    if (exit_path == ExitPath::kReturn)
      return;
    if (exit_path == ExitPath::kThrow)
      throw std::runtime_error("thrown");
  }
  rows.Stop();
}

void StreamHeldAcrossSleep(spanner::Client client) {
  auto rows = client.ExecuteQuery(spanner::SqlStatement(kScanQuery),
                                  MakeUnbufferedOptions());
  for (auto const &row : rows) {
    std::cout << row.status().code();
    if (row)
      break;
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  ExitWithoutDestructors();
}
