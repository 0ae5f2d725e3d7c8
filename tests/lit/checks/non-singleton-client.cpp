// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

void Use(spanner::Client client) { (void)client.ExecuteQuery(SQL); }
void Keep(spanner::Client const& client);
void Later(std::function<void()> task);

void Dropped() { Use(spanner::Client(spanner::MakeConnection(DB))); }  // fix: non-singleton-client
void Silenced() { Use(spanner::Client(spanner::MakeConnection(DB))); }  // NOLINT(spanner-per-request-client)
void MayBeKept() { Keep(spanner::Client(spanner::MakeConnection(DB))); }
void Callback(spanner::Database db) {
  Later([db] { Use(spanner::Client(spanner::MakeConnection(db))); });  // expect: non-singleton-client
}
gc::StatusOr<spanner::Client> CheckedFactory(spanner::Database const& db) {
  spanner::Client client(spanner::MakeConnection(db));
  if (auto result = client.Commit(spanner::Mutations{}); !result) return result.status();
  return client;
}
void OutParameter(std::unique_ptr<spanner::Client>* out) {
  *out = std::make_unique<spanner::Client>(spanner::MakeConnection(DB));
}
void Serves(grpc::Server& server) {
  spanner::Client client(spanner::MakeConnection(DB));
  Use(client);
  server.Wait();
}
void Endless() {
  spanner::Client client(spanner::MakeConnection(DB));
  for (;;) Use(client);
}

struct Store {
  explicit Store(spanner::Database const& db) : client(spanner::MakeConnection(db)) {}
  spanner::Client client;
};
spanner::Client Shared() {
  static auto const connection = spanner::MakeConnection(spanner::Database("p", "i", "shared"));
  return spanner::Client(connection);
}

// CHECK: auto const connection = spanner::MakeConnection(db);
// CHECK-NEXT: spanner::Client reader(connection);
// CHECK-NEXT: spanner::Client writer(connection);
void Twice(spanner::Database const& db) {
  spanner::Client reader(spanner::MakeConnection(db));
  spanner::Client writer(spanner::MakeConnection(db));  // fix: non-singleton-client
}
void TwoStores(spanner::Database const& db) {
  Store first(db);
  Store second(db);  // expect: non-singleton-client
}
void Distinct(std::string const& a, std::string const& b) {
  Store first(spanner::Database("p", "i", a));
  Store second(spanner::Database("p", "i", b));
  auto reader = spanner::MakeConnection(DB, gc::Options{}.set<spanner::SessionCreatorRoleOption>(a));
  auto writer = spanner::MakeConnection(DB, gc::Options{}.set<spanner::SessionCreatorRoleOption>(b));
  auto plain = spanner::MakeConnection(DB);
  auto admin = gc::spanner_admin::MakeDatabaseAdminConnection();
  Use(Shared()), Use(Shared());
}
struct Config {
  std::string database;
};
void Load(Config* config);
void Loaded() {
  Config a, b;
  Load(&a), Load(&b);
  Store first(spanner::Database("p", "i", a.database));
  Store second(spanner::Database("p", "i", b.database));
}
void Exclusive(spanner::Database const& db, bool fast) {
  if (fast) Use(spanner::Client(spanner::MakeConnection(db)));
  if (!fast) Use(spanner::Client(spanner::MakeConnection(db)));
}

int main(int argc, char** argv) {
  spanner::Database const db(argv[1], argv[2], argv[3]);
  switch (argc) {
    case 0: Twice(db); break;
    case 1: TwoStores(db); break;
    case 2: Distinct(argv[1], argv[2]); break;
    case 3: Loaded(); break;
    case 4: Exclusive(db, Unknown()); break;
  }
}

// A host with a C interface destroys the state that it receives.
extern "C" void host_set_state(void* state, void (*callback)(void*));
struct Cursor {
  Cursor() : client(spanner::MakeConnection(DB)) {}  // expect: non-singleton-client
  spanner::Client client;
};
void DestroyCursor(void* state) { delete static_cast<Cursor*>(state); }
void OpenCursor() { host_set_state(new Cursor, DestroyCursor); }
void Subscribe(spanner::Database const& db) {
  host_set_state(new Store(db), [](void* state) { Use(static_cast<Store*>(state)->client); });
}

// An admin connection has no sessions, so only a repetition matters.
void CheckDatabases(std::string const& name) {
  namespace admin = gc::spanner_admin;
  (void)admin::DatabaseAdminClient(admin::MakeDatabaseAdminConnection()).GetDatabase(name);
  (void)admin::DatabaseAdminClient(admin::MakeDatabaseAdminConnection()).GetDatabaseDdl(name);
}
