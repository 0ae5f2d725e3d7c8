// RUN: %verify %s %t && FileCheck %s < %t/fixed.txt
#include "prelude.h"

struct Service {
  // CHECK: spanner::Client(client).Commit(
  void Unlocked() { client.Commit(spanner::Mutations{}); }  // fix: shared-client
  // CHECK: spanner::Client(*pointer).Commit(
  void ByPointer() { pointer->Commit(spanner::Mutations{}); }  // fix: shared-client
  void Locked() {
    std::lock_guard<std::mutex> lock(mutex);
    Write();
  }
  void Write() { client.Commit(spanner::Mutations{}); }
  void Copied() {
    auto copy = client;
    copy.Commit(spanner::Mutations{});
  }
  spanner::Client client;
  std::unique_ptr<spanner::Client> pointer;
  std::mutex mutex;
};
void Routes(httplib::Server& server, Service& service) {
  server.Get("/", [&](httplib::Request const&, httplib::Response&) {
    service.Locked(), service.Unlocked(), service.ByPointer(), service.Copied();
  });
}
void Work(spanner::Client own) { own.Commit(spanner::Mutations{}); }
void WorkOn(spanner::Client& common) { common.Commit(spanner::Mutations{}); }  // fix: shared-client
void Threads(spanner::Client client) {
  for (int i = 0; i != 4; ++i) {
    std::thread([&] { client.Commit(spanner::Mutations{}); }).detach();  // fix: shared-client
    std::thread([client]() mutable { client.Commit(spanner::Mutations{}); }).detach();
    std::thread(Work, client).detach();
    std::thread(WorkOn, std::ref(client)).detach();
  }
}
void OneThread(spanner::Client client) {
  std::thread([&] { client.Commit(spanner::Mutations{}); }).join();
}

// A helper or an algorithm starts the threads.
std::thread StartShared(spanner::Client& client) {
  return std::thread([&client] { client.Commit(spanner::Mutations{}); });  // fix: shared-client
}
std::thread StartOwn(spanner::Client& client) {
  return std::thread([&client] { client.Commit(spanner::Mutations{}); });
}
void RunAndJoin(spanner::Client& client) {
  std::thread([&client] { client.Commit(spanner::Mutations{}); }).join();
}
void Indirect(spanner::Client client, std::vector<spanner::Client>& clients) {
  std::vector<std::thread> threads;
  for (int i = 0; i != 4; ++i) threads.push_back(StartShared(client)), threads.push_back(StartOwn(clients[i]));
  for (int i = 0; i != 4; ++i) RunAndJoin(client);
  std::vector<std::future<void>> tasks(4);
  std::generate_n(tasks.begin(), 4, [&] {
    return std::async([&] { client.Commit(spanner::Mutations{}); });  // fix: shared-client
  });
  std::generate_n(tasks.begin(), 4, [&] { return std::async(Work, client); });
}

// Each thread, or each request, has an object of its own.
struct Backend {
  void Write() { client.Commit(spanner::Mutations{}); }
  spanner::Client client;
};
void OneForEachThread(spanner::Client const& client) {
  std::vector<std::unique_ptr<Backend>> backends;
  for (int i = 0; i != 4; ++i) backends.push_back(std::unique_ptr<Backend>(new Backend{client}));
  for (auto& backend : backends) std::thread(&Backend::Write, backend.get()).detach();
}
void OneForEachOfTwo(spanner::Client first, spanner::Client second) {
  spanner::Client reader = first, writer = second;
  std::thread([&] { reader.Commit(spanner::Mutations{}); }).detach();
  std::thread([&] { writer.Commit(spanner::Mutations{}); }).detach();
}
struct Reactor : grpc::ServerUnaryReactor {
  explicit Reactor(spanner::Client copy) : client(std::move(copy)) {}
  void OnDone() override { client.Commit(spanner::Mutations{}); }
  spanner::Client client;
};
struct CallbackService : v1::Spanner::CallbackService {
  Reactor* GetSession(grpc::CallbackServerContext*, v1::GetSessionRequest const*, v1::Session*) override {
    return new Reactor(client);
  }
  spanner::Client client;
};
