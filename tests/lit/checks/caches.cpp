// The idioms that are recognized as lazy initialization of a connection.
// RUN: %verify %s %t && FileCheck %s < %t/output.txt
#include "prelude.h"
#include <shared_mutex>

using Conn = std::shared_ptr<spanner::Connection>;
using Clock = std::chrono::steady_clock;
static Conn Open(std::string const& name) { return spanner::MakeConnection(spanner::Database("p", "i", name)); }
static void Use(Conn conn) { spanner::Client(conn).Commit(spanner::Mutations{}); }

Conn Rechecked(std::string const& name) {
  static std::shared_mutex mutex;
  static std::map<std::string, Conn> all;
  {
    std::shared_lock lock(mutex);
    if (auto it = all.find(name); it != all.end()) return it->second;
  }
  auto fresh = Open(name);
  std::unique_lock lock(mutex);
  return all.emplace(name, std::move(fresh)).first->second;
}
Conn Inserted(std::string const& name) {
  static std::map<std::string, Conn> all;
  auto [it, fresh] = all.try_emplace(name);
  if (fresh) it->second = Open(name);
  return it->second;
}
Conn Searched(std::string const& name) {
  static std::vector<std::pair<std::string, Conn>> all;
  for (auto& [known, conn] : all)
    if (known == name) return conn;
  all.emplace_back(name, Open(name));
  return all.back().second;
}
struct Expiring {
  Conn Get() {
    if (!conn || Clock::now() > until) {
      conn = Open("a");
      until = Clock::now() + std::chrono::hours(1);
    }
    return conn;
  }
  Conn conn;
  Clock::time_point until;
} expiring;
struct Once {
  Conn Get() {
    std::call_once(once, [this] { conn = Open("b"); });
    return conn;
  }
  std::once_flag once;
  Conn conn;
} global_cache;

Conn Found(std::string const& name) {
  static std::vector<std::pair<std::string, Conn>> all;
  auto it = std::find_if(all.begin(), all.end(), [&](auto const& each) { return each.first == name; });
  return it != all.end() ? it->second : all.emplace_back(name, Open(name)).second;
}
Conn Awaited(std::string const& name) {
  static std::map<std::string, std::shared_future<Conn>> all;
  if (!all.count(name)) all[name] = std::async(Open, name).share();
  return all[name].get();
}
bool IsHealthy(Conn);
bool Works(Conn conn) { return spanner::Client(conn).Commit(spanner::Mutations{}).ok(); }
struct Renewed {
  Conn Get() {
    if (!started.exchange(true)) conn = Open("d");
    if (!claimed.test_and_set()) conn = Open("g");
    bool expected = false;
    if (swapped.compare_exchange_strong(expected, true)) conn = Open("h");
    if (!IsHealthy(conn)) conn = Open("e");
    if (!Works(conn)) conn = Open("f");
    return conn;
  }
  std::atomic<bool> started, swapped;
  std::atomic_flag claimed;
  Conn conn;
} renewed;

// Testing and then modifying a variable is not lazy initialization if the connection is not retained.
struct Limiter {
  bool Allows() const;
  void Record();
} limiter;
void Checked(std::string* reply) {
  if (reply == nullptr || !limiter.Allows()) return;
  Use(Open(*reply));  // expect: per-request-client
  *reply = "done";
  limiter.Record();
}
Conn Eager(std::string const& name) {
  static std::map<std::string, Conn> all;
  return all.try_emplace(name, Open(name)).first->second;  // expect: per-request-client
}
Conn FillsACopy(std::string const& name) {
  static std::map<std::string, Conn> all;
  auto slot = all[name];
  if (!slot) slot = Open(name);
  return slot;
}
void Defaulted(Conn conn = Open("c")) { Use(conn); }
struct Injected {
  explicit Injected(Conn given = nullptr) : client(given ? given : spanner::MakeConnection(DB)) {}
  spanner::Client client;
};
Conn injected;
void Omitted(Conn given = nullptr) { Use(given ? given : spanner::MakeConnection(spanner::Database("p", "i", optarg))); }  // expect: per-request-client
void Supplied(Conn given = nullptr) { Use(given ? given : spanner::MakeConnection(DB)); }
void Applied(std::string name) { Use(Open(name)); }  // expect: per-request-client

template <class... T> struct Overloaded : T... { using T::operator()...; };
template <class... T> Overloaded(T...) -> Overloaded<T...>;
std::variant<int, std::string> Parse();

// CHECK: warning: a new Spanner connection is opened for every request
// CHECK: note: {{.*}}caches.cpp:[[@LINE+3]]: a lambda is registered here
// CHECK: note: each connection blocks
void Routes(httplib::Server& server) {
  server.Get("/", [](httplib::Request const& request, httplib::Response& response) {  // NOLINT
    Use(Rechecked(request.path));
    Use(Inserted(request.path));
    Use(Searched(request.path));
    Use(expiring.Get());
    Use(global_cache.Get());
    Use(Once().Get());  // expect: per-request-client
    Use(Found(request.path));
    Use(Awaited(request.path));
    Use(renewed.Get());
    Checked(&response.body);
    Use(Eager(request.path));
    Use(FillsACopy(request.path));  // expect: per-request-client
    Omitted(), Supplied(injected);
    Injected with(injected);
    Injected without;  // expect: per-request-client
    Defaulted(global_cache.Get());
    Defaulted();  // expect: per-request-client
    std::apply(Applied, std::make_tuple(request.path));
    std::visit(Overloaded{[](int) {}, [](auto const& name) { Use(Open(name)); }}, Parse());  // expect: per-request-client
  });
}
