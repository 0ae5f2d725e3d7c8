//===--- ResultCache.h - Storage for reusable results -----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_RESULTCACHE_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_RESULTCACHE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>

namespace spanner_tidy {

/// Stores bytes under a digest of everything that they depend on. It may lose
/// an entry at any time.
class ResultCache {
public:
  virtual ~ResultCache() = default;

  virtual std::optional<std::string> load(uint64_t Key) = 0;
  virtual void store(uint64_t Key, llvm::StringRef Bytes) = 0;
};

/// What a host lends to the analysis. No member affects any result.
struct AnalysisResources {
  unsigned ThreadCount = 1;
  /// This may be null.
  ResultCache *Cache = nullptr;
  /// Unless it is null, the main thread of the analysis calls it first.
  void (*InitializeThread)() = nullptr;
  /// Whether to free nothing, because the process is about to exit.
  bool DisableFree = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_RESULTCACHE_H
