// Measures the latency that the recording proxy adds. Each iteration sends one
// query directly to the embedded backend, and the same query through the proxy.

#include "../../runtime/raw_client.h"
#include "spanner_runtime/testing/embedded_backend.h"
#include "spanner_runtime/testing/recorder.h"
#include <algorithm>
#include <benchmark/benchmark.h>

namespace spanner_runtime {
namespace {

using SendQuery = bool (*)(RawClient const &, std::string const &session);

bool SendUnaryQuery(RawClient const &client, std::string const &session) {
  return client.SelectOne(session).ok();
}

bool SendStreamingQuery(RawClient const &client, std::string const &session) {
  grpc::ClientContext context;
  auto const reader = client.stub().ExecuteStreamingSql(
      &context, MakeSqlRequest("SELECT 1", session));
  for (v1::PartialResultSet message; reader->Read(&message);) {
  }
  return reader->Finish().ok();
}

double ComputeMedian(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void MeasureProxyLatency(benchmark::State &state, SendQuery send) {
  testing::EmbeddedBackend const backend;
  testing::Recorder const recorder(backend.address());
  RawClient const direct(backend.address(), "db");
  RawClient const proxied(recorder.address(), "db");
  std::string const session = direct.CreateSession();

  auto const measure_ms = [&](RawClient const &client) {
    auto const start = std::chrono::steady_clock::now();
    if (!send(client, session))
      state.SkipWithError("the call failed");
    return std::chrono::duration<double, std::milli>(
               std::chrono::steady_clock::now() - start)
        .count();
  };
  std::vector<double> direct_ms;
  std::vector<double> proxied_ms;
  for ([[maybe_unused]] auto const iteration : state) {
    direct_ms.push_back(measure_ms(direct));
    proxied_ms.push_back(measure_ms(proxied));
  }
  state.counters["direct_median_ms"] = ComputeMedian(direct_ms);
  state.counters["added_median_ms"] =
      ComputeMedian(proxied_ms) - ComputeMedian(direct_ms);
}

BENCHMARK_CAPTURE(MeasureProxyLatency, unary, SendUnaryQuery)->Iterations(3000);
BENCHMARK_CAPTURE(MeasureProxyLatency, streaming, SendStreamingQuery)
    ->Iterations(3000);

} // namespace
} // namespace spanner_runtime
