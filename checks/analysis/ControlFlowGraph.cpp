//===--- ControlFlowGraph.cpp - The edges between basic blocks ------------===//

#include "checks/analysis/ControlFlowGraph.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <cassert>

using namespace llvm;

namespace spanner_tidy {

ControlFlowGraph::ControlFlowGraph(const ir::Function &Body)
    : Body(Body), Predecessors(Body.Blocks.size()),
      ReachedOnSuccess(Body.Blocks.size()) {
  for (const uint32_t Source : seq(getBlockCount())) {
    const auto AddEdge = [&](uint32_t Target) {
      if (Target != ir::NoIndex && (Predecessors[Target].empty() ||
                                    Predecessors[Target].back() != Source))
        Predecessors[Target].push_back(Source);
    };
    const ir::BasicBlock &Block = getBlock(Source);
    for_each(Block.Successors, AddEdge);
    for (const ir::Instruction &Inst : Body.getInstructions(Block))
      if (Inst.TryIndex != ir::NoIndex)
        if (const ir::TryBlock &Try = Body.TryBlocks[Inst.TryIndex];
            !Try.CatchTypes.empty())
          AddEdge(Try.DispatchBlock);
  }
  for (const uint32_t Target : seq(getBlockCount()))
    ReachedOnSuccess[Target] =
        Target == 0 || any_of(Predecessors[Target], [&](uint32_t Source) {
          return ReachedOnSuccess[Source] && isSuccessEdge(Source, Target);
        });
}

uint32_t ControlFlowGraph::getBlockIndex(uint32_t InstIndex) const {
  assert(!Body.Blocks.empty() && "function was not lowered");
  const auto Block =
      partition_point(Body.Blocks, [&](const ir::BasicBlock &Candidate) {
        return Candidate.End <= InstIndex;
      });
  return std::min<uint32_t>(Block - Body.Blocks.begin(), getBlockCount() - 1);
}

bool ControlFlowGraph::isSuccessEdge(uint32_t Source, uint32_t Target) const {
  const ir::BasicBlock &Block = getBlock(Source);
  if (!Block.Condition || !Block.testsStatus())
    return is_contained(Block.Successors, Target);
  const bool IsTrueOnSuccess =
      Block.Classification == ir::ConditionKind::Success;
  return Block.Successors[IsTrueOnSuccess ? 0 : 1] == Target;
}

namespace {

enum class WalkAction : uint8_t { Continue, EndPath, Stop };

} // namespace

/// Visits the instructions that can run from \p StartIndex in \p StartBlock on,
/// and from the catch clauses of the try block \p StartTry. Any instruction in
/// a try block may throw.
/// \returns true if \p Visit stops the walk.
static bool walkInstructions(const ir::Function &Body, uint32_t StartBlock,
                             uint32_t StartIndex, uint32_t StartTry,
                             BitVector &VisitedBlocks,
                             function_ref<WalkAction(uint32_t)> Visit) {
  // Each item is a block, and the instruction at which a path continues in it.
  SmallVector<std::pair<uint32_t, uint32_t>> Worklist{{StartBlock, StartIndex}};
  const auto EnqueueBlock = [&](uint32_t BlockIndex) {
    if (BlockIndex != ir::NoIndex && !VisitedBlocks[BlockIndex]) {
      VisitedBlocks.set(BlockIndex);
      Worklist.emplace_back(BlockIndex, Body.Blocks[BlockIndex].Begin);
    }
  };
  const auto EnqueueHandlers = [&](uint32_t TryIndex) {
    for (; TryIndex != ir::NoIndex; TryIndex = Body.TryBlocks[TryIndex].Parent)
      if (!Body.TryBlocks[TryIndex].CatchTypes.empty())
        EnqueueBlock(Body.TryBlocks[TryIndex].DispatchBlock);
  };

  EnqueueHandlers(StartTry);
  while (!Worklist.empty()) {
    auto [BlockIndex, InstIndex] = Worklist.pop_back_val();
    const ir::BasicBlock &Block = Body.Blocks[BlockIndex];
    for (; InstIndex != Block.End; ++InstIndex) {
      const WalkAction Action = Visit(InstIndex);
      if (Action == WalkAction::Stop)
        return true;
      if (Action == WalkAction::EndPath)
        break;
      EnqueueHandlers(Body.Instructions[InstIndex].TryIndex);
    }
    if (InstIndex == Block.End)
      for_each(Block.Successors, EnqueueBlock);
  }
  return false;
}

BitVector
ControlFlowGraph::findReachableInstructions(uint32_t StartIndex,
                                            ArrayRef<uint32_t> Barriers) const {
  BitVector Reachable(Body.Instructions.size());
  BitVector VisitedBlocks(getBlockCount());
  walkInstructions(Body, getBlockIndex(StartIndex), StartIndex + 1,
                   Body.Instructions[StartIndex].TryIndex, VisitedBlocks,
                   [&](uint32_t Index) {
                     Reachable.set(Index);
                     return is_contained(Barriers, Index)
                                ? WalkAction::EndPath
                                : WalkAction::Continue;
                   });
  return Reachable;
}

bool ControlFlowGraph::anyInstructionFrom(
    uint32_t BlockIndex, uint32_t InstIndex, BitVector &VisitedBlocks,
    function_ref<bool(uint32_t)> Predicate) const {
  return walkInstructions(
      Body, BlockIndex, InstIndex, ir::NoIndex, VisitedBlocks,
      [&](uint32_t Index) {
        if (Predicate(Index))
          return WalkAction::Stop;
        return Body.Instructions[Index].is<ir::ThrowInst, ir::AbortInst>()
                   ? WalkAction::EndPath
                   : WalkAction::Continue;
      });
}

} // namespace spanner_tidy
