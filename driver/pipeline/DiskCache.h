//===--- DiskCache.h - The persistent result cache --------------*- C++ -*-===//
//
// Stores bytes under a digest of everything that they depend on. Each entry is
// one file with a checksum, and is written by an atomic rename. Concurrent runs
// therefore need no lock, and a corrupt entry is a cache miss.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_DISKCACHE_H
#define SPANNER_TIDY_DRIVER_PIPELINE_DISKCACHE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace spanner_tidy::driver {

class DiskCache {
public:
  /// Creates a disabled cache, which stores nothing.
  DiskCache() = default;

  /// Opens the cache in \p Directory, which is created if it does not exist.
  static llvm::Expected<DiskCache> open(llvm::StringRef Directory,
                                        uint64_t MaxBytes);

  bool isEnabled() const { return !Directory.empty(); }
  std::optional<std::string> load(uint64_t Key) const;
  void store(uint64_t Key, llvm::StringRef Bytes);

  /// Returns a new path for a precompiled header. The caller writes the file,
  /// and the cache may evict it.
  std::string reservePCHPath();

  /// Evicts the least recently used entries that exceed the size limit.
  /// \returns the error of the first store that failed.
  llvm::Error close();

private:
  std::string getEntryPath(uint64_t Key) const;

  std::string Directory;
  uint64_t MaxBytes = 0;
  /// A digest of this executable, its Clang, and the environment variables that
  /// Clang reads.
  uint64_t ToolDigest = 0;
  bool HasNewEntries = false;
  std::string FirstStoreError;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_DISKCACHE_H
