//===--- CheckSelectionTest.cpp - Tests of selectChecks -------------------===//

#include "driver/compilation/CheckSelection.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

using namespace testing;

TEST(CheckSelection, ConfigurationWithoutSpannerGlobsKeepsDefaults) {
  const std::vector<CheckId> Defaults = selectChecks("", "");
  EXPECT_THAT(Defaults, Contains(CheckId::MissingDefer));
  EXPECT_EQ(selectChecks("-*", ""), Defaults);
  EXPECT_EQ(selectChecks("-*,bugprone-*,-bugprone-x", ""), Defaults);
}

TEST(CheckSelection, ConfiguredSpannerGlobsApply) {
  EXPECT_THAT(selectChecks("-*,spanner-missing-defer", ""),
              ElementsAre(CheckId::MissingDefer));
  EXPECT_THAT(selectChecks("-*,misc-*,-spanner-missing-defer", ""),
              AllOf(Not(Contains(CheckId::MissingDefer)), Not(IsEmpty())));
}

TEST(CheckSelection, RequestedGlobsOverrideConfiguration) {
  EXPECT_THAT(selectChecks("-spanner-*", "spanner-missing-defer"),
              ElementsAre(CheckId::MissingDefer));
  EXPECT_THAT(selectChecks("spanner-*", "-*"), IsEmpty());
}

TEST(CheckSelection, UnknownCheckErrorSuggestsNearestName) {
  EXPECT_EQ(
      toString(makeUnknownCheckError("--checks", "-spanner-mising-defer")),
      "--checks: unknown check 'spanner-mising-defer'; the nearest is "
      "'spanner-missing-defer'");
}

} // namespace

} // namespace spanner_tidy::driver
