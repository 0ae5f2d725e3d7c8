// The gRPC and HTTP handlers. They use orders.h and include no Spanner header.

#ifndef SHOP_SERVICE_HANDLERS_H
#define SHOP_SERVICE_HANDLERS_H

#include "orders.grpc.pb.h"
#include <httplib.h>

namespace shop {

class OrderService final : public api::Orders::Service {
public:
  grpc::Status GetOrder(grpc::ServerContext *context,
                        api::GetOrderRequest const *request,
                        api::GetOrderResponse *response) override;
};

void AddRoutes(httplib::Server &server);

} // namespace shop

#endif // SHOP_SERVICE_HANDLERS_H
