//===--- ControlFlowGraph.h - The edges between basic blocks ----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_CONTROLFLOWGRAPH_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_CONTROLFLOWGRAPH_H

#include "checks/ir/Function.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace spanner_tidy {

/// The predecessors of the blocks of one function, and reachability queries.
/// Blocks and instructions are identified by their indices.
class ControlFlowGraph {
public:
  explicit ControlFlowGraph(const ir::Function &Body);

  uint32_t getBlockCount() const { return Body.Blocks.size(); }
  const ir::BasicBlock &getBlock(uint32_t BlockIndex) const {
    return Body.Blocks[BlockIndex];
  }
  /// Returns the block that contains \p InstIndex. The exit of the function
  /// belongs to the last block.
  uint32_t getBlockIndex(uint32_t InstIndex) const;
  /// Returns the sources of the edges into \p BlockIndex in ascending order,
  /// including exception edges.
  llvm::ArrayRef<uint32_t> getPredecessors(uint32_t BlockIndex) const {
    return Predecessors[BlockIndex];
  }

  /// Returns true if control can pass from \p Source to \p Target without an
  /// exception or a failed status test.
  bool isSuccessEdge(uint32_t Source, uint32_t Target) const;
  /// Returns true if every path to \p BlockIndex has an edge that is not a
  /// success edge.
  bool isReachedOnlyOnFailure(uint32_t BlockIndex) const {
    return !ReachedOnSuccess[BlockIndex];
  }

  /// Returns the instructions that can run after \p StartIndex, on a path that
  /// does not continue past any of \p Barriers. Any instruction in a try block
  /// may throw.
  llvm::BitVector
  findReachableInstructions(uint32_t StartIndex,
                            llvm::ArrayRef<uint32_t> Barriers) const;

  /// Calls \p Predicate on the instructions that can run from \p InstIndex in
  /// \p BlockIndex on, until it returns true. A path ends at a throw or an
  /// abort, and enters no block in \p VisitedBlocks, to which this adds.
  /// \returns true if \p Predicate did.
  bool anyInstructionFrom(uint32_t BlockIndex, uint32_t InstIndex,
                          llvm::BitVector &VisitedBlocks,
                          llvm::function_ref<bool(uint32_t)> Predicate) const;

private:
  const ir::Function &Body;
  std::vector<llvm::SmallVector<uint32_t, 2>> Predecessors;
  llvm::BitVector ReachedOnSuccess;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_CONTROLFLOWGRAPH_H
