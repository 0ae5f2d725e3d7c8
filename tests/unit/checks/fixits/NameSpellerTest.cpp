//===--- NameSpellerTest.cpp - Tests of name spelling ---------------------===//

#include "checks/fixits/NameSpeller.h"
#include "tests/unit/checks/fixits/FixItFixture.h"

namespace spanner_tidy {
namespace {

using NameSpellerTest = FixItFixture;

TEST_F(NameSpellerTest, UniqueNameAvoidsLocalsMacrosAndEarlierNames) {
  NameSpeller Names(parseFunction("#define guard\nvoid Test(int txn) {}"), {});
  EXPECT_EQ(Names.createUniqueName("rows"), "rows");
  EXPECT_EQ(Names.createUniqueName("guard"), "spanner_guard");
  EXPECT_EQ(Names.createUniqueName("txn"), "spanner_txn");
  EXPECT_EQ(Names.createUniqueName("txn"), "spanner_txn2");
}

TEST_F(NameSpellerTest, QualifierUsesAVisibleAlias) {
  const NameSpeller Names(parseFunction("namespace d = db;\nvoid Test() {}"),
                          {});
  EXPECT_EQ(Names.spellQualifier("db"), "d::");
}

TEST_F(NameSpellerTest, HiddenQualifierStartsAtTheGlobalNamespace) {
  const NameSpeller Names(parseFunction("void Test() { struct db {}; }"), {});
  EXPECT_EQ(Names.spellQualifier("db"), "::db::");
}

} // namespace
} // namespace spanner_tidy
