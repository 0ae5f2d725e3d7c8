//===--- MemoryResultCache.cpp - Results between edits --------------------===//

#include "checks/index/MemoryResultCache.h"
#include <utility>

namespace spanner_tidy {

void MemoryResultCache::addRecentEntry(uint64_t Key, std::string Bytes) {
  if (RecentBytes >= MaxBytes) {
    OlderEntries = std::exchange(RecentEntries, {});
    RecentBytes = 0;
  }
  RecentBytes += Bytes.size();
  RecentEntries[Key] = std::move(Bytes);
}

std::optional<std::string> MemoryResultCache::load(uint64_t Key) {
  const std::scoped_lock Lock(Mutex);
  if (auto Older = OlderEntries.extract(Key))
    addRecentEntry(Key, std::move(Older.mapped()));
  const auto Entry = RecentEntries.find(Key);
  if (Entry == RecentEntries.end())
    return std::nullopt;
  return Entry->second;
}

void MemoryResultCache::store(uint64_t Key, llvm::StringRef Bytes) {
  const std::scoped_lock Lock(Mutex);
  addRecentEntry(Key, Bytes.str());
}

} // namespace spanner_tidy
