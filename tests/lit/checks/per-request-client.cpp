// RUN: %verify %s %t && FileCheck %s --check-prefix=FIXED < %t/fixed.txt
// RUN: FileCheck %s < %t/output.txt
#include "prelude.h"

// Each line uses a different database, so that no connection is reported as a duplicate.
#undef DB
#define DB spanner::Database("p", "i", std::to_string(__LINE__))

using Request = httplib::Request const&;
using Response = httplib::Response&;
void Use(spanner::Client client) { (void)client.ExecuteQuery(SQL); }

// CHECK: [[@LINE+5]]:7: warning: a new Spanner connection is opened for every request
// CHECK: note: a lambda is registered here to handle requests
// CHECK: note: a lambda calls 'Direct' here
// FIXED: static absl::NoDestructor const connection(spanner::MakeConnection(spanner::Database("p", "i", "a")));
void Direct() { spanner::Client client(
      spanner::MakeConnection(spanner::Database("p", "i", "a")));  // fix: per-request-client
  Use(client);
}

// FIXED: static absl::NoDestructor const own(spanner::MakeConnection(db, options));
void BuiltOptions() {
  spanner::Database db("p", "i", std::getenv("DATABASE"));
  gc::Options options;
  options.set<gc::GrpcNumChannelsOption>(2).set<spanner::SessionCreatorRoleOption>("r");
  auto own = spanner::MakeConnection(db, options);  // fix: per-request-client
  Use(spanner::Client(own));
}

// FIXED: static absl::NoDestructor const shared_connection(
// FIXED-NEXT: auto connection = *shared_connection;
void MovedLater() {
  auto connection = spanner::MakeConnection(DB);  // fix: per-request-client
  Use(spanner::Client(std::move(connection)));
}

// FIXED: if (Unknown()) Use(spanner::Client([&] { static absl::NoDestructor const connection(spanner::MakeConnection(DB)); return *connection; }()));
void Braceless() {
  if (Unknown()) Use(spanner::Client(spanner::MakeConnection(DB)));  // fix: per-request-client
}

void Parameter(std::string const& name) {
  Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", name))));  // expect: per-request-client
}

void ConditionalOption() {
  gc::Options options;
  if (Unknown()) options.set<spanner::SessionCreatorRoleOption>("r");
  Use(spanner::Client(spanner::MakeConnection(DB, options)));  // expect: per-request-client
}

std::string mutable_name;
void MutableGlobal() {
  Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", mutable_name))));  // expect: per-request-client
}

void ExpiringToken() {
  auto token = gc::MakeAccessTokenCredentials("t", {});
  auto options = gc::Options{}.set<gc::UnifiedCredentialsOption>(token);
  Use(spanner::Client(spanner::MakeConnection(DB, options)));  // expect: per-request-client
}

#define CONNECT() spanner::MakeConnection(DB)
void InMacro() { Use(spanner::Client(CONNECT())); }  // expect: per-request-client

class Repository {
 public:
  explicit Repository(spanner::Database const& db) : client_(spanner::MakeConnection(db)) {}
  void Run() { Use(client_); }

 private:
  spanner::Client client_;
};
void Constructs() { Repository(DB).Run(); }                     // expect: per-request-client
void MakesUnique() { std::make_unique<Repository>(DB)->Run(); }  // expect: per-request-client

struct Lazy {
  spanner::Client Get() {
    if (!connection) connection = spanner::MakeConnection(DB);
    return spanner::Client(connection);
  }
  std::shared_ptr<spanner::Connection> connection;
};
void ShortLivedCache() {
  Lazy cache;
  Use(cache.Get());  // fix: per-request-client
}

