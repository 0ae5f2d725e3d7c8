// Code that uses the runtime library. Each line with an expected finding names
// the check in a trailing comment.

#include "spanner_runtime/shared_connection.h"
#include "spanner_runtime/transaction.h"
#include <grpcpp/grpcpp.h>
#include <thread>

using namespace spanner_runtime;
using SqlRequest = google::spanner::v1::ExecuteSqlRequest;
namespace spanner = google::cloud::spanner;

constexpr char kDatabase[] = "projects/p/instances/i/databases/d";

namespace cloud = google::cloud;
using cloud::Options;
using Policy = spanner::LimitedErrorCountRetryPolicy;
using PolicyOption = spanner::SpannerRetryPolicyOption;

struct TenantOption {
  using Type = int;
};

Options MakePolicyOptions() {
  return Options{}.set<PolicyOption>(std::make_shared<Policy>(1));
}

void OptionsCreatedBeforeLoopAreNotReported(
    std::vector<spanner::Database> const &databases) {
  auto const options = MakePolicyOptions();
  for (auto const &db : databases)
    SharedConnection(db, options);
}

void OptionsCreatedInLoopAreReported(spanner::Database const &db, int count) {
  for (int i = 0; i < count; ++i) {
    auto const options = MakePolicyOptions();
    SharedConnection(db, options); // per-request-client
  }
}

// The functions in this namespace serve requests.
namespace handlers {

void SharedConnectionIsNotReported(std::string const &tenant) {
  spanner::Client client(SharedConnection({"p", "i", tenant}));
  (void)client.ExecuteQuery(spanner::SqlStatement("SELECT 1"));
}

void OptionsThatHitTheCacheAreNotReported(spanner::Database const &db,
                                          Options const &unknown) {
  SharedConnection(db, Options{}.set<cloud::OpenTelemetryTracingOption>(true));
  SharedConnection(db, Options{}.set<cloud::UnifiedCredentialsOption>(
                           cloud::MakeGoogleDefaultCredentials()));
  static auto const kPolicy = std::make_shared<Policy>(1);
  SharedConnection(db, Options{}.set<PolicyOption>(kPolicy));
  static auto const kOptions = MakePolicyOptions();
  SharedConnection(db, kOptions);
  SharedConnection(db, MakePolicyOptions(), "key");
  SharedConnection(db, unknown);
}

void NewPolicyIsReported(spanner::Database const &db) {
  SharedConnection(db, MakePolicyOptions()); // per-request-client
}

void NewCredentialsAreReported(spanner::Database const &db) {
  auto credentials = grpc::GoogleDefaultCredentials();
  Options options;
  options.set<cloud::EndpointOption>("host").set<cloud::GrpcCredentialOption>(
      credentials);
  SharedConnection(db, std::move(options)); // per-request-client
}

void CallbackIsReported(spanner::Database const &db) {
  static auto const kOptions = Options{}.set<cloud::internal::GrpcSetupOption>(
      [](grpc::ClientContext &) {});
  SharedConnection(db, kOptions); // per-request-client
}

void CustomOptionIsReported(spanner::Database const &db) {
  SharedConnection(db, Options{}.set<TenantOption>(1)); // per-request-client
}

void PoolPerRequestIsReported(SqlRequest const &sql) {
  auto credentials = grpc::InsecureChannelCredentials();
  auto p = MakeSessionPool(kDatabase, "", credentials); // per-request-client
  if (p)
    Query(**p, sql).Next();
}

void StaticPoolIsNotReported(SqlRequest const &sql) {
  static auto const pool = MakeSessionPool(kDatabase, "", nullptr);
  if (pool)
    Query(**pool, sql).Next();
}

Status LeaseIsNotLeaked(SessionPool &pool, SqlRequest sql) {
  auto lease = pool.Borrow();
  if (!lease)
    return lease.status();
  grpc::ClientContext context;
  google::spanner::v1::ResultSet result;
  sql.set_session(lease->session());
  return lease->Observe(
      ToStatus(StubOf(*lease).ExecuteSql(&context, sql, &result)));
}

} // namespace handlers

bool IteratorIsNotLeaked(SessionPool &pool, SqlRequest const &sql) {
  auto rows = Query(pool, sql);
  while (auto row = rows.Next())
    if (row->empty())
      return true;
  RowIterator direct(std::make_shared<Lease>(pool.Borrow().value()), sql);
  auto moved = std::move(direct);
  return moved.Next().has_value();
}

Status TransactionIsNotLeaked(SessionPool &pool, SqlRequest const &sql) {
  auto txn = Transaction::Begin(pool.Borrow(Access::kReadWrite).value());
  if (!txn)
    return txn.status();
  if (!txn->Query(sql).Next())
    return {};
  Status const status = txn->Commit().status();
  (void)txn->Rollback();
  return status;
}

void ReadAfterStopIsReported(SessionPool &pool, SqlRequest const &sql) {
  auto rows = Query(pool, sql);
  rows.Stop();
  rows.Stop();
  rows.Next(); // use-after-finish
  rows = Query(pool, sql);
  rows.Next();
}

void WriteAfterCommitIsReported(SessionPool &pool, SqlRequest const &sql) {
  auto txn = Transaction::Begin(pool.Borrow().value()).value();
  (void)txn.Commit();
  (void)txn.ExecuteDml(sql); // use-after-finish
}

void QueryPerRowIsReported(SessionPool &pool, SqlRequest const &sql) {
  auto rows = Query(pool, sql);
  while (auto row = rows.Next())
    Query(pool, sql).Next(); // query-in-loop
}

void CorrectBodyIsNotReported(SessionPool &pool, SqlRequest const &sql,
                              std::int64_t &row_count) {
  (void)RunTransaction(pool, [&](Transaction &txn) -> StatusOr<Mutations> {
    auto rows = txn.Query(sql);
    if (!rows.Next())
      return rows.status();
    row_count = txn.ExecuteDml(sql).value();
    return Mutations();
  });
  Query(pool, sql).Next();
}

void FaultyBodyIsReported(SessionPool &pool, SqlRequest const &sql,
                          std::vector<int> &log) {
  (void)RunTransaction(pool, [&](Transaction &txn) -> StatusOr<Mutations> {
    (void)txn.ExecuteDml(sql);
    log.push_back(1);                                     // retry-unsafe
    Query(pool, sql).Next();                              // nested-transaction
    std::this_thread::sleep_for(std::chrono::minutes(1)); // long-transaction
    (void)txn.Commit();                                   // nested-transaction
    return Mutations();
  });
}
