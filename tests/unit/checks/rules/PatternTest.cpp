//===--- PatternTest.cpp - Tests of patterns and word splitting -----------===//

#include "checks/rules/Pattern.h"
#include "gmock/gmock.h"

namespace spanner_tidy {
namespace {

using testing::ElementsAre;

bool matchesPattern(llvm::StringRef Text, llvm::StringRef Name) {
  return llvm::cantFail(Pattern::create(Text)).matches(Name);
}

TEST(PatternTest, MatchesWildcardsAndAlternatives) {
  EXPECT_TRUE(matchesPattern("shop::*", "shop::api::Get"));
  EXPECT_FALSE(matchesPattern("shop::*", "shopping::Get"));
  EXPECT_TRUE(matchesPattern("{,Async}Read", "Read"));
  EXPECT_TRUE(matchesPattern("{,Async}Read", "AsyncRead"));
}

TEST(PatternTest, MatchesOperatorSymbolsLiterally) {
  EXPECT_TRUE(matchesPattern("operator[]", "operator[]"));
  EXPECT_TRUE(matchesPattern("operator*", "operator*"));
  EXPECT_FALSE(matchesPattern("operator*", "operator->"));
}

TEST(SplitIntoWordsTest, SplitsAtCaseChangesAndNonLetters) {
  EXPECT_THAT(splitIntoWords("isTokenExpired"),
              ElementsAre("is", "token", "expired"));
  EXPECT_THAT(splitIntoWords("IsOKStatus2"), ElementsAre("is", "ok", "status"));
  EXPECT_THAT(splitIntoWords("_is_ok_"), ElementsAre("is", "ok"));
  EXPECT_THAT(splitIntoWords("CHECK_OK"), ElementsAre("check", "ok"));
  EXPECT_THAT(splitIntoWords(""), testing::IsEmpty());
}

} // namespace
} // namespace spanner_tidy
