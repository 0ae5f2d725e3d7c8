//===--- CacheQueries.h - What code does with a cache -----------*- C++ -*-===//
//
// BranchConditions recognizes a cache by its test and its store. These queries
// examine the code around them, to find the caches that can never hit.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_CACHEQUERIES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_CACHEQUERIES_H

#include "checks/analysis/BranchConditions.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>
#include <optional>

namespace spanner_tidy {

/// A store that keeps an earlier value if there is one, as `try_emplace` does.
struct ConditionalStore {
  ProgramPoint Point;
  /// The function goes on to use the value in the cache, so it is a lookup and
  /// does not only fill the cache.
  bool IsLookup = false;
};

class CacheAnalysis {
public:
  CacheAnalysis(const Program &Prog, BranchConditions &Conditions,
                DependencyRecorder &Dependencies)
      : Prog(Prog), Conditions(Conditions), Dependencies(Dependencies) {}

  /// Returns the instruction that assigns the result of \p Creation to the
  /// memory that \p Guard tests, or null.
  ProgramPoint findStore(ProgramPoint Creation, const CacheGuard &Guard);
  /// Returns the conditional store of the result of \p Creation, if its test
  /// comes after \p Creation.
  std::optional<ConditionalStore> findConditionalStore(ProgramPoint Creation);

  /// Returns the instruction that empties the cache of \p Guard in the block
  /// that tests it, or null.
  ProgramPoint findResetBeforeTest(const CacheGuard &Guard);
  /// Returns an instruction that empties the cache of \p Guard after a miss, if
  /// the function of \p Guard does so on every path without a failure.
  /// Otherwise returns null.
  ProgramPoint findResetAfterMiss(const CacheGuard &Guard);
  /// The same, for the function of \p Call, which leads to \p Guard.
  ProgramPoint findResetAfterCall(const CacheGuard &Guard, ProgramPoint Call);

private:
  /// What a path has done to a cache.
  struct CacheState {
    bool WasFilled = false;
    /// Set if the cache is empty again.
    ProgramPoint Reset;
  };

  const MemoryRootAnalysis &getRoots(const LinkedFunction &Function);
  bool isLookup(ProgramPoint Store);
  std::optional<ConditionalStore> findConditionalStore(ProgramPoint Start,
                                                       ir::VariableId Holder,
                                                       unsigned CallDepth);
  CacheState applyInstruction(const CacheGuard &Guard, ProgramPoint Point,
                              CacheState State, unsigned CallDepth);
  ProgramPoint findReset(const CacheGuard &Guard, ProgramPoint Start,
                         uint32_t StartBlock, CacheState State,
                         unsigned CallDepth);

  const Program &Prog;
  BranchConditions &Conditions;
  DependencyRecorder &Dependencies;
  llvm::DenseMap<const LinkedFunction *, std::unique_ptr<MemoryRootAnalysis>>
      RootAnalyses;
  /// The instructions that the current search for a reset has examined.
  size_t StepCount = 0;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_CACHEQUERIES_H
