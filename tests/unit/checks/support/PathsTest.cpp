//===--- PathsTest.cpp - Tests of path operations -------------------------===//

#include "checks/support/Paths.h"
#include "tests/unit/TempDirectory.h"

namespace spanner_tidy {
namespace {

TEST(PathsTest, IsWithinDirectoryComparesWholeComponents) {
  EXPECT_TRUE(isWithinDirectory("/src/a.cc", "/src"));
  EXPECT_TRUE(isWithinDirectory("/src", "/src/"));
  EXPECT_TRUE(isWithinDirectory("/src", "/"));
  EXPECT_FALSE(isWithinDirectory("/src2/a.cc", "/src"));
}

TEST(PathsTest, AbsolutePathRemovesDotButKeepsDotDot) {
  EXPECT_EQ(getAbsolutePath("./a/../b.cc", "/src"), "/src/a/../b.cc");
  EXPECT_EQ(getAbsolutePath("/other/b.cc", "/src"), "/other/b.cc");
}

TEST(PathsTest, RelativePathStripsWorkingDirectory) {
  EXPECT_EQ(getRelativePath(getAbsolutePath("src/a.cc")), "src/a.cc");
}

TEST(PathsTest, CanonicalPathResolvesLinksAndNormalizesMissingFiles) {
  const TempDirectory Directory;
  const std::string Target = Directory.writeFile("a.cc", "");
  ASSERT_FALSE(llvm::sys::fs::create_link(Target, Directory.getPath("link")));
  EXPECT_EQ(getCanonicalPath(Directory.getPath("link")), Target);
  EXPECT_EQ(getCanonicalPath(Directory.getPath("x/../missing.cc")),
            Directory.getPath("missing.cc"));
}

TEST(PathsTest, FindAncestorReturnsNearestDirectoryWithEntry) {
  const TempDirectory Directory;
  Directory.writeFile("marker", "");
  Directory.writeFile("a/marker", "");
  const std::string Inner = Directory.getPath("a");
  EXPECT_EQ(findAncestorContaining(Inner + "/b/c.cc", "marker"), Inner);
  EXPECT_EQ(findAncestorContaining(Inner, "marker"), Inner);
  EXPECT_EQ(findAncestorContaining(Inner, "no-such-marker"), "");
}

} // namespace
} // namespace spanner_tidy
