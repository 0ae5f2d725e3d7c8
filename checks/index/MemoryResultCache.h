//===--- MemoryResultCache.h - Results between edits ------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_INDEX_MEMORYRESULTCACHE_H
#define SPANNER_TIDY_CHECKS_INDEX_MEMORYRESULTCACHE_H

#include "checks/analysis/ResultCache.h"
#include <mutex>
#include <unordered_map>

namespace spanner_tidy {

/// A thread-safe cache that evicts the entries which were not used while
/// \c MaxBytes of others were added.
class MemoryResultCache final : public ResultCache {
public:
  explicit MemoryResultCache(size_t MaxBytes) : MaxBytes(MaxBytes) {}

  std::optional<std::string> load(uint64_t Key) override;
  void store(uint64_t Key, llvm::StringRef Bytes) override;

private:
  void addRecentEntry(uint64_t Key, std::string Bytes);

  const size_t MaxBytes;
  std::mutex Mutex;
  std::unordered_map<uint64_t, std::string> RecentEntries;
  std::unordered_map<uint64_t, std::string> OlderEntries;
  size_t RecentBytes = 0;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_INDEX_MEMORYRESULTCACHE_H
