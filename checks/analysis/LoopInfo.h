//===--- LoopInfo.h - The loops of a function -------------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_LOOPINFO_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_LOOPINFO_H

#include "checks/analysis/ControlFlowGraph.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include <vector>

namespace spanner_tidy {

struct Loop {
  /// The index of the first block.
  uint32_t Header = 0;
  /// The index of the last block. A block between Header and LastBlock does not
  /// belong to the loop if no path from it leads back to the header.
  uint32_t LastBlock = 0;
  /// The enclosing loop, as an index into LoopInfo::getLoops().
  uint32_t Parent = ir::NoIndex;
  /// The loop tests a shutdown flag.
  bool RunsUntilShutdown = false;
};

class LoopInfo {
public:
  explicit LoopInfo(const ControlFlowGraph &CFG);

  /// Returns the loops. An inner loop precedes its parent.
  llvm::ArrayRef<Loop> getLoops() const { return Loops; }
  /// Returns the innermost loop that can iterate again after \p BlockIndex, or
  /// null.
  const Loop *getLoopFor(uint32_t BlockIndex) const {
    return getLoop(InnermostLoops[BlockIndex]);
  }
  const Loop *getParentLoop(const Loop &InnerLoop) const {
    return getLoop(InnerLoop.Parent);
  }
  /// Returns the indices of the instructions from the header of \p TheLoop to
  /// the end of its last block.
  llvm::iota_range<uint32_t> getInstructionRange(const Loop &TheLoop) const;

  bool contains(const Loop &TheLoop, uint32_t BlockIndex) const;
  /// Returns true if \p Block has a successor outside \p TheLoop.
  bool isExitingBlock(const Loop &TheLoop, const ir::BasicBlock &Block) const;
  /// Returns true if \p TheLoop iterates again after \p BlockIndex only when
  /// something fails.
  bool repeatsOnlyOnFailure(const Loop &TheLoop, uint32_t BlockIndex) const;

private:
  const Loop *getLoop(uint32_t LoopIndex) const {
    return LoopIndex == ir::NoIndex ? nullptr : &Loops[LoopIndex];
  }
  void addLoop(uint32_t Header, llvm::SmallVector<uint32_t> Worklist);
  llvm::BitVector findSuccessCycle(const Loop &TheLoop) const;

  const ControlFlowGraph &CFG;
  std::vector<Loop> Loops;
  /// For each block, an index into Loops, or NoIndex.
  std::vector<uint32_t> InnermostLoops;
  /// For each loop, the blocks that reach its header by success edges, indexed
  /// by their distance from the header.
  std::vector<llvm::BitVector> SuccessCycles;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_LOOPINFO_H
