// SDK 3 multiplexes sessions, and has no session pool.
// RUN: %verify %s %t && FileCheck %s --match-full-lines < %t/fixed.txt
#include "prelude.h"

// CHECK: gc::Options options;
// CHECK-NEXT: if (big) {}
// CHECK-NEXT: return options.set<gc::GrpcNumChannelsOption>(8);
gc::Options Make(bool big, int idle) {
  gc::Options options;
  if (big) options.set<spanner::SessionPoolMinSessionsOption>(1);  // fix: pool-config
  return options.set<spanner::SessionPoolMaxIdleSessionsOption>(idle).set<gc::GrpcNumChannelsOption>(8);  // fix: pool-config
}

void Adjacent(spanner::SessionPoolOptions& pool) {
  pool.set_min_sessions(1);  // fix: pool-config
  pool.set_max_idle_sessions(1);  // fix: pool-config
}
