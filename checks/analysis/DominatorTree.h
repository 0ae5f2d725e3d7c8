//===--- DominatorTree.h - Dominators of basic blocks -----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_DOMINATORTREE_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_DOMINATORTREE_H

#include "checks/analysis/ControlFlowGraph.h"
#include <vector>

namespace spanner_tidy {

/// The dominator tree of one function. Blocks are identified by their indices.
class DominatorTree {
public:
  explicit DominatorTree(const ControlFlowGraph &CFG);

  /// Returns the entry block for the entry block and for an unreachable block.
  uint32_t getImmediateDominator(uint32_t BlockIndex) const {
    return ImmediateDominators[BlockIndex];
  }
  /// Returns true if every path to \p BlockIndex contains \p Dominator.
  bool dominates(uint32_t Dominator, uint32_t BlockIndex) const {
    // The difference wraps around if BlockIndex is earlier in preorder.
    return PreorderNumbers[BlockIndex] - PreorderNumbers[Dominator] <
           SubtreeSizes[Dominator];
  }

private:
  std::vector<uint32_t> ImmediateDominators;
  std::vector<uint32_t> PreorderNumbers;
  std::vector<uint32_t> SubtreeSizes;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_DOMINATORTREE_H
