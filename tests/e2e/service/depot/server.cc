// Accepts TCP connections and dispatches each line as a request.
#include "service.h"

namespace depot {

void Router::Add(std::string path, Handler handler) {
  handlers_.insert_or_assign(std::move(path), std::move(handler));
}

Result<> Router::Dispatch(Request const &request) const {
  auto found = handlers_.find(request.path);
  if (found == handlers_.end())
    return MakeError("no route for " + request.path);
  return found->second(request);
}

Executor::Executor(int thread_count) {
  for (int index = 0; index < thread_count; ++index)
    threads_.emplace_back([this](std::stop_token stop) { RunTasks(stop); });
}

void Executor::Submit(std::move_only_function<void()> task) {
  std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  ready_.notify_one();
}

void Executor::RunTasks(std::stop_token const &stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!ready_.wait(lock, stop, [this] { return !tasks_.empty(); }))
      return;
    auto task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

namespace {

using asio::ip::tcp;

Request ParseRequest(std::string_view line) {
  auto words = line | std::views::split(' ') |
               std::ranges::to<std::vector<std::string>>();
  words.resize(std::max<std::size_t>(words.size(), 3), "0");
  Request request{words[0], words[1], std::stoll(words[2]), {}};
  for (auto const &word : words | std::views::drop(3))
    request.items.push_back(std::stoll(word));
  return request;
}

asio::awaitable<void> ServeSocket(tcp::socket socket, Router const &router,
                                  Connection connection) {
  std::string line;
  co_await asio::async_read_until(socket, asio::dynamic_buffer(line), '\n',
                                  asio::use_awaitable);
  Request const request = ParseRequest(line);
  Result<> result;
  if (request.path == "/settle")
    result = co_await SettlePayment(connection, request.id);
  else
    result = router.Dispatch(request);
  std::string const reply = result ? "ok\n" : result.error().message + "\n";
  co_await asio::async_write(socket, asio::buffer(reply), asio::use_awaitable);
}

asio::awaitable<void> Listen(tcp::acceptor acceptor, Router const &router,
                             Connection connection) {
  while (true) {
    auto socket = co_await acceptor.async_accept(asio::use_awaitable);
    asio::co_spawn(acceptor.get_executor(),
                   ServeSocket(std::move(socket), router, connection),
                   asio::detached);
  }
}

// Answers each probe of the load balancer with one byte.
class HealthEndpoint {
public:
  HealthEndpoint(tcp::acceptor acceptor, Connection connection)
      : acceptor_(std::move(acceptor)), connection_(std::move(connection)) {}

  void AcceptProbe() {
    acceptor_.async_accept(
        [this](boost::system::error_code error, tcp::socket socket) {
          if (error)
            return;
#if FAULTY
          // FAULT: spanner-per-request-client
          auto connection = spanner::MakeConnection(GetDatabase("health"));
#else
          auto connection = connection_;
#endif
          char const reply = PingDatabase(connection) ? '1' : '0';
          asio::write(socket, asio::buffer(&reply, 1), error);
          AcceptProbe();
        });
  }

private:
  tcp::acceptor acceptor_;
  Connection connection_;
};

} // namespace

void Serve(Router const &router, Connection const &connection) {
  asio::io_context context;
  auto const loopback = asio::ip::address_v4::loopback();
  HealthEndpoint health(tcp::acceptor(context, {loopback, 8081}), connection);
  health.AcceptProbe();
  asio::co_spawn(
      context,
      Listen(tcp::acceptor(context, {loopback, 8080}), router, connection),
      asio::detached);
  std::jthread second_thread([&context] { context.run(); });
  context.run();
}

} // namespace depot
