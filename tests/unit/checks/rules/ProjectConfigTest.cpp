//===--- ProjectConfigTest.cpp - Tests of project configurations ----------===//

#include "checks/rules/ProjectConfig.h"
#include "tests/unit/TempDirectory.h"
#include "gmock/gmock.h"

namespace spanner_tidy {
namespace {

using llvm::cantFail;

TEST(ProjectConfigTest, UserCodeIsRepositoryWithoutExcludedPaths) {
  const TempDirectory Directory;
  Directory.writeFile("shop/.git/HEAD", "");
  Directory.writeFile("shop/.spanner-tidy.yaml", "exclude: [vendor]");
  const ProjectConfig Config =
      cantFail(ProjectConfig::load(Directory.writeFile("shop/src/a.cc", "")));
  EXPECT_TRUE(Config.isUserCode(Directory.getPath("shop/include/a.h")));
  EXPECT_FALSE(Config.isUserCode(Directory.getPath("shop/vendor/lib/b.h")));
  EXPECT_FALSE(Config.isUserCode(Directory.getPath("shop/src/a.pb.h")));
  EXPECT_FALSE(Config.isUserCode(Directory.getPath("shopping/a.h")));
}

TEST(ProjectConfigTest, EditedConfigurationIsReloaded) {
  const TempDirectory Directory;
  const std::string Source = Directory.writeFile("a.cc", "");
  Directory.writeFile(".spanner-tidy.yaml", "exclude: [a.cc]");
  EXPECT_FALSE(cantFail(ProjectConfig::load(Source)).isUserCode(Source));
  Directory.writeFile(".spanner-tidy.yaml", "exclude: [b.cc]");
  EXPECT_TRUE(cantFail(ProjectConfig::load(Source)).isUserCode(Source));
}

} // namespace
} // namespace spanner_tidy
