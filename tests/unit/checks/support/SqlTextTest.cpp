//===--- SqlTextTest.cpp - Tests of SQL classification --------------------===//

#include "checks/support/SqlText.h"
#include "gtest/gtest.h"
#include <string>

namespace spanner_tidy {

namespace {

TEST(SqlTextTest, DmlIsRecognizedByItsFirstKeyword) {
  EXPECT_TRUE(isDml("/* a */ @{B=C} -- d\n insert\nINTO T (A) VALUES (1)"));
  EXPECT_TRUE(isDml("DELETE "));
  EXPECT_FALSE(isDml("SELECT A FROM T FOR UPDATE "));
  EXPECT_FALSE(isDml("Updates "));
  EXPECT_FALSE(isDml("update"));
}

TEST(SqlTextTest, CumulativeAssignmentIsNotIdempotent) {
  for (const std::string Clauses :
       {"A = A + 1", "t.A = 1 - t.a WHERE B", "B = 1, `A` = A * 1.5 WHERE C",
        "A = COALESCE(A, 0) + @step WHERE TRUE", "A = NOT A WHERE TRUE",
        "A = -A WHERE TRUE", "A = A || ', where A' WHERE TRUE",
        "A = CONCAT('x', A) WHERE A IS NOT NULL", "A = A + 5 WHERE A >= 10",
        "A = TIMESTAMP_ADD(A, INTERVAL 1 DAY) WHERE B",
        "A = CAST(ROUND(A * 1.1) AS INT64) WHERE B"})
    EXPECT_TRUE(isNonIdempotentDml("UPDATE T t SET " + Clauses)) << Clauses;
}

TEST(SqlTextTest, OtherAssignmentsMayBeIdempotent) {
  for (const std::string Clauses :
       {"A = B + 1 WHERE TRUE",
        "A = @a + 1 WHERE TRUE",
        "A = 'A + 1' WHERE B",
        "A = A WHERE TRUE",
        "A = A + 0 WHERE TRUE",
        "A = A * 0 WHERE TRUE",
        "A = LOWER(A) WHERE TRUE",
        "A = COALESCE(A, B + 1) WHERE TRUE",
        "A = GREATEST(A, 1) - LEAST(B, 0) WHERE TRUE",
        "A = A | 4 WHERE TRUE",
        "A = A / 10 * 10 WHERE TRUE",
        "A = A - MOD(A, 10) WHERE TRUE",
        "A = CASE WHEN B THEN 1 + C ELSE A END WHERE TRUE",
        "A = A + 1, Done = TRUE WHERE NOT Done",
        "A = A + 1 WHERE A = 1",
        "A = A + B, B = 0 WHERE TRUE",
        "A = -A WHERE A < 0",
        "",
        "A = ((",
        "A = '"})
    EXPECT_FALSE(isNonIdempotentDml("UPDATE T SET " + Clauses)) << Clauses;
}

} // namespace

} // namespace spanner_tidy