struct Service {
  void Overwrite() { connection = spanner::MakeConnection(db); }
  bool Connected() const { return connection != nullptr; }
  void Connect() { connection = spanner::MakeConnection(db); }
  void Ensure() {
    if (!Connected()) Connect();
  }
  void Reconnect() {
    auto result = spanner::Client(connection).Commit(spanner::Mutations{});
    if (!result) connection = spanner::MakeConnection(db);
  }
  std::shared_ptr<spanner::Connection> Keyed(std::string const& name) {
    std::lock_guard<std::mutex> lock(mutex);
    auto found = by_name.find(name);
    if (found != by_name.end()) return found->second;
    auto made = spanner::MakeConnection(spanner::Database("p", "i", name));
    by_name.emplace(name, made);
    return made;
  }
  std::shared_ptr<spanner::Connection> Slot(std::string const& name) {
    auto& slot = by_name[name];
    if (!slot) slot = spanner::MakeConnection(spanner::Database("p", "i", name));
    return slot;
  }
  std::shared_ptr<spanner::Connection> NeverFilled(std::string const& name) {
    auto found = by_name.find(name);
    if (found != by_name.end()) return found->second;
    return spanner::MakeConnection(spanner::Database("p", "i", name));
  }
  void Eager(std::string const& name) {
    by_name.try_emplace(name, spanner::MakeConnection(spanner::Database("p", "i", name)));  // expect: per-request-client
  }
  void Once() {
    std::call_once(once, [this] { connection = spanner::MakeConnection(db); });
  }
  spanner::Database db;
  std::shared_ptr<spanner::Connection> connection;
  std::map<std::string, std::shared_ptr<spanner::Connection>> by_name;
  std::mutex mutex;
  std::once_flag once;
};

spanner::Client Static() {
  static auto connection = spanner::MakeConnection(spanner::Database("p", "i", "static"));
  return spanner::Client(connection);
}
spanner::Client StaticLambda() {
  static auto* const client = [] { return new spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", "lambda"))); }();
  return *client;
}
spanner::Client PerThread() {
  thread_local spanner::Client client(spanner::MakeConnection(spanner::Database("p", "i", "thread")));
  return client;
}
std::shared_ptr<spanner::Connection> global;
void SetsGlobal() { global = spanner::MakeConnection(DB); }  // expect: per-request-client

struct Action {
  virtual void Run() = 0;
};
struct Connects : Action {
  void Run() override { Use(spanner::Client(spanner::MakeConnection(DB))); }  // fix: per-request-client
};

template <class F> void Call(F f) { f(); }
void CallFunction(std::function<void()> const& f) { f(); }
void ByPointer() { Use(spanner::Client(spanner::MakeConnection(DB))); }  // fix: per-request-client

void Routes(httplib::Server& server, Service& service, Service& other, Lazy& lazy, Action& action) {
  server.Get("/", [&](Request request, Response) {
    Direct();
    BuiltOptions(), MovedLater(), Braceless(), Parameter(request.body), ConditionalOption();
    MutableGlobal(), ExpiringToken(), InMacro(), Constructs(), MakesUnique(), ShortLivedCache();
    SetsGlobal();
    action.Run();
    CallFunction(ByPointer);
    Call([] { Use(spanner::Client(spanner::MakeConnection(DB))); });  // fix: per-request-client
    std::thread([] { Use(spanner::Client(spanner::MakeConnection(DB))); }).detach();  // fix: per-request-client
  });
  server.Get("/", [&](Request, Response) { service.Overwrite(); });  // expect: per-request-client
  server.Get("/", [&](Request r, Response) { service.Eager(r.body); });
  server.Get("/", [&](Request r, Response) {
    Use(spanner::Client(service.NeverFilled(r.body)));  // expect: per-request-client
  });
  server.Get("/quiet", [&](Request request, Response) {
    Use(Static()), Use(StaticLambda()), Use(PerThread()), Use(lazy.Get());
    service.Ensure(), service.Reconnect(), other.Once();
    Use(spanner::Client(service.Keyed(request.body)));
    Use(spanner::Client(service.Slot(request.body)));
  });
}

void TakesItsType() {
  auto conn = spanner::MakeConnection(DB);  // fix: non-singleton-client
  decltype(conn) copy;
  copy = conn;
  spanner::Client(copy).Commit(spanner::Mutations{});
}
