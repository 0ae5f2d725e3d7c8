// Runs the fault workload through the pool. Also built with ThreadSanitizer and
// AddressSanitizer.

#include "fault_workload.h"
#include "raw_client.h"
#include "spanner_runtime/transaction.h"

namespace spanner_runtime::testing {
namespace {

/// The parameter is `PoolOptions::multiplexed`.
class PoolFaultTest : public FaultWorkloadTest,
                      public ::testing::WithParamInterface<bool> {
protected:
  static std::unique_ptr<SessionPool> MakePool(bool retries) {
    PoolOptions options;
    options.min_sessions = options.channels = 2;
    options.multiplexed = GetParam();
    options.initial_backoff = options.max_backoff =
        std::chrono::milliseconds(1);
    if (!retries)
      options.retry_timeout = {};
    return MakeSessionPool(kDatabase + std::string(retries ? "-retries" : ""),
                           "", nullptr, options)
        .value();
  }

  Status ReadRows(TransactionPlan const &plan, RowIterator iterator) const {
    std::vector<std::string> rows;
    while (auto const row = iterator.Next()) {
      rows.push_back(row->front().string_value());
      if (plan.query == TransactionPlan::Query::kFirstRow)
        break;
    }
    CheckRows(plan, rows, iterator.status());
    return iterator.status();
  }

  StatusOr<Mutations> RunBody(TransactionPlan const &plan,
                              Transaction &transaction) const {
    if (!plan.dml.empty())
      if (auto count = transaction.ExecuteDml(MakeSqlRequest(plan.dml)); !count)
        return count.status();
    if (plan.query == TransactionPlan::Query::kAllRows ||
        plan.query == TransactionPlan::Query::kFirstRow)
      if (Status status =
              ReadRows(plan, transaction.Query(MakeSqlRequest(kQuery)));
          !status.ok())
        return status;
    Mutations mutations(1);
    mutations.front().mutable_insert()->set_table(plan.table);
    return mutations;
  }

  ReportedOutcome RunPlan(SessionPool &pool,
                          TransactionPlan const &plan) const {
    if (plan.query == TransactionPlan::Query::kSingleUse)
      (void)ReadRows(plan, Query(pool, MakeSqlRequest(kQuery)));
    auto const commit = RunTransaction(pool, [&](Transaction &transaction) {
      return RunBody(plan, transaction);
    });
    if (commit)
      return ReportedOutcome::kCommitted;
    bool const is_unknown = IsCommitOutcomeUnknown(commit.status());
    // With retries, only losing the session during a commit is an error.
    EXPECT_TRUE(!plan.retries || (is_unknown && !GetParam()))
        << commit.status();
    return is_unknown ? ReportedOutcome::kUnknown : ReportedOutcome::kFailed;
  }
};

INSTANTIATE_TEST_SUITE_P(Sessions, PoolFaultTest, ::testing::Bool(),
                         [](auto const &info) {
                           return info.param ? "multiplexed" : "pooled";
                         });

TEST_P(PoolFaultTest, ReportedOutcomeMatchesAppliedWrites) {
  OutcomeCounts counts;
  Activity const activity = Observe([&] {
    auto const retrying_pool = MakePool(true);
    auto const failing_pool = MakePool(false);
    counts = RunWorkload([&](TransactionPlan const &plan) {
      return RunPlan(plan.retries ? *retrying_pool : *failing_pool, plan);
    });
  });
  EXPECT_THAT(counts, ::testing::Each(::testing::Key(::testing::AnyOf(
                          std::pair(ReportedOutcome::kCommitted, 1L),
                          std::pair(ReportedOutcome::kFailed, 0L),
                          std::pair(ReportedOutcome::kUnknown, 0L),
                          std::pair(ReportedOutcome::kUnknown, 1L)))));
  EXPECT_GE(counts.size(), 3U) << "the faults caused too few kinds of outcome";
  EXPECT_THAT(activity, IsSound());
}

} // namespace
} // namespace spanner_runtime::testing
