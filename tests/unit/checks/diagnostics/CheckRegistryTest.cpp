//===--- CheckRegistryTest.cpp - Tests of the check table -----------------===//

#include "checks/diagnostics/CheckRegistry.h"
#include "gtest/gtest.h"

namespace spanner_tidy {
namespace {

TEST(CheckRegistryTest, NameAndIdIdentifySameCheck) {
  for (const CheckInfo &Check : getAllChecks()) {
    EXPECT_EQ(findCheck(Check.Name), &Check);
    EXPECT_EQ(&getCheckInfo(Check.Id), &Check);
  }
  EXPECT_EQ(findCheck("spanner-unknown"), nullptr);
}

TEST(CheckRegistryTest, EveryCheckHasDocumentation) {
  for (const CheckInfo &Check : getAllChecks())
    EXPECT_TRUE(Check.getDocumentation().starts_with("# " + Check.Name.str()))
        << Check.Name.str();
}

TEST(CheckRegistryTest, CounterpartRelationIsSymmetric) {
  for (const CheckInfo &Check : getAllChecks()) {
    if (!Check.Counterpart)
      continue;
    EXPECT_EQ(getCheckInfo(*Check.Counterpart).Counterpart, Check.Id);
  }
}

TEST(CheckRegistryTest, OptInCheckIsDisabledByDefault) {
  EXPECT_FALSE(getCheckInfo(CheckId::SharedClient).isEnabledByDefault());
  EXPECT_TRUE(getCheckInfo(CheckId::MissingDefer).isEnabledByDefault());
}

} // namespace
} // namespace spanner_tidy
