//===--- BranchClassifier.h - The kinds of branches -------------*- C++ -*-===//
//
// The intraprocedural part of BranchConditions, which is its only user.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_BRANCHCLASSIFIER_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_BRANCHCLASSIFIER_H

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/MemoryRoots.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// Classifies the branches of one function. Blocks are identified by their
/// indices.
class BranchClassifier {
public:
  struct Classification {
    BranchCondition Conditions = BranchCondition::None;
    /// The memory that causes the conditions in CacheMissMask.
    llvm::SmallVector<MemoryRoot::Key, 2> CacheRoots;

    Classification &operator|=(const Classification &Other) {
      Conditions |= Other.Conditions;
      CacheRoots.append(Other.CacheRoots);
      return *this;
    }
  };

  BranchClassifier(const Program &Prog, DependencyRecorder &Dependencies,
                   const LinkedFunction &Function);

  /// Returns the conditions on the paths from the immediate dominator of
  /// \p Target to \p Target.
  Classification classifyPathsTo(uint32_t Target) const;

private:
  struct RootWrite {
    uint32_t BlockIndex;
    bool IsPartial;
  };

  /// Returns the conditions on the edge from \p Source to \p Target.
  Classification classifyEdge(uint32_t Source, uint32_t Target) const;
  /// Returns the conditions that apply if \p Source tests non-local memory, and
  /// either it or a block that \p Target dominates writes that memory.
  Classification classifyCacheTest(uint32_t Source, uint32_t Target) const;
  /// Returns true if \p Source tests a flag that is declared before
  /// \p EnclosingLoop and is set in a block that \p Target dominates, but not
  /// by every iteration.
  bool testsOneShotFlag(uint32_t Source, uint32_t Target,
                        const Loop &EnclosingLoop) const;
  /// Returns the blocks between \p Target and its immediate dominator that can
  /// branch around \p Target, other than on a status.
  llvm::SmallVector<uint32_t> findBypassingBranches(uint32_t Target) const;

  const ir::Function &Body;
  const ControlFlowGraph &CFG;
  const DominatorTree &Dominators;
  const LoopInfo &Loops;
  const MemoryRootAnalysis Roots;
  llvm::DenseMap<MemoryRoot::Key, llvm::SmallVector<RootWrite, 2>> RootWrites;
  /// For each variable, the blocks that assign it a constant.
  llvm::DenseMap<ir::VariableId, llvm::SmallVector<uint32_t, 2>> ConstantWrites;
  llvm::DenseMap<ir::VariableId, uint32_t> DeclaringBlocks;
  /// The members that hold the state of one request, and so are not caches.
  llvm::DenseSet<MemoryRoot::Key> RequestMembers;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_BRANCHCLASSIFIER_H
