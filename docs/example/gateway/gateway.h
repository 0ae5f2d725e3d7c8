// The gateway serves the state of an order, which it reads through the raw
// Spanner stub. per_request.cc and pooled.cc are two implementations.

#ifndef SHOP_GATEWAY_GATEWAY_H
#define SHOP_GATEWAY_GATEWAY_H

#include <string>

namespace shop {

constexpr char kSelectState[] = "SELECT State FROM Orders WHERE Id = ";

/// Returns the state of the order `id`, or an error message.
using LookUp = std::string (*)(int id);

/// Starts the server, sends it `argv[1]` requests, and prints the responses.
void RunGateway(int argc, char **argv, LookUp order_state);

} // namespace shop

#endif // SHOP_GATEWAY_GATEWAY_H
