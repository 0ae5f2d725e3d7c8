// Runs the fault workload through the SDK's client. It is the reference for the
// pool, and shows that the faults are ones from which a client can recover.

#include "fault_workload.h"
#include "google/cloud/spanner/client.h"
#include "spanner_runtime/session_channel.h"

namespace spanner_runtime::testing {
namespace {

namespace spanner = google::cloud::spanner;

class SdkFaultTest : public FaultWorkloadTest {
protected:
  static std::unique_ptr<spanner::BackoffPolicy> MakeBackoff() {
    return spanner::ExponentialBackoffPolicy(std::chrono::microseconds(500),
                                             std::chrono::milliseconds(1), 2.0)
        .clone();
  }

  static spanner::Client MakeFaultClient(bool retries) {
    return spanner::Client(spanner::MakeConnection(
        spanner::Database("test", "test", retries ? "retries" : "test"),
        google::cloud::Options{}
            .set<spanner::SpannerBackoffPolicyOption>(MakeBackoff())
            .set<spanner::SpannerRetryPolicyOption>(
                std::make_shared<spanner::LimitedErrorCountRetryPolicy>(
                    retries ? 1000 : 0))));
  }

  Status ReadRows(TransactionPlan const &plan,
                  spanner::RowStream stream) const {
    std::vector<std::string> rows;
    Status status;
    for (auto const &row : stream) {
      status = row.status();
      if (row)
        rows.push_back(row->get<std::string>(0).value());
      if (plan.query == TransactionPlan::Query::kFirstRow)
        break;
    }
    CheckRows(plan, rows, status);
    return status;
  }

  StatusOr<spanner::Mutations>
  RunBody(spanner::Client &client, TransactionPlan const &plan,
          spanner::Transaction const &transaction) const {
    if (!plan.dml.empty())
      if (auto result =
              client.ExecuteDml(transaction, spanner::SqlStatement(plan.dml));
          !result)
        return result.status();
    if (plan.query == TransactionPlan::Query::kAllRows ||
        plan.query == TransactionPlan::Query::kFirstRow)
      if (Status status = ReadRows(
              plan,
              client.ExecuteQuery(transaction, spanner::SqlStatement(kQuery)));
          !status.ok())
        return status;
    return spanner::Mutations{
        spanner::MakeDeleteMutation(plan.table, spanner::KeySet::All())};
  }

  ReportedOutcome RunPlan(spanner::Client client,
                          TransactionPlan const &plan) const {
    if (plan.query == TransactionPlan::Query::kSingleUse)
      (void)ReadRows(plan, client.ExecuteQuery(spanner::SqlStatement(kQuery)));
    auto const commit = client.Commit(
        [&](spanner::Transaction const &transaction) {
          return RunBody(client, plan, transaction);
        },
        spanner::LimitedErrorCountTransactionRerunPolicy(1000).clone(),
        MakeBackoff());
    EXPECT_TRUE(commit || !plan.retries) << commit.status();
    // The SDK's errors do not distinguish a failure from an unknown outcome.
    return commit ? ReportedOutcome::kCommitted : ReportedOutcome::kUnknown;
  }
};

TEST_F(SdkFaultTest, CommittedTransactionsAreApplied) {
  auto const retrying_client = MakeFaultClient(true);
  auto const failing_client = MakeFaultClient(false);
  OutcomeCounts const counts = RunWorkload([&](TransactionPlan const &plan) {
    return RunPlan(plan.retries ? retrying_client : failing_client, plan);
  });
  EXPECT_TRUE(counts.contains({ReportedOutcome::kCommitted, 1}));
  EXPECT_FALSE(counts.contains({ReportedOutcome::kCommitted, 0}));
  // SDK 2 runs a transaction again if it loses the session while it resends the
  // commit, and may thereby apply it twice.
  if (GOOGLE_CLOUD_CPP_VERSION_MAJOR >= 3) {
    for (auto const &[key, count] : counts)
      EXPECT_LE(key.second, 1);
  }
}

} // namespace
} // namespace spanner_runtime::testing
