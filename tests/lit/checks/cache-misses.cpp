// Caches that can never hit, each beside a similar one that can.
// RUN: %verify %s %t && FileCheck %s < %t/output.txt
#include "prelude.h"

using Conn = std::shared_ptr<spanner::Connection>;
static Conn Open(std::string const& name) { return spanner::MakeConnection(spanner::Database("p", "i", name)); }
static gc::Status Use(Conn conn) { return spanner::Client(conn).Commit(spanner::Mutations{}).status(); }
static int CountTables(Conn conn) { return Use(conn).ok(); }

struct Resets {
  // CHECK: cache-misses.cpp:[[@LINE+3]]:{{.*}} warning: a new Spanner connection is opened for every request
  // CHECK: note: {{.*}}the cache is emptied here on each use, so it never hits
  void Always() {
    if (!always) always = Open("always");  // expect: per-request-client
    Use(always);
    always = nullptr;
  }
  gc::Status OnSuccess() {
    if (!client) client.emplace(Open("success"));  // expect: per-request-client
    RETURN_IF_ERROR(spanner::Client(*client).Commit(spanner::Mutations{}).status());
    client.reset();
    return {};
  }
  void OnFailure() {
    if (!failure) failure = Open("failure");
    if (!Use(failure).ok()) failure.reset();
  }
  void Beforehand() {
    early.reset();
    if (!early) early = Open("early");  // expect: per-request-client
  }
  void Sometimes() {
    if (!sometimes) sometimes = Open("sometimes");
    Use(sometimes);
    if (Unknown()) sometimes.reset();
  }
  void ByGuard() {
    if (!guarded) guarded = Open("guard");  // expect: per-request-client
    absl::Cleanup close = [this] { guarded.reset(); };
    Use(guarded);
  }
  void Connect() { flagged = Open("flag"), is_connected = true; }
  void Disconnect() { is_connected = false; }
  void ByFlag() {
    if (!is_connected) Connect();  // expect: per-request-client
    Use(flagged);
    Disconnect();
  }
  void WhenStale() {
    if (is_stale) renewed = Open("stale"), is_stale = false;
    Use(renewed);
  }
  void ByErase(std::string const& name) {
    if (!erased.count(name)) erased[name] = Open(name);  // expect: per-request-client
    Use(erased[name]);
    erased.erase(name);
  }
  void KeepsLatest(std::string const& name) {
    if (!latest.count(name)) {
      auto fresh = Open(name);
      latest.clear();
      latest[name] = fresh;
    }
    Use(latest[name]);
  }
  void CachesResult() {
    if (!table_count) table_count = CountTables(Open("result"));
  }
  Conn always, early, failure, sometimes, guarded, flagged, renewed;
  std::optional<spanner::Client> client;
  std::optional<int> table_count;
  std::map<std::string, Conn> erased, latest;
  bool is_connected, is_stale;
};

static Conn global;
static Conn GetGlobal() {
  if (!global) global = Open("global");
  return global;
}
static void CloseGlobal() { global.reset(); }

static Conn GetWeak() {
  static std::weak_ptr<spanner::Connection> cached;
  auto conn = cached.lock();
  if (!conn) cached = conn = spanner::MakeConnection(spanner::Database("p", "i", "weak"));
  return conn;
}
static Conn GetOwned() {
  static std::weak_ptr<spanner::Connection> cached;
  auto conn = cached.lock();
  if (!conn) cached = conn = spanner::MakeConnection(spanner::Database("p", "i", "owned"));
  return conn;
}

struct Others {
  void UseWeak() {
    auto conn = weak.lock();
    if (!conn) {
      conn = Open("member");  // expect: per-request-client
      weak = conn;
    }
    Use(conn);
  }
  void LocalOnceFlag() {
    std::once_flag once;
    std::call_once(once, [this] { first = Open("once"); });
  }
  // CHECK: note: {{.*}}it is discarded here if the cache already has one
  Conn Emplaces(std::string const& name) {
    return emplaced.try_emplace(name, Open(name)).first->second;  // expect: per-request-client
  }
  Conn TestsLate() {
    auto fresh = Open("late");  // expect: per-request-client
    if (!second) second = fresh;
    return second;
  }
  void Add(std::string const& name) { added.emplace(name, Open(name)); }
  std::weak_ptr<spanner::Connection> weak;
  Conn first, second;
  std::map<std::string, Conn> emplaced, added;
};

static void Routes(httplib::Server& server, Resets& resets, Others& others) {
  using Request = httplib::Request const&;
  using Response = httplib::Response&;
  server.Get("/", [&](Request request, Response) {
    resets.Always(), resets.OnSuccess(), resets.ByGuard(), resets.ByErase(request.path);
  });
  server.Get("/", [&](Request, Response) { resets.ByFlag(), resets.Beforehand(); });
  server.Get("/", [&](Request request, Response) {
    resets.OnFailure(), resets.Sometimes(), resets.WhenStale(), resets.KeepsLatest(request.path), resets.CachesResult();
  });
  server.Get("/", [&](Request, Response) {
    Use(GetGlobal());  // expect: per-request-client
    CloseGlobal();
    Use(GetWeak());  // expect: per-request-client
    Use(GetOwned());
  });
  server.Get("/", [&](Request request, Response) {
    others.UseWeak();
    others.LocalOnceFlag();  // expect: per-request-client
    if (!others.added.count(request.path)) others.Add(request.path);
  });
}

static void Loops(Others& others) {
  while (Unknown()) Use(others.Emplaces("tenant")), Use(others.TestsLate());
  std::optional<spanner::Client> client;
  while (Unknown()) {
    if (!client) client.emplace(Open("loop"));  // expect: per-request-client
    client->Commit(spanner::Mutations{});
    client.reset();
  }
  std::map<int, Conn> pool;
  for (int index = 0; index != 4; ++index) pool.emplace(index, Open("pool"));
}

httplib::Server& GetServer();
Resets& GetResets();
Others& GetOthers();
int main() {
  auto const owner = GetOwned();
  Routes(GetServer(), GetResets(), GetOthers());
  Loops(GetOthers());
}
