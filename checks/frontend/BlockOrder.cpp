//===--- BlockOrder.cpp - The order of basic blocks -----------------------===//

#include "checks/frontend/BlockOrder.h"
#include "llvm/ADT/STLExtras.h"
#include <queue>

using namespace clang;

namespace spanner_tidy {

/// The successors of each block, indexed by block ID.
using SuccessorLists = std::vector<SmallVector<const CFGBlock *, 2>>;

/// Returns the edges of \p Graph, and an edge from each block in a try block to
/// the block that dispatches its exceptions.
static SuccessorLists collectSuccessors(const CFG &Graph,
                                        const EnclosingTryMap &EnclosingTries) {
  llvm::DenseMap<const Stmt *, const CFGBlock *> DispatchBlocks;
  for (const CFGBlock *Block : Graph.try_blocks())
    DispatchBlocks[Block->getTerminatorStmt()] = Block;

  SuccessorLists Lists(Graph.getNumBlockIDs());
  for (const CFGBlock *Block : Graph) {
    auto &Successors = Lists[Block->getBlockID()];
    for (const CFGBlock *Successor : Block->succs())
      if (Successor)
        Successors.push_back(Successor);
    if (DispatchBlocks.empty())
      continue;
    for (const CFGElement &Element : *Block)
      if (const auto S = Element.getAs<CFGStmt>())
        if (const CFGBlock *Dispatch =
                DispatchBlocks.lookup(EnclosingTries.lookup(S->getStmt()));
            Dispatch && !llvm::is_contained(Successors, Dispatch))
          Successors.push_back(Dispatch);
  }
  return Lists;
}

/// Replaces each back edge in \p Successors with null, by a depth-first search
/// from \p Entry.
/// \returns the number of remaining reachable edges into each block.
static std::vector<unsigned> removeBackEdges(const CFGBlock &Entry,
                                             SuccessorLists &Successors) {
  std::vector<unsigned> InDegrees(Successors.size());
  std::vector<bool> IsOnStack(Successors.size());
  std::vector<std::pair<unsigned, size_t>> Stack{{Entry.getBlockID(), 0}};
  while (!Stack.empty()) {
    const auto [BlockId, EdgeIndex] = Stack.back();
    IsOnStack[BlockId] = EdgeIndex != Successors[BlockId].size();
    if (!IsOnStack[BlockId]) {
      Stack.pop_back();
      continue;
    }
    ++Stack.back().second;
    const CFGBlock *&Successor = Successors[BlockId][EdgeIndex];
    const unsigned SuccessorId = Successor->getBlockID();
    if (IsOnStack[SuccessorId])
      Successor = nullptr;
    else if (InDegrees[SuccessorId]++ == 0)
      Stack.emplace_back(SuccessorId, 0);
  }
  return InDegrees;
}

std::vector<const CFGBlock *>
computeBlockOrder(const CFG &Graph, const EnclosingTryMap &EnclosingTries) {
  SuccessorLists Successors = collectSuccessors(Graph, EnclosingTries);
  std::vector<unsigned> InDegrees =
      removeBackEdges(Graph.getEntry(), Successors);

  // This is a topological sort. Clang numbers blocks from the end of the
  // source, so the ready block with the highest ID comes first.
  std::vector<const CFGBlock *> Order;
  std::priority_queue<std::pair<unsigned, const CFGBlock *>> ReadyBlocks;
  ReadyBlocks.emplace(0, &Graph.getEntry());
  while (!ReadyBlocks.empty()) {
    const CFGBlock *Block = Order.emplace_back(ReadyBlocks.top().second);
    ReadyBlocks.pop();
    for (const CFGBlock *Successor : Successors[Block->getBlockID()])
      if (Successor && --InDegrees[Successor->getBlockID()] == 0)
        ReadyBlocks.emplace(Successor->getBlockID(), Successor);
  }
  return Order;
}

} // namespace spanner_tidy
