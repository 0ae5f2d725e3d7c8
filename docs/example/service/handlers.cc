#include "service/handlers.h"

#include "service/orders.h"

namespace shop {

grpc::Status OrderService::GetOrder(grpc::ServerContext * /*context*/,
                                    api::GetOrderRequest const *request,
                                    api::GetOrderResponse *response) {
  Order order;
  auto error = RunCommand(Command::kGet, request->id(), order);
  if (!error.empty())
    return {grpc::StatusCode::UNKNOWN, error};
  response->set_item(order.item);
  response->set_state(order.state);
  return grpc::Status::OK;
}

void AddRoutes(httplib::Server &server) {
  server.Post(R"(/orders/(\d{1,9})/cancel)", [](httplib::Request const &request,
                                                httplib::Response &response) {
    Order order;
    auto id = std::stoll(request.matches[1]);
    auto error = RunCommand(Command::kCancel, id, order);
    response.status = error.empty() ? 200 : 409;
    response.set_content(error.empty() ? order.state : error, "text/plain");
  });
}

} // namespace shop
