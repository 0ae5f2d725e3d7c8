// The order store, which reads and cancels orders by their ID.

#ifndef SHOP_SERVICE_ORDERS_H
#define SHOP_SERVICE_ORDERS_H

#include <cstdint>
#include <string>

namespace shop {

enum class Command { kGet, kCancel };

struct Order {
  std::string item;
  std::string state;
};

/// Runs `command` and fills `order`. Returns an error message, or "" if OK.
std::string RunCommand(Command command, std::int64_t id, Order &order);

} // namespace shop

#endif // SHOP_SERVICE_ORDERS_H
