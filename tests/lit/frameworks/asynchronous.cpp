// Servers that start an operation, and handle its completion later.
// RUN: %handlers %s -isystem %sdk3/include
#include "connect.h"
#include "google/spanner/v1/spanner.grpc.pb.h"
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <grpcpp/grpcpp.h>

namespace with_asio {
namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = boost::beast::http;
using asio::ip::tcp;

struct Session : std::enable_shared_from_this<Session> {
  explicit Session(tcp::socket accepted) : socket(std::move(accepted)) {}
  void Start() { socket.async_read_some(asio::buffer(data), [self = shared_from_this()](auto, auto) { self->Reply(); }); }
  void Reply() { CONNECT(); }  // repeated
  tcp::socket socket;
  char data[64];
};
void Accept(tcp::acceptor& acceptor) {
  acceptor.async_accept([](beast::error_code, tcp::socket socket) { std::make_shared<Session>(std::move(socket))->Start(); });
}

struct Peer : std::enable_shared_from_this<Peer> {
  void Serve() { http::async_read(socket, buffer, request, beast::bind_front_handler(&Peer::OnRequest, shared_from_this())); }
  void OnRequest(beast::error_code, std::size_t) { CONNECT(); }  // repeated
  void Fetch() { http::async_read(socket, buffer, response, beast::bind_front_handler(&Peer::OnResponse, shared_from_this())); }
  void OnResponse(beast::error_code, std::size_t) { CONNECT(); }
  tcp::socket socket;
  beast::flat_buffer buffer;
  http::request<http::string_body> request;
  http::response<http::string_body> response;
};

void Tick(asio::steady_timer& timer) {
  timer.async_wait([&timer](beast::error_code) {
    CONNECT();  // repeated
    Tick(timer);
  });
}
void Start(asio::io_context& context, asio::steady_timer& timer) {
  timer.async_wait([](beast::error_code) { CONNECT(); });
  asio::post(context, [] { CONNECT(); });
  for (int index = 0; index != 8; ++index) asio::post(context, [] { CONNECT(); });  // repeated
}
}  // namespace with_asio

namespace with_completion_queue {
namespace v1 = google::spanner::v1;

class Call {
 public:
  Call(v1::Spanner::AsyncService* service, grpc::ServerCompletionQueue* queue) : service_(service), queue_(queue) {
    Proceed();
  }
  void Proceed() {
    if (state_ == kCreated) {
      state_ = kWaiting;
      service_->RequestGetSession(&context_, &request_, &responder_, queue_, queue_, this);
    } else if (state_ == kWaiting) {
      new Call(service_, queue_);
      CONNECT();  // repeated
      static bool const is_ready = (CONNECT(), true);
      state_ = kFinished;
      responder_.Finish({}, grpc::Status::OK, this);
    } else {
      delete this;
    }
  }

 private:
  enum { kCreated, kWaiting, kFinished } state_ = kCreated;
  v1::Spanner::AsyncService* service_;
  grpc::ServerCompletionQueue* queue_;
  grpc::ServerContext context_;
  v1::GetSessionRequest request_;
  grpc::ServerAsyncResponseWriter<v1::Session> responder_{&context_};
};

void Serve(grpc::ServerCompletionQueue& queue, grpc::ServerAsyncResponseWriter<v1::Session>& responder) {
  CONNECT();
  void* tag;
  for (bool ok; queue.Next(&tag, &ok);) responder.Finish({}, grpc::Status::OK, nullptr);
}
}  // namespace with_completion_queue
