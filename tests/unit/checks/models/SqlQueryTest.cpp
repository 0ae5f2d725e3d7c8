//===--- SqlQueryTest.cpp - Tests of SQL classification -------------------===//

#include "checks/models/SqlQuery.h"
#include "gtest/gtest.h"

namespace spanner_tidy {

namespace {

TEST(SqlQueryTest, UnrestrictedSelectReadsWholeTable) {
  EXPECT_TRUE(selectsWholeTable("  select Id, Count, Limits FROM Orders"));
  EXPECT_TRUE(
      selectsWholeTable("-- where\n/* limit */ @{A=B} SELECT Id FROM Orders"));
}

TEST(SqlQueryTest, FilterLimitOrAggregateRestrictsQuery) {
  EXPECT_FALSE(selectsWholeTable("SELECT Id FROM Orders\nWHERE Id = @id"));
  EXPECT_FALSE(selectsWholeTable("SELECT Id FROM Orders LIMIT 1"));
  EXPECT_FALSE(selectsWholeTable("SELECT COUNT (*) FROM Orders"));
}

TEST(SqlQueryTest, OtherStatementsReadNoWholeTable) {
  EXPECT_FALSE(selectsWholeTable("SELECT 1"));
  EXPECT_FALSE(selectsWholeTable("DELETE FROM Orders"));
}

} // namespace

} // namespace spanner_tidy
