//===--- DominatorTree.cpp - Dominators of basic blocks -------------------===//

#include "checks/analysis/DominatorTree.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns the immediate dominator of each block. A single pass suffices
/// because only loops have backward edges.
static std::vector<uint32_t>
computeImmediateDominators(const ControlFlowGraph &CFG) {
  std::vector<uint32_t> Dominators(CFG.getBlockCount(), 0);
  for (uint32_t BlockIndex = 1; BlockIndex < Dominators.size(); ++BlockIndex) {
    uint32_t CommonAncestor = ir::NoIndex;
    // In descending order, no part of the walk up the tree is repeated.
    for (uint32_t Predecessor : reverse(CFG.getPredecessors(BlockIndex))) {
      if (Predecessor >= BlockIndex)
        continue;
      if (CommonAncestor == ir::NoIndex)
        CommonAncestor = Predecessor;
      while (CommonAncestor != Predecessor) {
        uint32_t &LaterBlock =
            CommonAncestor > Predecessor ? CommonAncestor : Predecessor;
        LaterBlock = Dominators[LaterBlock];
      }
    }
    Dominators[BlockIndex] = CommonAncestor == ir::NoIndex ? 0 : CommonAncestor;
  }
  return Dominators;
}

DominatorTree::DominatorTree(const ControlFlowGraph &CFG)
    : ImmediateDominators(computeImmediateDominators(CFG)),
      PreorderNumbers(CFG.getBlockCount(), 0),
      SubtreeSizes(CFG.getBlockCount(), 1) {
  const uint32_t BlockCount = CFG.getBlockCount();
  for (uint32_t Index = BlockCount; Index-- > 1;)
    SubtreeSizes[ImmediateDominators[Index]] += SubtreeSizes[Index];

  std::vector<uint32_t> NextChildOffsets(BlockCount, 1);
  for (uint32_t Index = 1; Index < BlockCount; ++Index) {
    const uint32_t Parent = ImmediateDominators[Index];
    PreorderNumbers[Index] = PreorderNumbers[Parent] + NextChildOffsets[Parent];
    NextChildOffsets[Parent] += SubtreeSizes[Index];
  }
}

} // namespace spanner_tidy
