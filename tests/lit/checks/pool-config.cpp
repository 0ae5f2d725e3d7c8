// SDK 2 has a session pool.
// RUN: %verify %s %t --sdk 2 --config %S/Inputs/workload.yaml && FileCheck %s --check-prefix=FIXED < %t/fixed.txt
// RUN: FileCheck %s < %t/output.txt
#include "prelude.h"

using Minimum = spanner::SessionPoolMinSessionsOption;
using PerChannel = spanner::SessionPoolMaxSessionsPerChannelOption;
using Channels = gc::GrpcNumChannelsOption;
using KeepAlive = spanner::SessionPoolKeepAliveIntervalOption;

// CHECK: a minimum of 500 sessions is above the pool's capacity of 400 (100 x 4 channels)
auto AboveDefault() { return spanner::MakeConnection(DB, gc::Options{}.set<Minimum>(500)); }  // expect: pool-config
auto Builder() {
  return spanner::MakeConnection(DB, spanner::ConnectionOptions().set_num_channels(2),
                                 spanner::SessionPoolOptions().set_min_sessions(201));  // expect: pool-config
}
gc::Options Limits() {
  gc::Options options;
  options.set<KeepAlive>(std::chrono::hours(1));  // expect: pool-config
  options.set<PerChannel>(101);                   // expect: pool-config
  return options;
}
spanner::Client Ignored(std::shared_ptr<spanner::Connection> connection) {
  return spanner::Client(connection, gc::Options{}.set<Minimum>(10));  // expect: pool-config
}
// CHECK: a capacity of 80 (20 x 4 channels) is below the 200 that the workload needs (2000 queries/s x 0.05 s x 2)
// FIXED: set<PerChannel>(50)
auto Small() { return spanner::MakeConnection(DB, gc::Options{}.set<PerChannel>(20)); }  // fix: pool-config
// FIXED: set<Channels>(2)
auto Narrow() { return spanner::MakeConnection(DB, gc::Options{}.set<Channels>(1)); }  // fix: pool-config
// FIXED: set<Minimum>(100)
auto Cold() { return spanner::MakeConnection(DB, gc::Options{}.set<Minimum>(0)); }  // fix: pool-config

auto Exact() {
  return spanner::MakeConnection(
      DB, gc::Options{}.set<Channels>(2).set<Minimum>(200).set<KeepAlive>(std::chrono::minutes(59)));
}
auto NotKnown(int channels) {
  return spanner::MakeConnection(DB, gc::Options{}.set<Channels>(channels).set<Minimum>(900));
}
auto Inherited(gc::Options base) { return spanner::MakeConnection(DB, base.set<Minimum>(900)); }
auto Replaced() { return spanner::MakeConnection(DB, gc::Options{}.set<Channels>(1).set<Channels>(4)); }
