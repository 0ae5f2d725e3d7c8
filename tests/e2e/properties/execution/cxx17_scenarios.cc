// Scenarios for the rules of operators that C++20 rewrites in terms of others.
#include "oracle.h"

#include <optional>
#include <string>

void TestInequality() {
  RowIterator rows = Query();
  std::string text = "a";
  std::optional<int> optional = 1;
  PROVED(text != "b" && optional != std::nullopt);
  rows.Stop();
}
