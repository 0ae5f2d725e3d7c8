//===--- CacheDefects.h - Caches that cannot hit ----------------*- C++ -*-===//
//
// A creation on the miss branch of a cache runs once only if the cache can hit.
// This analysis combines the history of a resource with the code around the
// cache to find those that cannot.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_CACHEDEFECTS_H
#define SPANNER_TIDY_CHECKS_CHECKERS_CACHEDEFECTS_H

#include "checks/analysis/CacheQueries.h"
#include "checks/checkers/ResourceHistory.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>

namespace spanner_tidy {

struct CacheDefect {
  enum class Kind : uint8_t {
    /// The cache is emptied before or after each use.
    Reset,
    /// The cache does not keep the resource alive.
    NotRetained,
    /// The resource is created before the lookup.
    CreatedFirst,
  };

  Kind Reason;
  /// The reset, or else the store into the cache.
  ProgramPoint Point;
};

/// A creation whose result is discarded if a cache already has one.
struct EagerCreation {
  /// The suffix of a trace that starts in the function that discards it.
  const CallTrace *Trace;
  ConditionalStore Store;
};

class CacheDefectAnalysis {
public:
  CacheDefectAnalysis(const Program &Prog, BranchConditions &Conditions,
                      DependencyRecorder &Dependencies)
      : Conditions(Conditions), Caches(Prog, Conditions, Dependencies) {}

  /// Returns why the caches that guard the creation of \p History miss in each
  /// call of its function, if there are any and they do.
  std::optional<CacheDefect> findDefect(const ResourceHistory &History);
  /// The same, for each execution of \p Call, which calls that function.
  std::optional<CacheDefect> findDefectInCaller(const ResourceHistory &History,
                                                ProgramPoint Call);
  /// Returns the innermost step of \p Origin that precedes a lookup.
  std::optional<EagerCreation> findEagerCreation(const CallTrace *Origin);

private:
  using GuardPredicate =
      llvm::function_ref<std::optional<CacheDefect>(const CacheGuard &)>;

  std::optional<CacheDefect> findDefectInAllGuards(const CallTrace *Origin,
                                                   GuardPredicate FindDefect);

  BranchConditions &Conditions;
  CacheAnalysis Caches;
  llvm::DenseMap<const CallTrace *, std::optional<EagerCreation>>
      EagerCreations;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_CACHEDEFECTS_H
