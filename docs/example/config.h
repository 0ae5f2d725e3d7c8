// The database name and the emulator address that the example's programs use.

#ifndef SHOP_CONFIG_H
#define SHOP_CONFIG_H

#include <cstdlib>
#include <iostream>

namespace shop {

constexpr char kProject[] = "example";
constexpr char kInstance[] = "shop";
constexpr char kDatabase[] = "orders";
constexpr char kDatabaseName[] =
    "projects/example/instances/shop/databases/orders";

/// Returns SPANNER_EMULATOR_HOST, or exits if it is not set. The example has
/// deliberate defects, and must not connect to a production database.
inline char const *RequireEmulator() {
  char const *host = std::getenv("SPANNER_EMULATOR_HOST");
  if (host == nullptr) {
    std::cerr << "set SPANNER_EMULATOR_HOST, or run under spanner-verify\n";
    std::exit(2);
  }
  return host;
}

} // namespace shop

#endif // SHOP_CONFIG_H
