// A seeded workload under random faults, for the pool and for the SDK's client.

#ifndef SPANNER_RUNTIME_TESTS_FAULT_WORKLOAD_H
#define SPANNER_RUNTIME_TESTS_FAULT_WORKLOAD_H

#include "google/cloud/status.h"
#include "spanner_runtime/testing/fixture.h"
#include <atomic>
#include <functional>
#include <iostream>
#include <map>
#include <thread>

namespace spanner_runtime::testing {

/// One transaction of the workload. Its writes are unique to it.
struct TransactionPlan {
  enum class Query : std::uint8_t { kNone, kAllRows, kFirstRow, kSingleUse };

  explicit TransactionPlan(int index)
      : query(static_cast<Query>(index % 4)), retries(index % 5 != 0),
        table("T" + std::to_string(index)),
        dml(query == Query::kNone ? "" : "DELETE FROM " + table) {}

  /// The query follows the DML, or precedes the transaction if it is
  /// single-use.
  Query query;
  /// If false, the client does not resend a request after a transient error.
  bool retries;
  /// The table of the transaction's mutation.
  std::string table;
  /// Empty if the transaction has only the mutation.
  std::string dml;
};

enum class ReportedOutcome : std::uint8_t { kCommitted, kFailed, kUnknown };

/// The number of transactions by their reported outcome and by the number of
/// times that they were applied.
using OutcomeCounts = std::map<std::pair<ReportedOutcome, std::int64_t>, int>;

class FaultWorkloadTest : public SpannerTest {
protected:
  static constexpr char kQuery[] = "SELECT Id FROM Numbers";

  FaultWorkloadTest() {
    ScriptedResult result{kQuery, {"Id STRING"}};
    for (int i = 0; i < 20; ++i)
      result.rows.push_back({expected_rows_.emplace_back(std::to_string(i))});
    Script(result);
  }

  /// Checks the `rows` and the final `status` of the query of `plan`.
  void CheckRows(TransactionPlan const &plan,
                 std::vector<std::string> const &rows,
                 google::cloud::Status const &status) const {
    std::vector<std::string> expected = expected_rows_;
    if (!status.ok())
      expected.resize(std::min(rows.size(), expected.size()));
    else if (plan.query == TransactionPlan::Query::kFirstRow)
      expected.resize(1);
    EXPECT_EQ(rows, expected) << status;
    // Only the loss of its session ends a query that may be resumed.
    EXPECT_TRUE(status.ok() || !plan.retries ||
                status.code() == google::cloud::StatusCode::kNotFound)
        << status;
  }

  /// Calls `run_transaction` on four threads, for SPANNER_TRANSACTIONS plans.
  OutcomeCounts
  RunWorkload(std::function<ReportedOutcome(TransactionPlan const &)> const
                  &run_transaction) {
    std::vector<ReportedOutcome> outcomes(
        GetSetting("SPANNER_TRANSACTIONS", 500));
    Inject({.random_fault_percent = 20, .seed = GetSetting("SPANNER_SEED", 1)});
    std::atomic<int> next_index = 0;
    std::vector<std::jthread> threads(4);
    for (std::jthread &thread : threads)
      thread = std::jthread([&] {
        for (int index = next_index++; index < std::ssize(outcomes);
             index = next_index++)
          outcomes[index] = run_transaction(TransactionPlan(index));
      });
    threads.clear();
    Inject({});

    OutcomeCounts counts;
    for (int index = 0; index < std::ssize(outcomes); ++index) {
      TransactionPlan const plan(index);
      std::int64_t const write_count = CountWrites(plan.table);
      EXPECT_TRUE(plan.dml.empty() || CountWrites(plan.dml) == write_count)
          << "transaction " << index << " was applied in part";
      ++counts[{outcomes[index], write_count}];
    }
    PrintCounts(counts);
    return counts;
  }

private:
  static int GetSetting(char const *variable, int default_value) {
    char const *value = std::getenv(variable);
    return value == nullptr ? default_value : std::stoi(value);
  }

  static void PrintCounts(OutcomeCounts const &counts) {
    constexpr char const *kNames[] = {"committed", "failed", "unknown"};
    for (auto const &[key, count] : counts)
      std::cout << count << " reported as "
                << kNames[std::to_underlying(key.first)] << " were applied "
                << key.second << " times\n";
  }

  std::vector<std::string> expected_rows_;
};

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTS_FAULT_WORKLOAD_H
