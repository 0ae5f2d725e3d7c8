// The route table, the task queue and the modules that register with them.
#pragma once

#include "platform.h"

namespace depot {

struct Request {
  std::string path;
  std::string tenant;
  std::int64_t id = 0;
  std::vector<std::int64_t> items;
};

class Router {
public:
  using Handler = std::move_only_function<Result<>(Request const &) const>;

  void Add(std::string path, Handler handler);
  Result<> Dispatch(Request const &request) const;

private:
  std::map<std::string, Handler> handlers_;
};

class Executor {
public:
  explicit Executor(int thread_count);
  void Submit(std::move_only_function<void()> task);

private:
  void RunTasks(std::stop_token const &stop);

  std::mutex mutex_;
  std::condition_variable_any ready_;
  std::deque<std::move_only_function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

spanner::Database GetDatabase(std::string const &name);
Connection ConnectToPrimary();
Result<> PingDatabase(Connection const &connection);
void Serve(Router const &router, Connection const &connection);

void AddTenantRoutes(Router &router);
void AddAdminRoutes(Router &router, Executor &executor, Connection connection);
void AddOrderRoutes(Router &router, Connection connection);
void AddInventoryRoutes(Router &router, Executor &executor,
                        Connection connection);
void AddReportRoutes(Router &router, Connection connection);
void AddPaymentRoutes(Router &router, Connection connection);
void AddSessionRoutes(Router &router, std::shared_ptr<Stub> stub);
void AddExportRoutes(Router &router, std::shared_ptr<Stub> stub,
                     std::string session);
asio::awaitable<Result<>> SettlePayment(Connection connection, std::int64_t id);
Result<std::string> CreateMultiplexedSession(Stub &stub);

} // namespace depot
