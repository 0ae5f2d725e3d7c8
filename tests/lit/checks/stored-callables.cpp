// A stored callable runs as often as its container's code calls it: for each lookup in a table, for each pass over a
// list, and once for each insertion into a queue.
// RUN: %verify %s %t && FileCheck %s < %t/output.txt
#include "prelude.h"
#include <queue>

// Each line uses a different database, so that no connection is reported as a duplicate.
#define CONNECT() (void)spanner::MakeConnection(spanner::Database("p", "i", std::to_string(__LINE__)))
using Task = std::function<void()>;
static std::string ReadLine();

namespace tables {
class Router {
 public:
  void Add(std::string path, Task handler) { routes_.emplace(std::move(path), std::move(handler)); }
  void Remove(std::string const& path) { routes_.erase(path); }
  void Serve() {
    for (std::string path; std::getline(std::cin, path);)
      if (auto route = routes_.find(path); route != routes_.end()) route->second();
  }

 private:
  std::map<std::string, Task> routes_;
};
Task WithLogging(Task next) {
  return [next] {
    std::clog << "request\n";
    next();
  };
}

struct Route {
  std::string path;
  void (*handler)();
};
void Listed() { CONNECT(); }  // expect: per-request-client
Route const kRoutes[] = {{"/", Listed}};
void Dispatch(std::string const& path) {
  for (auto const& route : kRoutes)
    if (route.path == path) route.handler();
}

void Register(std::map<std::string, Task>& table) {
  table["a"] = [] { CONNECT(); };  // expect: per-request-client
}
std::map<std::string, Task>& GetRegistry() {
  static std::map<std::string, Task> registry;
  return registry;
}

void Run() {
  Router router;
  router.Add("/", [] { CONNECT(); });                 // expect: per-request-client
  router.Add("/log", WithLogging([] { CONNECT(); }));  // expect: per-request-client
  WithLogging([] { CONNECT(); })();
  router.Serve();

  std::map<std::string, Task> table;
  Register(table);
  GetRegistry()["b"] = [] { CONNECT(); };  // expect: per-request-client
  while (Unknown()) Dispatch(ReadLine()), table.at(ReadLine())(), GetRegistry().at(ReadLine())();

  std::map<std::string, Task> commands{{"create", [] { CONNECT(); }}};
  commands.at(ReadLine())();
}
}  // namespace tables

// A callable under a constant key runs only for the lookups that may have that key.
namespace keys {
class Commands {
 public:
  void Add(std::string name, Task task) { tasks_[std::move(name)] = std::move(task); }
  void AddLogged(std::string const& name, Task task) { Add(name, std::move(task)); }
  void Run(std::string const& name) {
    if (auto entry = tasks_.find(name); entry != tasks_.end()) entry->second();
  }
  void RunLogged(std::string const& name) { Run(name); }

 private:
  std::unordered_map<std::string, Task> tasks_;
};

enum class Event { kStart, kTick };
std::map<Event, Task> const kHooks = {
    {Event::kStart, [] { CONNECT(); }},
    {Event::kTick, [] { CONNECT(); }},  // expect: per-request-client
};
Task const* FindHook(Event event) {
  auto entry = kHooks.find(event);
  if (entry == kHooks.end()) return nullptr;
  return &entry->second;
}

struct Route {
  std::string path;
  Task handler;
};
std::vector<Route> routes;
void Dispatch(std::string const& path) {
  for (auto const& route : routes) {
    if (route.path != path) continue;
    route.handler();
  }
}

struct Job {
  int priority;
  Task work;
};

void Run() {
  Commands commands;
  commands.Add("migrate", [] { CONNECT(); });
  commands.AddLogged("unused", [] { CONNECT(); });
  commands.AddLogged("poll", [] { CONNECT(); });  // expect: per-request-client
  commands.Add(ReadLine(), [] { CONNECT(); });    // expect: per-request-client
  commands.Run("migrate");
  commands.Run(ReadLine());
  while (Unknown()) commands.RunLogged("poll");

  (*FindHook(Event::kStart))();
  while (Unknown())
    if (Task const* hook = FindHook(Event::kTick)) (*hook)();

  routes.push_back({"/setup", [] { CONNECT(); }});
  routes.push_back({"/orders", [] { CONNECT(); }});  // expect: per-request-client
  Dispatch("/setup");
  while (Unknown()) Dispatch("/orders");

  std::map<std::string, Job> jobs;
  jobs["once"] = Job{0, [] { CONNECT(); }};
  jobs.emplace("often", Job{1, [] { CONNECT(); }});  // expect: per-request-client
  while (Unknown()) jobs.at("often").work();

  std::map<std::string, Task> table;
  table["first"] = [] { CONNECT(); };  // expect: per-request-client
  table["second"] = [] { CONNECT(); };  // expect: per-request-client
  for (std::string key = "first"; Unknown(); key = ReadLine()) table[key]();
}
}  // namespace keys

