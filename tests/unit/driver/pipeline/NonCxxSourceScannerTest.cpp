//===--- NonCxxSourceScannerTest.cpp - Tests of the scan of C sources -----===//

#include "driver/pipeline/NonCxxSourceScanner.h"
#include "tests/unit/TempDirectory.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

class NonCxxSourceScannerTest : public testing::Test {
protected:
  NonCxxSourceScanner createScanner(llvm::StringRef Source) {
    SourceFiles = {Directory.writeFile("a.c", Source)};
    return {SourceFiles, Files};
  }

  const TempDirectory Directory;
  std::vector<std::string> SourceFiles;
  FileCache Files;
};

TEST_F(NonCxxSourceScannerTest, FindsCallOfSetenv) {
  EXPECT_TRUE(createScanner(R"(void f(void) { setenv("A", "1", 1); })")
                  .mayChangeProcessInputs(RuleSet::getBuiltin()));
}

TEST_F(NonCxxSourceScannerTest, IgnoresCommentsAndLongerIdentifiers) {
  EXPECT_FALSE(createScanner("/* setenv */ int fork_count;")
                   .mayChangeProcessInputs(RuleSet::getBuiltin()));
}

TEST_F(NonCxxSourceScannerTest, CachesResultForEachRuleSet) {
  const RuleSet &BuiltinRules = RuleSet::getBuiltin();
  const RuleSet UserRules = llvm::cantFail(BuiltinRules.extendWith(
      "names:\n  changes_inputs: [reload_settings]\n", ".spanner-tidy.yaml"));
  NonCxxSourceScanner Scanner =
      createScanner("void f(void) { reload_settings(); }");
  EXPECT_FALSE(Scanner.mayChangeProcessInputs(BuiltinRules));
  EXPECT_TRUE(Scanner.mayChangeProcessInputs(UserRules));
  EXPECT_FALSE(Scanner.mayChangeProcessInputs(BuiltinRules));
}

} // namespace

} // namespace spanner_tidy::driver
