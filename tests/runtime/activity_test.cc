// Tests of the time-dependent parts of the analysis, on synthetic call records.

#include "call_record.h"

#include "spanner_runtime/testing/fixture.h"
#include <algorithm>
#include <random>

namespace spanner_runtime::testing {
namespace {

using Kind = CallRecord::Kind;

CallRecord &AddCall(Recording &recording, Kind kind, double start) {
  CallRecord &call = recording.calls.emplace_back();
  call.kind = kind;
  call.outcome = CallRecord::Outcome::kOk;
  call.session = 1;
  call.start = start;
  call.end = start + 0.1;
  return call;
}

Activity AnalyzeIdleTransaction(bool read_write, double idle_seconds) {
  Recording recording{.sockets = {SocketRecord()}};
  CallRecord &begin = AddCall(recording, Kind::kBegin, 0);
  begin.begun_transaction = 2;
  begin.begin_mode =
      read_write ? TransactionMode::kReadWrite : TransactionMode::kReadOnly;
  AddCall(recording, read_write ? Kind::kCommit : Kind::kStatement,
          idle_seconds)
      .transaction = 2;
  return AnalyzeRecording(recording, 1);
}

TEST(AnalyzeRecordingTest, IdleTimeIsReportedOnlyForReadWriteTransactions) {
  EXPECT_THAT(AnalyzeIdleTransaction(true, 11),
              Violates("spanner-long-transaction"));
  EXPECT_THAT(AnalyzeIdleTransaction(true, 9), IsSound());
  EXPECT_THAT(AnalyzeIdleTransaction(false, 11), IsSound());
}

TEST(AnalyzeRecordingTest, FullyUsedClassicPoolsAreDistinguishedBySocket) {
  auto const count_connections = [](bool sockets_close) {
    Recording recording;
    for (int i = 0; i < 4; ++i) {
      recording.sockets.push_back({0, sockets_close ? i + 0.9 : kNever});
      for (Kind const kind : {Kind::kCreate, Kind::kStatement}) {
        CallRecord &call = AddCall(recording, kind, i);
        call.origin = CallRecord::Origin::kSdk;
        call.socket_index = i;
        call.session = kind == Kind::kCreate ? 0 : i + 1;
        call.created_sessions.assign(kind == Kind::kCreate ? 1 : 0, i + 1);
      }
    }
    return AnalyzeRecording(recording, 1).connections;
  };
  EXPECT_EQ(count_connections(true), 4);
  EXPECT_EQ(count_connections(false), 1);
}

/// Analyzes raw sessions that each run `statement_count` statements, at the end
/// of their intervals.
Activity AnalyzeRawSessions(std::vector<Interval> const &lifetimes,
                            int statement_count = 1) {
  Recording recording{.sockets = {SocketRecord()}};
  for (NameId session = 0; auto const &[start, end] : lifetimes) {
    CallRecord &creation = AddCall(recording, Kind::kCreate, start);
    creation.session = 0;
    creation.created_sessions = {++session};
    for (int i = 0; i < statement_count; ++i)
      AddCall(recording, Kind::kStatement, end).session = session;
    AddCall(recording, Kind::kDelete, end + 0.2).session = session;
  }
  std::ranges::stable_sort(recording.calls, {}, &CallRecord::start);
  return AnalyzeRecording(recording, 1);
}

TEST(AnalyzeRecordingTest, SessionsAreJudgedByWhatThePoolNeeds) {
  auto const is_per_request = Violates("spanner-per-request-session");
  for (int const statement_count : {1, 9, 1000})
    EXPECT_THAT(AnalyzeRawSessions({{0, 1}, {2, 3}, {4, 5}}, statement_count),
                is_per_request);
  // Two phases, and three workers of which one starts late.
  EXPECT_THAT(AnalyzeRawSessions({{0, 1}, {2, 3}}), IsSound());
  EXPECT_THAT(AnalyzeRawSessions({{0, 1}, {0, 5}, {2, 5}}), IsSound());

  // Requests of which five overlap.
  std::vector<Interval> requests;
  requests.reserve(11);
  for (int start = 0; start < 10; ++start)
    requests.push_back({start + 0.0, start + 4.5});
  EXPECT_THAT(AnalyzeRawSessions(requests), IsSound());
  requests.push_back({10, 14.5});
  EXPECT_THAT(AnalyzeRawSessions(requests), is_per_request);
}

TEST(ReplayThroughPoolTest, SessionCountEqualsMaximumOverlap) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> duration(0.001, 1);
    std::vector<Interval> work;
    std::int64_t max_overlap = 0;
    for (double start = 0; work.size() < 200;) {
      start += duration(random);
      work.push_back({start, start + duration(random) * (seed + 1)});
      max_overlap = std::max<std::int64_t>(
          max_overlap, std::ranges::count_if(work, [&](Interval unit) {
            return unit.end > start;
          }));
    }
    EXPECT_EQ(ReplayThroughPool(work), max_overlap) << "seed " << seed;
  }
}

} // namespace
} // namespace spanner_runtime::testing