// The only closure in a container acts on the variables that it captures.
namespace captures {
void EndsTransaction(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  std::vector<Task> steps;
  steps.push_back([&] { client.Commit(txn, {}); });
  steps.front()();
  client.ExecuteDml(txn, SQL);  // expect: use-after-finish
}
void RunsEachStepOnce(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  client.ExecuteDml(txn, SQL);
  std::vector<Task> steps{[&] { client.Commit(txn, {}); }};
  for (auto const& step : steps) step();
}
void HasSeveralSteps(spanner::Client client) {
  auto txn = spanner::MakeReadWriteTransaction();
  std::vector<Task> steps{[&] { client.ExecuteDml(txn, SQL); }, [&] { client.Commit(txn, {}); }};
  steps[0]();
  client.ExecuteDml(txn, SQL);
  steps[1]();
}
void SendsOnce(Stub& stub, v1::ResultSet* result) {
  grpc::ClientContext context;
  std::deque<Task> tasks{[&] { stub.ExecuteSql(&context, {}, result); }};
  for (; !tasks.empty(); tasks.pop_front()) tasks.front()();
}
void CountsInCapture(std::vector<int>& output) {
  int index = 0;
  std::generate_n(output.begin(), 3, [&] {
    (void)spanner::MakeConnection(spanner::Database("p", "i", std::to_string(index++)));
    return 0;
  });
}
}  // namespace captures

namespace lists {
class Signal {
 public:
  void Subscribe(Task slot) { slots_.push_back(std::move(slot)); }
  void Emit() {
    for (auto& slot : slots_) slot();
  }

 private:
  std::vector<Task> slots_;
};
struct Application {
  Signal started, ticked;
};
struct Step {
  void Apply() const { action(); }
  Task action;
};
void RunAll(std::vector<Task> const& tasks) {
  for (std::size_t index = 0; index < tasks.size(); ++index) tasks[index]();
}

void Run() {
  Application application;
  application.started.Subscribe([] { CONNECT(); });
  application.ticked.Subscribe([] { CONNECT(); });  // expect: per-request-client
  application.started.Emit();
  while (Unknown()) application.ticked.Emit();

  std::vector<Step> steps{{[] { CONNECT(); }}};
  for (auto const& step : steps) step.Apply();
  RunAll({[] { CONNECT(); }});

  std::vector<Task> hooks{[] { CONNECT(); }}, copies;
  std::for_each(hooks.begin(), hooks.end(), [](Task const& hook) { hook(); });
  while (Unknown()) copies.push_back([] { CONNECT(); });  // expect: per-request-client
  RunAll(copies);
}
}  // namespace lists

namespace queues {
class ThreadPool {
 public:
  ThreadPool() {
    for (int index = 0; index != 4; ++index) threads_.emplace_back([this] { Work(); });
  }
  void Post(Task task) { tasks_.push(std::move(task)); }
  std::future<void> Submit(Task task) {
    auto packaged = std::make_shared<std::packaged_task<void()>>(std::move(task));
    Post([packaged] { (*packaged)(); });
    return packaged->get_future();
  }

