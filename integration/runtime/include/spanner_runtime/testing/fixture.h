// A GoogleTest fixture and matchers. Observe() runs code that uses Spanner, and
// returns its Activity for assertions.
//
//   class OrdersTest : public spanner_runtime::testing::SpannerTest {};
//
//   TEST_F(OrdersTest, RequestsShareSessions) {
//     OrderService service(kDatabase);
//     auto activity = Observe([&] { SendRequests(service, 100); });
//     EXPECT_THAT(activity, AllOf(OpensNoSession(), LeavesNothingOpen()));
//   }

#ifndef SPANNER_RUNTIME_TESTING_FIXTURE_H
#define SPANNER_RUNTIME_TESTING_FIXTURE_H

#include "spanner_runtime/testing/embedded_backend.h"
#include "spanner_runtime/testing/recorder.h"
#include <algorithm>
#include <cstdlib>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace spanner_runtime::testing {

/// Sets SPANNER_EMULATOR_HOST to a Recorder's address for the duration of a
/// test.
class SpannerTest : public ::testing::Test {
public:
  /// The embedded backend accepts any database name.
  static constexpr char kDatabase[] =
      "projects/test/instances/test/databases/test";

protected:
  /// `backend` is an emulator's HOST:PORT, or empty for the embedded backend.
  explicit SpannerTest(std::string const &backend = "")
      : recorder_(backend.empty() ? embedded_.address() : backend) {
    if (char const *host = std::getenv(kHostVariable))
      previous_host_ = host;
    setenv(kHostVariable, recorder_.address().c_str(), 1);
  }

  ~SpannerTest() override {
    if (previous_host_)
      setenv(kHostVariable, previous_host_->c_str(), 1);
    else
      unsetenv(kHostVariable);
  }

  void Script(ScriptedResult const &result) {
    auto const status = embedded_.Script(result);
    ASSERT_TRUE(status.ok()) << status.message();
  }

  /// See EmbeddedBackend::CountWrites(). It is zero with any other backend.
  std::int64_t CountWrites(std::string const &text) const {
    return embedded_.CountWrites(text);
  }

  void Inject(Faults const &faults) { recorder_.Inject(faults); }

  template <typename Work> Activity Observe(Work &&work) {
    (void)recorder_.Take();
    std::forward<Work>(work)();
    return recorder_.Take();
  }

  std::string address() const { return recorder_.address(); }

private:
  static constexpr char kHostVariable[] = "SPANNER_EMULATOR_HOST";

  EmbeddedBackend embedded_;
  Recorder recorder_;
  std::optional<std::string> previous_host_;
};

// An Activity without calls is inconclusive, so the first three matchers reject
// it.

MATCHER(OpensNoSession, "") { return arg.calls > 0 && arg.sessions_made == 0; }

MATCHER(LeavesNothingOpen, "") {
  return arg.calls > 0 && arg.sessions_leaked == 0 &&
         arg.streams_left_open == 0 && arg.transactions_abandoned == 0;
}

MATCHER(IsSound, "") { return arg.calls > 0 && arg.violations.empty(); }

MATCHER_P(OpensConnections, count, "") { return arg.connections == count; }

MATCHER_P(Violates, check, "") {
  return std::any_of(
      arg.violations.begin(), arg.violations.end(),
      [&](Violation const &violation) { return violation.check == check; });
}

} // namespace spanner_runtime::testing

#endif // SPANNER_RUNTIME_TESTING_FIXTURE_H
