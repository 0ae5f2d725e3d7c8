//===--- KeyMatcherTest.cpp - Tests of KeyMatcher -------------------------===//

#include "driver/review/KeyMatcher.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

using testing::ElementsAre;

void matchKeys(KeyMatcher &Matcher, const std::vector<std::string> &OldKeys,
               const std::vector<std::string> &NewKeys) {
  Matcher.matchByKey([&](size_t Index) { return OldKeys[Index]; },
                     [&](size_t Index) { return NewKeys[Index]; });
}

TEST(KeyMatcher, MatchesEqualKeysOnceAndInOrder) {
  KeyMatcher Matcher(2, 3);
  matchKeys(Matcher, {"a", "a"}, {"a", "a", "a"});
  EXPECT_EQ(Matcher.getMatch(0), 0U);
  EXPECT_EQ(Matcher.getMatch(1), 1U);
  EXPECT_THAT(Matcher.getUnmatchedIndices(), ElementsAre(2));
}

TEST(KeyMatcher, LaterPassMatchesOnlyUnmatchedElements) {
  KeyMatcher Matcher(2, 2);
  matchKeys(Matcher, {"a", ""}, {"", "a"});
  EXPECT_THAT(Matcher.getUnmatchedIndices(), ElementsAre(0));
  matchKeys(Matcher, {"b", "b"}, {"b", "b"});
  EXPECT_EQ(Matcher.getMatch(0), 1U);
  EXPECT_EQ(Matcher.getMatch(1), 0U);
}

} // namespace

} // namespace spanner_tidy::driver
