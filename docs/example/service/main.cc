// order_service      serves on loopback until it is stopped
// order_service N    sends itself N requests, prints the responses and exits

#include "config.h"
#include "service/handlers.h"
#include <grpcpp/grpcpp.h>
#include <iostream>
#include <thread>

namespace {

/// Reads `count` - 2 orders over gRPC, then requests two cancellations over
/// HTTP: of order 2, which is open, and of order 1, which has shipped.
bool SendRequests(int count, int grpc_port, int http_port) {
  auto stub = shop::api::Orders::NewStub(
      grpc::CreateChannel("127.0.0.1:" + std::to_string(grpc_port),
                          grpc::InsecureChannelCredentials()));
  for (int i = 0; i < count - 2; ++i) {
    grpc::ClientContext context;
    shop::api::GetOrderRequest request;
    shop::api::GetOrderResponse response;
    request.set_id(i % 100 + 1);
    auto status = stub->GetOrder(&context, request, &response);
    if (!status.ok()) {
      std::cerr << "get failed: " << status.error_message() << '\n';
      return false;
    }
    std::cout << "get " << request.id() << ": " << response.item() << ' '
              << response.state() << '\n';
  }
  httplib::Client http("127.0.0.1", http_port);
  http.set_read_timeout(60);
  for (std::string id : {"2", "1"}) {
    auto response = http.Post("/orders/" + id + "/cancel");
    if (!response)
      return false;
    std::cout << "cancel " << id << ": " << response->body << '\n';
  }
  return true;
}

} // namespace

int main(int argc, char **argv) {
  shop::RequireEmulator();

  shop::OrderService service;
  int grpc_port = 0;
  auto grpc_server =
      grpc::ServerBuilder()
          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(),
                            &grpc_port)
          .RegisterService(&service)
          .BuildAndStart();

  httplib::Server http_server;
  shop::AddRoutes(http_server);
  int http_port = http_server.bind_to_any_port("127.0.0.1");
  if (argc < 2) {
    std::cerr << "gRPC port " << grpc_port << ", HTTP port " << http_port
              << '\n';
    return http_server.listen_after_bind() ? 0 : 1;
  }

  std::thread http_thread([&] { http_server.listen_after_bind(); });
  while (!http_server.is_running())
    std::this_thread::yield();
  bool ok = SendRequests(std::atoi(argv[1]), grpc_port, http_port);
  http_server.stop();
  http_thread.join();
  grpc_server->Shutdown();
  return ok ? 0 : 1;
}
