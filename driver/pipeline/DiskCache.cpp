//===--- DiskCache.cpp - The persistent result cache ----------------------===//

#include "driver/pipeline/DiskCache.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "driver/support/Files.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <random>

namespace spanner_tidy::driver {

namespace fs = llvm::sys::fs;

/// Raise the version when the encoding of any kind of entry changes.
static constexpr llvm::StringLiteral FormatName = "spanner-tidy cache 3\n";

static llvm::Expected<uint64_t> computeToolDigest() {
  auto Executable = readFile(fs::getMainExecutable(
      nullptr, reinterpret_cast<void *>(&computeToolDigest)));
  if (!Executable)
    return Executable.takeError();
  uint64_t Digest = computeDigest(llvm::xxh3_64bits((*Executable)->getBuffer()),
                                  clang::getClangFullVersion());
  for (const llvm::StringRef Name : {"CPATH", "CPLUS_INCLUDE_PATH", "SDKROOT"})
    Digest =
        computeDigest(Digest, llvm::sys::Process::GetEnv(Name).value_or(""));
  return Digest;
}

llvm::Expected<DiskCache> DiskCache::open(llvm::StringRef Directory,
                                          uint64_t MaxBytes) {
  DiskCache Cache;
  Cache.Directory = getAbsolutePath(Directory);
  Cache.MaxBytes = MaxBytes;
  if (llvm::Error Error = computeToolDigest().moveInto(Cache.ToolDigest))
    return Error;
  if (fs::is_directory(Directory))
    return Cache;
  if (const std::error_code EC = fs::create_directories(Directory))
    return makeFileError(Directory, EC.message());
  if (llvm::Error Error =
          writeFile(getAbsolutePath(".gitignore", Directory), "*\n"))
    return Error;
  return Cache;
}

std::string DiskCache::getEntryPath(uint64_t Key) const {
  // llvm::pruneCache removes only files that have this prefix.
  return Directory + "/llvmcache-" +
         llvm::utohexstr(computeDigest(ToolDigest, Key), /*LowerCase=*/true,
                         /*Width=*/16);
}

std::optional<std::string> DiskCache::load(uint64_t Key) const {
  if (!isEnabled())
    return std::nullopt;
  const auto Buffer = llvm::expectedToOptional(readFile(getEntryPath(Key)));
  if (!Buffer)
    return std::nullopt;
  return stripChecksumHeader(FormatName, (*Buffer)->getBuffer())
      .transform(&llvm::StringRef::str);
}

void DiskCache::store(uint64_t Key, llvm::StringRef Bytes) {
  if (!isEnabled())
    return;
  HasNewEntries = true;
  std::string Error = toString(
      writeFile(getEntryPath(Key), addChecksumHeader(FormatName, Bytes)));
  if (FirstStoreError.empty())
    FirstStoreError = std::move(Error);
}

std::string DiskCache::reservePCHPath() {
  HasNewEntries = true;
  std::random_device Random;
  return getEntryPath(computeDigest(Random(), Random())) + ".pch";
}

llvm::Error DiskCache::close() {
  if (HasNewEntries) {
    llvm::CachePruningPolicy Policy;
    Policy.Interval = std::chrono::seconds(0);
    Policy.Expiration = std::chrono::seconds(0); // Entries never expire.
    Policy.MaxSizePercentageOfAvailableSpace = 0;
    Policy.MaxSizeBytes = MaxBytes;
    llvm::pruneCache(Directory, Policy);
  }
  return FirstStoreError.empty() ? llvm::Error::success()
                                 : llvm::createStringError(FirstStoreError);
}

} // namespace spanner_tidy::driver
