//===--- LoopInfo.cpp - The loops of a function ---------------------------===//

#include "checks/analysis/LoopInfo.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

static bool testsShutdownFlag(const ir::BasicBlock &Block) {
  return Block.Classification == ir::ConditionKind::ShutdownFlag;
}

LoopInfo::LoopInfo(const ControlFlowGraph &CFG)
    : CFG(CFG), InnermostLoops(CFG.getBlockCount(), ir::NoIndex) {
  // An inner loop has a later header, so this order finds it first.
  for (uint32_t Header = CFG.getBlockCount(); Header-- > 0;) {
    SmallVector<uint32_t> Latches;
    copy_if(CFG.getPredecessors(Header), std::back_inserter(Latches),
            [&](uint32_t Predecessor) { return Predecessor >= Header; });
    if (!Latches.empty())
      addLoop(Header, std::move(Latches));
  }
  for (const Loop &TheLoop : Loops)
    SuccessCycles.push_back(findSuccessCycle(TheLoop));
}

/// Adds the loop at \p Header, by walking backward from the sources of its back
/// edges, which are the initial content of \p Worklist.
void LoopInfo::addLoop(uint32_t Header, SmallVector<uint32_t> Worklist) {
  const uint32_t LoopIndex = Loops.size();
  Loop &NewLoop = Loops.emplace_back(
      Loop{.Header = Header,
           .LastBlock = Header,
           .RunsUntilShutdown = testsShutdownFlag(CFG.getBlock(Header))});
  InnermostLoops[Header] = LoopIndex;
  while (!Worklist.empty()) {
    uint32_t BlockIndex = Worklist.pop_back_val();
    if (BlockIndex <= Header)
      continue;
    NewLoop.LastBlock = std::max(NewLoop.LastBlock, BlockIndex);
    uint32_t InnerIndex = InnermostLoops[BlockIndex];
    if (InnerIndex == ir::NoIndex) {
      InnermostLoops[BlockIndex] = LoopIndex;
      NewLoop.RunsUntilShutdown |= testsShutdownFlag(CFG.getBlock(BlockIndex));
    } else {
      while (Loops[InnerIndex].Parent != ir::NoIndex)
        InnerIndex = Loops[InnerIndex].Parent;
      if (InnerIndex == LoopIndex)
        continue;
      Loop &InnerLoop = Loops[InnerIndex];
      InnerLoop.Parent = LoopIndex;
      NewLoop.LastBlock = std::max(NewLoop.LastBlock, InnerLoop.LastBlock);
      BlockIndex = InnerLoop.Header;
    }
    append_range(Worklist, CFG.getPredecessors(BlockIndex));
  }
}

iota_range<uint32_t> LoopInfo::getInstructionRange(const Loop &TheLoop) const {
  return seq(CFG.getBlock(TheLoop.Header).Begin,
             CFG.getBlock(TheLoop.LastBlock).End);
}

bool LoopInfo::contains(const Loop &TheLoop, uint32_t BlockIndex) const {
  const Loop *Candidate = getLoopFor(BlockIndex);
  while (Candidate && Candidate != &TheLoop)
    Candidate = getParentLoop(*Candidate);
  return Candidate != nullptr;
}

bool LoopInfo::isExitingBlock(const Loop &TheLoop,
                              const ir::BasicBlock &Block) const {
  return any_of(Block.Successors, [&](uint32_t Successor) {
    return Successor != ir::NoIndex && !contains(TheLoop, Successor);
  });
}

BitVector LoopInfo::findSuccessCycle(const Loop &TheLoop) const {
  const uint32_t Header = TheLoop.Header;
  BitVector ReachesHeader(TheLoop.LastBlock - Header + 1);
  SmallVector<uint32_t> Worklist{Header};
  while (!Worklist.empty()) {
    const uint32_t Target = Worklist.pop_back_val();
    for (const uint32_t Source : CFG.getPredecessors(Target))
      if (Source >= Header && Source <= TheLoop.LastBlock &&
          !ReachesHeader[Source - Header] &&
          CFG.isSuccessEdge(Source, Target)) {
        ReachesHeader.set(Source - Header);
        Worklist.push_back(Source);
      }
  }
  return ReachesHeader;
}

bool LoopInfo::repeatsOnlyOnFailure(const Loop &TheLoop,
                                    uint32_t BlockIndex) const {
  const uint32_t Header = TheLoop.Header;
  const BitVector &ReachesHeader = SuccessCycles[&TheLoop - Loops.data()];
  // In `while (!status.ok())`, the edge that requires a failure is the one from
  // the header into the body.
  return !ReachesHeader[BlockIndex - Header] || !ReachesHeader[0];
}

} // namespace spanner_tidy
