#include "gateway/gateway.h"

#include "config.h"
#include <httplib.h>
#include <iostream>
#include <thread>

void shop::RunGateway(int argc, char **argv, LookUp order_state) {
  RequireEmulator();
  httplib::Server server;
  server.Get(R"(/orders/(\d{1,9})/state)",
             [=](httplib::Request const &request, httplib::Response &response) {
               auto state = order_state(std::stoi(request.matches[1]));
               response.set_content(state, "text/plain");
             });
  httplib::Client client("127.0.0.1", server.bind_to_any_port("127.0.0.1"));
  client.set_read_timeout(60);
  std::thread thread([&] { server.listen_after_bind(); });
  while (!server.is_running())
    std::this_thread::yield();

  int const count = argc > 1 ? std::atoi(argv[1]) : 1;
  for (int i = 0; i < count; ++i) {
    auto id = std::to_string(i % 100 + 1);
    auto response = client.Get("/orders/" + id + "/state");
    std::cout << id << ": " << (response ? response->body : "no reply") << '\n';
  }
  server.stop();
  thread.join();
}
