#include "allocation_counter.h"
#include "fake_server.h"

#include <gtest/gtest.h>

namespace spanner_runtime {
namespace {

TEST(AllocationTest, BorrowAndReturnDoNotAllocate) {
  FakeServer server;
  PoolOptions options = server.MakeOptions(4);
  options.min_sessions = 2;
  options.clock = nullptr;
  auto const pool = server.MakePool(options).value();
  std::int64_t const initial_count = allocation_count;
  ASSERT_GT(initial_count, 0);
  for (int i = 0; i < 1000; ++i) {
    auto const first = pool->Borrow();
    auto const second = pool->Borrow(Access::kReadWrite);
  }
  EXPECT_EQ(allocation_count, initial_count);
  EXPECT_EQ(pool->Stats().borrows, 2000);
}

} // namespace
} // namespace spanner_runtime
