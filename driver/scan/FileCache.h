//===--- FileCache.h - Memoized file system queries -------------*- C++ -*-===//
//
// Caches the status, real path and content of each absolute path, so that a
// header that many units include is read once.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_FILECACHE_H
#define SPANNER_TIDY_DRIVER_SCAN_FILECACHE_H

#include "checks/rules/SourceTree.h"
#include "driver/scan/DependencyTable.h"
#include "driver/support/Files.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace spanner_tidy::driver {

struct CachedFile {
  llvm::StringRef Path;
  llvm::ErrorOr<llvm::vfs::Status> Status = std::error_code();
  std::string RealPath;
  /// The xxh3 hash of the content, once that has been read.
  std::optional<uint64_t> ContentDigest;
  /// The Dependency::StateDigest of the content, once that has been computed.
  std::optional<uint64_t> ContentStateDigest;
  std::unique_ptr<llvm::MemoryBuffer> Buffer;
};

class FileCache {
public:
  explicit FileCache(FileOverrides Overrides = {})
      : Overrides(std::move(Overrides)) {}

  bool hasOverrides() const { return !Overrides.empty(); }

  /// Returns the entry for the absolute \p Path, which need not exist.
  CachedFile &getFile(llvm::StringRef Path);

  /// Returns true if nothing exists at the absolute \p Path. For many paths in
  /// one directory this is faster than getFile, since it lists the directory.
  bool isMissing(llvm::StringRef Path);

  /// Returns the content of \p File, or null if it cannot be read.
  const llvm::MemoryBuffer *getBuffer(CachedFile &File);

  /// Returns the current value of Dependency::StateDigest for \p File.
  uint64_t computeStateDigest(DependencyKind Kind, CachedFile &File);

private:
  struct DirectoryListing {
    /// The number of paths in the directory that isMissing has been given.
    size_t QueryCount = 0;
    /// The hash of each name, ignoring case, if the directory has been listed.
    std::optional<llvm::DenseSet<uint64_t>> Names;
  };

  void applyOverride(CachedFile &File);

  const FileOverrides Overrides;
  llvm::StringMap<CachedFile> Files;
  llvm::StringMap<DirectoryListing> Listings;
  SourceTree Tree;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_FILECACHE_H
