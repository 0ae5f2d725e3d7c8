//===--- DiskCacheTest.cpp - Tests of DiskCache ---------------------------===//

#include "driver/pipeline/DiskCache.h"
#include "tests/unit/TempDirectory.h"
#include "llvm/ADT/Sequence.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

using namespace testing;

TEST(DiskCache, CorruptOrTruncatedEntryIsAMiss) {
  const TempDirectory Directory;
  DiskCache Cache = llvm::cantFail(DiskCache::open(Directory.getRoot(), 1000));
  Cache.store(1, "one");
  EXPECT_EQ(Cache.load(1), "one");
  EXPECT_EQ(Cache.load(2), std::nullopt);

  const std::string File = Directory.listFiles().at(0);
  const std::string ValidBytes = Directory.readFile(File);
  for (size_t Offset = 0; Offset < ValidBytes.size(); ++Offset) {
    std::string FlippedBytes = ValidBytes;
    FlippedBytes[Offset] ^= 1;
    for (const std::string &Bytes :
         {FlippedBytes, ValidBytes.substr(0, Offset)}) {
      Directory.writeFile(File, Bytes);
      EXPECT_EQ(Cache.load(1), std::nullopt);
    }
  }
}

TEST(DiskCache, EvictsEntriesOverLimitButNoOtherFile) {
  const TempDirectory Directory;
  const std::string OtherFile =
      Directory.writeFile("notes.txt", std::string(5000, 'x'));
  DiskCache Cache = llvm::cantFail(DiskCache::open(Directory.getRoot(), 3500));
  const auto Keys = llvm::seq(10);
  for (const int Key : Keys)
    Cache.store(Key, std::string(1000, 'x'));
  llvm::cantFail(Cache.close());
  EXPECT_EQ(llvm::count_if(
                Keys, [&](int Key) { return Cache.load(Key).has_value(); }),
            3);
  EXPECT_THAT(Directory.listFiles(), Contains(OtherFile));
}

} // namespace

} // namespace spanner_tidy::driver
