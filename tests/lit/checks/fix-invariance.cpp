// A connection becomes static only if every subexpression of its arguments is invariant.
// Each function has no caller, and so is reported for the connection that it drops.
// RUN: %verify %s %t
#include "prelude.h"

#define USE(connection) spanner::Client(connection).Commit(spanner::Mutations{})
static spanner::Database Named(std::string const& name) { return spanner::Database("p", "i", name); }
std::string current_tenant;
void SetTenant(std::string const& name) { current_tenant = name; }

// Constants, and expressions that depend only on constants.
constexpr char kPrefix[] = "shop-";
struct Settings {
  std::string name = "settings";
};
static std::string WithDefault(std::string const& suffix = "default") { return kPrefix + suffix; }
void Concatenated() {
  auto connection = spanner::MakeConnection(Named(kPrefix + std::to_string(7)));  // fix: non-singleton-client
  USE(connection);
}
void ConstantInitializer() {
  auto connection = spanner::MakeConnection(Named(Settings{}.name));  // fix: non-singleton-client
  USE(connection);
}
void ConstantDefaultArgument() {
  auto connection = spanner::MakeConnection(Named(WithDefault()));  // fix: non-singleton-client
  USE(connection);
}

// Subexpressions that are not invariant.
struct Context {
  std::string name = current_tenant;
};
struct Constructed {
  Constructed() : name(current_tenant) {}
  std::string name;
};
struct Rotating {
  std::string GetNext() const { return std::to_string(++count); }
  mutable int count = 0;
};
static std::string GetTenant(std::string const& name = current_tenant) { return name; }
std::string const* const kTenantPointer = &current_tenant;
std::string const& kTenantReference = current_tenant;
Rotating const kRotating;
thread_local std::string const kThreadShard = current_tenant;
#ifdef STAGING
static std::string GetStage() { return current_tenant; }
#else
static std::string GetStage() { return "production"; }
#endif

void MemberInitializer() {
  auto connection = spanner::MakeConnection(Named(Context{}.name));  // expect: non-singleton-client
  USE(connection);
}
void Constructor() {
  auto connection = spanner::MakeConnection(Named(Constructed().name));  // expect: non-singleton-client
  USE(connection);
}
void DefaultArgument() {
  auto connection = spanner::MakeConnection(Named(GetTenant()));  // expect: non-singleton-client
  USE(connection);
}
void ConstPointer() {
  auto connection = spanner::MakeConnection(Named(*kTenantPointer));  // expect: non-singleton-client
  USE(connection);
}
void ConstReference() {
  auto connection = spanner::MakeConnection(Named(kTenantReference));  // expect: non-singleton-client
  USE(connection);
}
void MutableMember() {
  auto connection = spanner::MakeConnection(Named(kRotating.GetNext()));  // expect: non-singleton-client
  USE(connection);
}
void ThreadLocal() {
  auto connection = spanner::MakeConnection(Named(kThreadShard));  // expect: non-singleton-client
  USE(connection);
}
void Clock() {
  auto const now = std::chrono::system_clock::now().time_since_epoch();
  auto connection = spanner::MakeConnection(Named(std::to_string(now.count())));  // expect: non-singleton-client
  USE(connection);
}
void HelperUnderIfdef() {
  auto connection = spanner::MakeConnection(Named(GetStage()));  // expect: non-singleton-client
  USE(connection);
}
void AssignmentUnderIfdef() {
  std::string name = "ifdef";
#ifdef STAGING
  name = current_tenant;
#endif
  auto connection = spanner::MakeConnection(Named(name));  // expect: non-singleton-client
  USE(connection);
}
void WrittenThroughIterator(char shard) {
  std::string name = "shard-0";
  auto const last = name.rbegin();
  *last = shard;
  auto connection = spanner::MakeConnection(Named(name));  // expect: non-singleton-client
  USE(connection);
}
void WrittenThroughStoredPointer() {
  std::string name = "stored";
  std::vector<std::string*> targets;
  targets.push_back(&name);
  *targets.front() = current_tenant;
  auto connection = spanner::MakeConnection(Named(name));  // expect: non-singleton-client
  USE(connection);
}
void WaitsForSoleOwnership() {
  auto const connection = spanner::MakeConnection(Named("owned"));  // expect: non-singleton-client
  USE(connection);
  while (connection.use_count() > 1) std::this_thread::yield();
}
