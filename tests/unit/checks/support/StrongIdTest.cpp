//===--- StrongIdTest.cpp - Tests of StrongId -----------------------------===//

#include "checks/support/StrongId.h"
#include "llvm/ADT/DenseSet.h"
#include "gtest/gtest.h"

namespace spanner_tidy {
namespace {

using RowId = StrongId<struct RowTag>;
using ColumnId = StrongId<struct ColumnTag, uint32_t, UINT32_MAX>;

static_assert(!std::is_convertible_v<uint64_t, RowId>);
static_assert(!std::is_constructible_v<RowId, ColumnId>);

TEST(StrongIdTest, OnlyNullValueConvertsToFalse) {
  EXPECT_FALSE(RowId());
  EXPECT_FALSE(ColumnId());
  EXPECT_TRUE(RowId(1));
  EXPECT_TRUE(ColumnId(0));
}

TEST(StrongIdTest, ComparesAndHashesByValue) {
  EXPECT_LT(RowId(1), RowId(2));
  const llvm::DenseSet<RowId> Ids{RowId(1), RowId(2), RowId(1)};
  EXPECT_EQ(Ids.size(), 2U);
}

} // namespace
} // namespace spanner_tidy
