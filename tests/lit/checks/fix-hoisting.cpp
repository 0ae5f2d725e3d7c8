// A call is hoisted out of its loop only if it crosses no branch or lock. Otherwise it is initialized lazily, if safe.
// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

std::mutex tenant_mutex;
std::string locked_tenant;
void SetTenant(std::string const& name) {
  std::lock_guard<std::mutex> const lock(tenant_mutex);
  locked_tenant = name;
}

// CHECK-LABEL: void MayNotRun(
// CHECK: for (int i = 0; i < count; ++i) {
// CHECK-NEXT: if (!connection) connection = spanner::MakeConnection(
static void MayNotRun(std::string const name, int count) {
  for (int i = 0; i < count; ++i) {
    spanner::Client client(spanner::MakeConnection({"p", "i", name}));  // fix: per-request-client
    client.Commit(spanner::Mutations{});
  }
}

// CHECK-LABEL: void ValidatedInLoop(
// CHECK: if (!name) return;
// CHECK-NEXT: if (!connection) connection = spanner::MakeConnection(
static void ValidatedInLoop(std::optional<std::string> const name) {
  for (int i = 0; i < 3; ++i) {
    if (!name) return;
    spanner::Client client(spanner::MakeConnection({"p", "i", *name}));  // fix: per-request-client
    client.Commit(spanner::Mutations{});
  }
}

static void ReadUnderLock() {
  for (int i = 0; i < 3; ++i) {
    std::lock_guard<std::mutex> const lock(tenant_mutex);
    spanner::Client client(spanner::MakeConnection({"p", "i", locked_tenant}));  // expect: per-request-client
    client.Commit(spanner::Mutations{});
  }
}

// The new variable must not shadow the global that the loop uses.
// CHECK-LABEL: void NameInUse(
// CHECK-NEXT: auto const shared_connection =
int connection = 0;
static void NameInUse(std::string const name) {
  for (int i = 0; i < 3; ++i) {
    spanner::Client client(spanner::MakeConnection({"p", "i", name}));  // fix: per-request-client
    if (connection == 0) client.Commit(spanner::Mutations{});
  }
}

std::shared_ptr<spanner::Connection> GetReplacement();
// CHECK-LABEL: void FirstIsReassigned(
// CHECK-NEXT: auto const [[NAME:[a-z_]+]] = spanner::MakeConnection(
// CHECK: spanner::Client writer([[NAME]]);
static void FirstIsReassigned() {
  auto first = spanner::MakeConnection({"p", "i", "reassigned"});
  spanner::Client reader(first);
  first = GetReplacement();
  spanner::Client writer(spanner::MakeConnection({"p", "i", "reassigned"}));  // fix: non-singleton-client
  writer.Commit(spanner::Mutations{});
}

// The analysis does not detect the write, so only the fix builder's invariance check prevents the edit.
static void RewrittenThroughReference() {
  std::string name = "generation-1";
  char& generation = name.back();
  spanner::Client source(spanner::MakeConnection({"p", "i", name}));
  if (Unknown()) ++generation;
  spanner::Client target(spanner::MakeConnection({"p", "i", name}));  // expect: non-singleton-client
  target.Commit(spanner::Mutations{});
}

// A reference parameter is invariant only if every caller passes an object that cannot change.
static bool OnlyConstants(std::string const& name) {
  for (int i = 0; i < 3; ++i) {
    spanner::Client client(spanner::MakeConnection({"p", "i", name}));  // fix: per-request-client
    client.Commit(spanner::Mutations{});
    SetTenant("next");
  }
  return true;
}
static bool CalledByField(std::string const& name) {
  for (int i = 0; i < 3; ++i) {
    spanner::Client client(spanner::MakeConnection({"p", "i", name}));  // expect: per-request-client
    client.Commit(spanner::Mutations{});
    SetTenant("next");
  }
  return true;
}
static bool CalledByLocalClass(std::string const& name) {
  for (int i = 0; i < 3; ++i) {
    spanner::Client client(spanner::MakeConnection({"p", "i", name}));  // expect: per-request-client
    client.Commit(spanner::Mutations{});
    SetTenant("next");
  }
  return true;
}
struct Caller {
  bool is_done = CalledByField(locked_tenant);
};
static bool PassConstants() {
  struct Local {
    static bool Run() { return CalledByLocalClass(locked_tenant); }
  };
  return OnlyConstants("a") && CalledByField("a") && CalledByLocalClass("a") && Local::Run() && Caller().is_done;
}

int main(int argc, char** argv) {
  PassConstants();
  switch (argc) {
    case 1: MayNotRun(argv[1], std::atoi(argv[2])); break;
    case 2: ValidatedInLoop(argv[1]); break;
    case 3: ReadUnderLock(); break;
    case 4: NameInUse(argv[1]); break;
    case 5: FirstIsReassigned(); break;
    case 6: RewrittenThroughReference(); break;
  }
}