 private:
  bool Pop(Task* task) {
    if (tasks_.empty()) return false;
    *task = std::move(tasks_.front());
    tasks_.pop();
    return true;
  }
  void Work() {
    for (Task task; Pop(&task);) task();
  }
  std::queue<Task> tasks_;
  std::vector<std::thread> threads_;
};

class EventLoop {
 public:
  void Defer(int priority, Task task) { pending_.push_back({priority, std::move(task)}); }
  void RunPending() {
    std::vector<Entry> batch;
    batch.swap(pending_);
    for (auto& entry : batch) entry.task();
  }

 private:
  struct Entry {
    int priority;
    Task task;
  };
  std::vector<Entry> pending_;
};

struct Job {
  virtual ~Job() = default;
  virtual void Execute() = 0;
};
struct Migration : Job {
  void Execute() override { CONNECT(); }
};
struct Export : Job {
  void Execute() override { CONNECT(); }  // expect: per-request-client
};
void RunJobs() {
  std::deque<std::unique_ptr<Job>> jobs;
  jobs.push_back(std::make_unique<Migration>());
  while (Unknown()) jobs.push_back(std::make_unique<Export>());
  for (; !jobs.empty(); jobs.pop_front()) jobs.front()->Execute();
}

// CHECK: warning: a new Spanner connection is opened every time that a task runs again
// CHECK: [[@LINE+4]]:10: note: 'Poll' is scheduled to run again by this call
void Poll(ThreadPool& pool) {
  CONNECT();  // expect: per-request-client
  if (Unknown())
    pool.Post([&pool] { Poll(pool); });
}
void Download(ThreadPool& pool) {
  if (Unknown()) return pool.Post([&pool] { Download(pool); });
  CONNECT();
}

void Run(httplib::Server& server) {
  ThreadPool pool;
  EventLoop loop;
  pool.Post([] { CONNECT(); });
  pool.Submit([] { CONNECT(); });
  loop.Defer(0, [] { CONNECT(); });
  Poll(pool), Download(pool), RunJobs();
  server.Get("/", [&](httplib::Request const&, httplib::Response&) {
    pool.Post([] { CONNECT(); });       // expect: per-request-client
    pool.Submit([] { CONNECT(); });     // expect: per-request-client
    loop.Defer(1, [] { CONNECT(); });  // expect: per-request-client
    loop.RunPending();
  });
}
}  // namespace queues

// A route keeps its state in its captures, which all requests share.
namespace routes {
struct State {
  void Write() { client.Commit(spanner::Mutations{}); }  // fix: shared-client
  void WriteLocked() { client.Commit(spanner::Mutations{}); }
  auto Find(std::string const& name) {
    spanner::Database const database("p", "i", name);
    return tenants.try_emplace(name, spanner::MakeConnection(database)).first->second;  // expect: per-request-client
  }
  spanner::Client client;
  std::map<std::string, std::shared_ptr<spanner::Connection>> tenants;
};
std::map<std::string, Task> unlocked, locked, commands;
std::mutex mutex;

void Register(httplib::Server& server, std::shared_ptr<State> state) {
  unlocked["/"] = [state] { state->Write(); };
  locked["/"] = [state] { state->WriteLocked(); };
  commands["find"] = [state] { state->Find(ReadLine()); };
  server.Get("/", [](httplib::Request const& request, httplib::Response&) { unlocked.at(request.path)(); });
  server.Post("/", [](httplib::Request const& request, httplib::Response&) {
    std::lock_guard<std::mutex> lock(mutex);
    locked.at(request.path)();
  });
}
void ReadCommands() {
  while (Unknown())
    if (auto command = commands.find(ReadLine()); command != commands.end()) command->second();
}
}  // namespace routes

int main() {
  httplib::Server server;
  tables::Run(), keys::Run(), lists::Run(), queues::Run(server);
}
