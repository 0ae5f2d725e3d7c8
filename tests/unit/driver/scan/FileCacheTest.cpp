//===--- FileCacheTest.cpp - Tests of FileCache ---------------------------===//

#include "driver/scan/FileCache.h"
#include "tests/unit/TempDirectory.h"
#include "llvm/Support/FileSystem.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

TEST(FileCache, MissingPathsAgreeWithTheFileSystem) {
  const TempDirectory Directory;
  const std::string &Root = Directory.getRoot();
  Directory.writeFile("Présent.h", "");
  ASSERT_FALSE(llvm::sys::fs::create_link("nothing", Root + "/dangling.h"));
  FileCache Files;
  // The later rounds are answered from the listing of the directory.
  for (int Round = 0; Round != 4; ++Round)
    for (const char *Name : {"Présent.h", "présent.h", "absent.h", "dangling.h",
                             ".", "..", "", "absent/nested.h"}) {
      const std::string Path = Root + "/" + Name;
      EXPECT_EQ(Files.isMissing(Path), !llvm::sys::fs::exists(Path)) << Path;
    }
}

} // namespace

} // namespace spanner_tidy::driver
