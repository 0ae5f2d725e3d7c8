//===--- RuleSetTest.cpp - Tests of rule sets and their parser ------------===//

#include "checks/rules/RuleSet.h"
#include "checks/support/Format.h"
#include "gmock/gmock.h"

namespace spanner_tidy {
namespace {

using llvm::cantFail;
using testing::AllOf;
using testing::HasSubstr;

llvm::Expected<RuleSet> loadRules(llvm::StringRef Yaml) {
  return RuleSet::getBuiltin().extendWith(Yaml, "rules.yaml");
}

std::string getLoadError(llvm::StringRef Yaml) {
  return toString(loadRules(Yaml).takeError());
}

TEST(RuleSetTest, ProjectRulesExtendBuiltinRules) {
  const RuleSet &Builtin = RuleSet::getBuiltin();
  const RuleSet Extended = cantFail(loadRules(R"(
workload: {peak_qps: 2000, mean_transaction_seconds: 0.05}
resources: [{kind: iterator, acquire: db::Scan, release: db::Cursor::Close}]
)"));
  ASSERT_TRUE(Extended.Workload);
  EXPECT_EQ(Extended.Workload->safety_factor, 2.0);
  EXPECT_EQ(Extended.Resources.size(), Builtin.Resources.size() + 1);
  EXPECT_EQ(Extended.Functions.size(), Builtin.Functions.size());
  EXPECT_NE(Extended.Digest, Builtin.Digest);
  EXPECT_TRUE(matchesAny(Extended.getSeedIdentifiers(), "Scan"));
  EXPECT_FALSE(matchesAny(Builtin.getSeedIdentifiers(), "Scan"));
}

TEST(RuleSetTest, SuccessPredicatesMatchWholeWords) {
  const RuleSet &Rules = RuleSet::getBuiltin();
  for (const char *Name :
       {"ok", "is_ok", "IsOK", "succeeded", "Successful", "CheckStatus"})
    EXPECT_TRUE(Rules.isSuccessPredicate(Name)) << Name;
  for (const char *Name : {"IsBroken", "IsTokenExpired", "Unsuccessful",
                           "CheckpointFailed", "NeedsCheck", "HasSuccessor"})
    EXPECT_FALSE(Rules.isSuccessPredicate(Name)) << Name;
}

TEST(RuleSetTest, HealthChecksMatchWholeWords) {
  const RuleSet &Rules = RuleSet::getBuiltin();
  for (const char *Name : {"IsHealthy", "healthy", "is_alive", "keepalive"})
    EXPECT_TRUE(Rules.isInNameList(NameList::HealthChecks, Name)) << Name;
  for (const char *Name : {"IsUnhealthy", "is_unhealthy"})
    EXPECT_FALSE(Rules.isInNameList(NameList::HealthChecks, Name)) << Name;
}

TEST(RuleSetTest, SizeWordsMatchWholeWords) {
  const RuleSet &Rules = RuleSet::getBuiltin();
  for (const char *Name : {"size", "rows_size", "ByteSizeLong", "TotalSizes",
                           "ssize", "bufsize", "GetBufsize"})
    EXPECT_TRUE(Rules.hasWordInNameList(NameList::SizeWords, Name)) << Name;
  for (const char *Name : {"resize", "TryResize", "Downsize", "synthesized"})
    EXPECT_FALSE(Rules.hasWordInNameList(NameList::SizeWords, Name)) << Name;
}

TEST(RuleSetTest, CleanupWordsMatchWholeOrJoinedWords) {
  const RuleSet &Rules = RuleSet::getBuiltin();
  for (const char *Name : {"cleanup", "CleanUpBackups", "clean_up",
                           "RunCleanups", "Fixture::TearDownTestSuite"})
    EXPECT_TRUE(Rules.hasWordInNameList(NameList::CleanupWords, Name)) << Name;
  for (const char *Name : {"CleanUpdate", "CleanUpload", "TearDownstream"})
    EXPECT_FALSE(Rules.hasWordInNameList(NameList::CleanupWords, Name)) << Name;
}

TEST(RuleSetTest, WrapperTagsMatchWholeWords) {
  const RuleSet &Rules = RuleSet::getBuiltin();
  for (const char *Name : {"nullopt_t", "none_t", "unexpected"})
    EXPECT_TRUE(Rules.isInNameList(NameList::EmptyTags, Name)) << Name;
  EXPECT_FALSE(Rules.isInNameList(NameList::EmptyTags, "nonempty_string"));
  EXPECT_TRUE(Rules.isInNameList(NameList::InPlaceTags, "in_place_t"));
  EXPECT_FALSE(Rules.isInNameList(NameList::InPlaceTags, "in_placement"));
}

TEST(RuleSetTest, OptionsAreClassifiedBySettingsKey) {
  const RuleSet &Rules = RuleSet::getBuiltin();
  const OptionInfo ByType =
      Rules.classifyOption("google::cloud::GrpcNumChannelsOption");
  const OptionInfo ByMethod = Rules.classifyOption(
      "google::cloud::ConnectionOptions::set_num_channels");
  EXPECT_EQ(ByType.Kind, ir::OptionKind::Channels);
  EXPECT_TRUE(ByType.Field == ByMethod.Field);
  EXPECT_EQ(Rules.classifyOption("google::cloud::EndpointOption").Kind,
            ir::OptionKind::Other);
  EXPECT_EQ(Rules.classifyOption("shop::ColorOption").Kind,
            ir::OptionKind::Unnamed);
}

TEST(RuleSetTest, RowLimitFieldsReachRowStreamAcquisitions) {
  const RuleSet Rules = cantFail(loadRules(R"(
functions: {name: Scan, do: "acquire:row-stream result"}
names: {row_limit_fields: max_rows}
)"));
  const auto *Acquire =
      Rules.Functions.front().Effects.front().getIf<ir::AcquireInst>();
  EXPECT_THAT(Acquire->RowLimitFields,
              testing::ElementsAre(ir::PathElement::getField("row_limit"),
                                   ir::PathElement::getField("limit"),
                                   ir::PathElement::getField("max_rows")));
}

TEST(RuleParserTest, CancelDefaultsToFirstLineOfCode) {
  const RuleSet Rules = cantFail(loadRules(R"yaml(
functions:
  - {name: A, do: wait, fix: {guard: g, code: "First();\nSecond();"}}
  - {name: B, do: wait, fix: {guard: g, code: "First();", cancel: "Stop();"}}
)yaml"));
  EXPECT_EQ(Rules.Functions[0].Release->CancelStatement, "First();");
  EXPECT_EQ(Rules.Functions[1].Release->CancelStatement, "Stop();");
}

TEST(RuleParserTest, ErrorNamesLineAndNearestKeyword) {
  EXPECT_THAT(getLoadError("version: 1\nhanlders: []\n"),
              AllOf(HasSubstr("rules.yaml:2:"), HasSubstr("'handlers'")));
  EXPECT_THAT(
      getLoadError("resources:\n  - {kind: sesion, acquire: A, release: B}\n"),
      AllOf(HasSubstr("rules.yaml:2:"), HasSubstr("'session'")));
}

TEST(RuleParserTest, ExponentialAliasesAndDeepNestingAreRejected) {
  std::string Aliases = "exclude:\n  - &a0 [x, x]\n";
  for (int Level = 1; Level != 60; ++Level)
    Aliases += std::format("  - &a{0} [*a{1}, *a{1}]\n", Level, Level - 1);
  EXPECT_THAT(getLoadError(Aliases), HasSubstr("rules.yaml"));
  EXPECT_THAT(getLoadError("exclude: " + std::string(100000, '[')),
              HasSubstr("rules.yaml"));
}

} // namespace
} // namespace spanner_tidy
