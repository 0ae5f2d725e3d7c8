// Connections that are opened in a loop of a function that runs once.
// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

void Use(spanner::Client client) { (void)client.ExecuteQuery(SQL); }
gc::Status Try(spanner::Client client);

// CHECK: auto const connection = spanner::MakeConnection(db);
// CHECK-NEXT: for (int i = 0;
// CHECK-NEXT: spanner::Client client(connection);
void Hoisted(spanner::Database const& db) {
  for (int i = 0; i != 10; ++i) {
    spanner::Client client(spanner::MakeConnection(db));  // fix: per-request-client
    Use(client);
  }
}

// CHECK: std::shared_ptr<spanner::Connection> connection;
// CHECK-NEXT: while (Unknown()) {
// CHECK: if (!connection) connection = spanner::MakeConnection(db);
static void MadeLazily(spanner::Database const& db) {
  while (Unknown()) {
    if (Unknown()) continue;
    Use(spanner::Client(spanner::MakeConnection(db)));  // fix: per-request-client
  }
}

void ConnectAndUse(spanner::Database const& db) {
  Use(spanner::Client(spanner::MakeConnection(db)));  // expect: per-request-client
}
void InCallee(spanner::Database const& db) {
  for (int i = 0; i != 10; ++i) ConnectAndUse(db);
}

void Algorithm(std::vector<int> const& all) {
  std::for_each(all.begin(), all.end(), [](int) {
    Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", "each"))));  // fix: per-request-client
  });
}

void Recursive(int depth) {
  Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", "deep"))));  // fix: per-request-client
  if (depth > 0) Recursive(depth - 1);
}

void Threads() {
  std::vector<std::thread> all;
  for (int i = 0; i != 8; ++i)
    all.emplace_back([] {
      Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", "thread"))));  // fix: per-request-client
    });
}

void Migrate(std::string const& name) {
  Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", name))));
}
void EachDatabase(std::vector<std::string> const& names) {
  for (auto const& name : names) Migrate(name);
  for (std::size_t i = 0; i != names.size(); ++i)
    Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "j", names[i]))));
  for (int shard = 0; shard != 4; ++shard)
    Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", "s" + std::to_string(shard)))));
  for (std::string name; std::getline(std::cin, name);)
    Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "k", name))));
  for (auto const* role : {"a", "b"})
    Use(spanner::Client(spanner::MakeConnection(DB, gc::Options{}.set<spanner::SessionCreatorRoleOption>(role))));
  std::for_each(names.begin(), names.end(), [](std::string const& name) {
    Use(spanner::Client(spanner::MakeConnection(spanner::Database("p", "l", name))));
  });
}

void Retries(spanner::Database const& db) {
  for (int attempt = 0; attempt != 3; ++attempt) {
    auto status = Try(spanner::Client(spanner::MakeConnection(db)));
    if (status.ok()) break;
  }
}
void RetriesByFlag(spanner::Database const& db) {
  bool done = false;
  while (!done) {
    spanner::Client client(spanner::MakeConnection(db));
    done = client.Commit(spanner::Mutations{}).ok();
  }
}
void LazyLocal(spanner::Database const& db) {
  std::optional<spanner::Client> client;
  while (Unknown()) {
    if (!client) client.emplace(spanner::MakeConnection(db));
    Use(*client);
  }
}
void LeftAtOnce(spanner::Database const& db) {
  while (Unknown())
    if (Unknown()) return Use(spanner::Client(spanner::MakeConnection(db)));
}

int main(int argc, char** argv) {
  spanner::Database const db(argv[1], argv[2], argv[3]);
  switch (argc) {
    case 0: Hoisted(db); break;
    case 1: MadeLazily(db); break;
    case 2: InCallee(db); break;
    case 3: Algorithm({}), Recursive(argc), Threads(); break;
    case 4: EachDatabase({argv[1], argv[2]}); break;
    case 5: Retries(db); break;
    case 6: RetriesByFlag(db); break;
    case 7: LazyLocal(db); break;
    case 8: LeftAtOnce(db); break;
    case 9:
      if (Unknown()) {
        for (int i = 5; i < argc; ++i) {
          spanner::Client client(spanner::MakeConnection({"p", "i", argv[4]}));  // fix: per-request-client
          client.Commit(spanner::Mutations{});
        }
      }
      break;
  }
}

std::vector<std::string> parts;
std::map<std::string, std::string> flags;
std::string NextName();
spanner::Database const& TheDatabase();
static void UseOwnChannelPool() {
  std::ostringstream domain;
  domain << std::this_thread::get_id();
  Use(spanner::Client(spanner::MakeConnection(DB, gc::Options{}.set<gc::GrpcChannelArgumentsOption>({{"domain", domain.str()}}))));
}
int const elements = [] {
  while (Unknown()) v1::Spanner::NewStub(grpc::CreateChannel("host", grpc::InsecureChannelCredentials()));  // fix: per-request-client
  while (Unknown()) spanner::Client(spanner::MakeConnection({"p", "i", optarg})).Commit(spanner::Mutations{});
  while (Unknown()) spanner::Client(spanner::MakeConnection(TheDatabase())).Commit(spanner::Mutations{});  // expect: per-request-client
  for (int i = 0; i != 9;)
    spanner::Client(spanner::MakeConnection({"p", "i", std::to_string(i++)})).Commit(spanner::Mutations{});
  for (int i = 0; i != 9; ++i) spanner::Client(spanner::MakeConnection({"p", "i", NextName()})).Commit(spanner::Mutations{});
  for (int i = 0; i != 9; ++i) {
    parts[2] = std::to_string(i);
    spanner::Client(spanner::MakeConnection({parts[0], parts[1], parts[2]})).Commit(spanner::Mutations{});
  }
  for (int i = 0; i != 9; ++i)
    spanner::Client(spanner::MakeConnection({parts[0], parts.at(1), flags["db"]})).Commit(spanner::Mutations{});  // expect: per-request-client
  for (int i = 0; i != 9; ++i) std::thread(UseOwnChannelPool).detach();
  return 0;
}();
