// Measures a borrow and return on a pool of 100 existing sessions, for the
// reference pool and for the internal pool of SDK 2.5.0: its throughput, its
// tail latency, and how evenly the threads progress.

#include "allocation_counter.h"
#include "google/cloud/internal/unified_grpc_credentials.h"
#include "google/cloud/spanner/internal/defaults.h"
#include "google/cloud/spanner/internal/session_pool.h"
#include "spanner_runtime/stub_channel.h"
#include "spanner_runtime/testing/embedded_backend.h"
#include <benchmark/benchmark.h>
#include <latch>
#include <numeric>
#include <thread>

namespace {

namespace cloud = google::cloud;
namespace sdk = google::cloud::spanner_internal;

struct Pools {
  Pools() {
    setenv("SPANNER_EMULATOR_HOST", backend.address().c_str(), 1);
    cloud::spanner::Database const database("test", "test", "test");

    spanner_runtime::PoolOptions reference_options;
    reference_options.min_sessions = 100;
    reference_pool = spanner_runtime::MakeSessionPool(
                         database.FullName(), "", nullptr, reference_options)
                         .value();

    auto const sdk_options = sdk::DefaultOptions();
    cloud::CompletionQueue const queue;
    auto const auth =
        cloud::internal::CreateAuthenticationStrategy(queue, sdk_options);
    std::vector<std::shared_ptr<sdk::SpannerStub>> stubs(4);
    for (int channel = 0; channel < 4; ++channel)
      stubs[channel] =
          sdk::CreateDefaultSpannerStub(database, auth, sdk_options, channel);
    sdk_pool = sdk::MakeSessionPool(database, stubs, queue, sdk_options);
  }

  static Pools &GetInstance() {
    static auto *const kPools = new Pools;
    return *kPools;
  }

  spanner_runtime::testing::EmbeddedBackend backend;
  std::unique_ptr<spanner_runtime::SessionPool> reference_pool;
  std::shared_ptr<sdk::SessionPool> sdk_pool;
};

using std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPhaseDuration(500);

struct Phase {
  std::chrono::duration<double> elapsed;
  std::vector<std::int64_t> counts_by_thread;
  std::int64_t allocation_count = 0;
};

/// Calls `step` with the thread's index, repeatedly on `thread_count` threads,
/// for `kPhaseDuration`.
template <typename Step> Phase RunPhase(std::int64_t thread_count, Step step) {
  Phase phase{.counts_by_thread = std::vector<std::int64_t>(thread_count)};
  std::atomic<std::int64_t> total_allocations = 0;
  std::atomic<bool> should_stop = false;
  std::latch start(thread_count + 1);
  std::vector<std::jthread> threads(thread_count);
  for (std::int64_t index = 0; index < thread_count; ++index)
    threads[index] = std::jthread([&, index] {
      start.arrive_and_wait();
      std::int64_t count = 0;
      for (; !should_stop.load(std::memory_order_relaxed); ++count)
        step(index);
      phase.counts_by_thread[index] = count;
      total_allocations += allocation_count;
    });
  auto const start_time = steady_clock::now();
  start.arrive_and_wait();
  std::this_thread::sleep_for(kPhaseDuration);
  should_stop = true;
  threads.clear();
  phase.elapsed = steady_clock::now() - start_time;
  phase.allocation_count = total_allocations;
  return phase;
}

/// Returns the 99.9th percentile of the duration of `borrow` in nanoseconds,
/// including the cost of reading the clock.
template <typename Borrow>
double MeasureTailLatency(std::int64_t thread_count, Borrow borrow) {
  // The bounds of successive buckets differ by 2%.
  constexpr double kBucketsPerLogUnit = 50;
  using Histogram = std::array<std::int64_t, 1500>;
  std::vector<Histogram> histograms(thread_count);
  RunPhase(thread_count, [&](std::int64_t index) {
    auto const start_time = steady_clock::now();
    borrow();
    std::chrono::duration<double, std::nano> const duration =
        steady_clock::now() - start_time;
    ++histograms[index].at(static_cast<std::size_t>(
        kBucketsPerLogUnit * std::log1p(duration.count())));
  });
  Histogram cumulative{};
  for (Histogram const &histogram : histograms)
    std::ranges::transform(cumulative, histogram, cumulative.begin(),
                           std::plus());
  std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
  auto const bucket_index =
      std::ranges::lower_bound(cumulative,
                               cumulative.back() - cumulative.back() / 1000) -
      cumulative.begin();
  return std::expm1(static_cast<double>(bucket_index) / kBucketsPerLogUnit);
}

template <typename Borrow>
void MeasureBorrow(benchmark::State &state, Borrow borrow) {
  auto const borrow_and_return = [&] { borrow().value(); };
  for ([[maybe_unused]] auto const iteration : state) {
    Phase const phase = RunPhase(
        state.range(), [&](std::int64_t /*index*/) { borrow_and_return(); });
    auto const total = static_cast<double>(
        std::ranges::fold_left(phase.counts_by_thread, 0L, std::plus()));
    auto const [fewest, most] = std::ranges::minmax(phase.counts_by_thread);
    state.SetIterationTime(phase.elapsed.count() / total);
    state.counters["allocations"] =
        static_cast<double>(phase.allocation_count) / total;
    state.counters["spread"] =
        static_cast<double>(most) / static_cast<double>(std::max(fewest, 1L));
    state.counters["p99.9_ns"] =
        MeasureTailLatency(state.range(), borrow_and_return);
  }
}

void BorrowFromReferencePool(benchmark::State &state) {
  MeasureBorrow(state, [&pool = *Pools::GetInstance().reference_pool] {
    return pool.Borrow();
  });
}

void BorrowFromSdkPool(benchmark::State &state) {
  MeasureBorrow(state, [&pool = *Pools::GetInstance().sdk_pool] {
    return pool.Allocate();
  });
}

// The argument is the number of threads. Read the column "Time", not "CPU".
BENCHMARK(BorrowFromReferencePool)
    ->Arg(1)
    ->Arg(8)
    ->Arg(64)
    ->Iterations(1)
    ->UseManualTime();
BENCHMARK(BorrowFromSdkPool)
    ->Arg(1)
    ->Arg(8)
    ->Arg(64)
    ->Iterations(1)
    ->UseManualTime();

} // namespace
