//===--- FailurePaths.cpp - Where control goes on failure -----------------===//

#include "checks/analysis/FailurePaths.h"
#include "checks/analysis/PathQueries.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns the first block from \p BlockIndex on that branches, or that does
/// more than end scopes.
static uint32_t skipEmptyBlocks(const ir::Function &Body, uint32_t BlockIndex) {
  while (BlockIndex != ir::NoIndex) {
    const ir::BasicBlock &Block = Body.Blocks[BlockIndex];
    if (Block.Successors.size() != 1 ||
        Block.Successors.front() <= BlockIndex ||
        !all_of(Body.getInstructions(Block), [](const ir::Instruction &Inst) {
          return Inst.is<ir::EndScopeInst>();
        }))
      break;
    BlockIndex = Block.Successors.front();
  }
  return BlockIndex;
}

/// Returns true if \p Block returns a status, and has no other effect.
static bool onlyReturnsStatus(const ir::Function &Body,
                              const ir::BasicBlock &Block) {
  const auto HasEffect = [&](const ir::Instruction &Inst) {
    const ir::AccessPath &Dest = Inst.getPrimaryOperand();
    return Inst.is<ir::CallInst, ir::InvokeInst>() ||
           (Dest && Dest.Root != ir::ResultVariable &&
            (Dest.Root < Body.getFirstLocal() ||
             Dest.contains(ir::PathElement::Deref)));
  };
  return Block.Jump == ir::JumpKind::Return &&
         (Body.Returns == ir::ResultKind::Status ||
          Body.Returns == ir::ResultKind::StatusWrapper) &&
         none_of(Body.getInstructions(Block), HasEffect);
}

bool skipsFailedRow(const Program &Prog, ProgramPoint Advance,
                    ProgramPoint Test) {
  const ir::Function &Body = Test.Function->Body;
  const ir::BasicBlock &Branch = Body.Blocks[Prog.getBlockIndex(Test)];
  const Loop *RowLoop = Prog.getLoopFor(Advance);
  if (!RowLoop || !Branch.Condition || !Branch.testsStatus())
    return false;
  const bool IsTrueOnSuccess =
      Branch.Classification == ir::ConditionKind::Success;
  const uint32_t OnFailure =
      skipEmptyBlocks(Body, Branch.Successors[IsTrueOnSuccess ? 1 : 0]);
  if (OnFailure == ir::NoIndex)
    return false;

  const auto IsAfterLastRow = [&](uint32_t Successor) {
    return Successor != ir::NoIndex &&
           !Prog.getLoopInfo(*Test.Function).contains(*RowLoop, Successor) &&
           skipEmptyBlocks(Body, Successor) == OnFailure;
  };
  // Clang gives each loop one block that does nothing but lead to its header,
  // or step its iterator first.
  return is_contained(Body.Blocks[OnFailure].Successors, RowLoop->Header) ||
         any_of(Body.Blocks[Prog.getBlockIndex(Advance)].Successors,
                IsAfterLastRow) ||
         onlyReturnsStatus(Body, Body.Blocks[OnFailure]);
}

const Loop *findRetryLoop(const Program &Prog, ProgramPoint Point) {
  const LoopInfo &Loops = Prog.getLoopInfo(*Point.Function);
  const uint32_t BlockIndex = Prog.getBlockIndex(Point);
  const Loop *Outermost = nullptr;
  for (const Loop *Candidate = Loops.getLoopFor(BlockIndex); Candidate;
       Candidate = Loops.getParentLoop(*Candidate))
    if (Loops.repeatsOnlyOnFailure(*Candidate, BlockIndex))
      Outermost = Candidate;
  return Outermost;
}

bool startsNextAttempt(const Program &Prog, const LinkedFunction &Function,
                       const Loop &RetryLoop, uint32_t Start) {
  const LoopInfo &Loops = Prog.getLoopInfo(Function);
  const auto IsFollowed = [&](uint32_t Source, uint32_t Target) {
    return Loops.contains(RetryLoop, Target) &&
           !Function.Body.Blocks[Source].testsStatus();
  };
  return Loops.contains(RetryLoop, Start) &&
         findReachableBlocks(Function.Body, Start, IsFollowed)
             .test(RetryLoop.Header);
}

} // namespace spanner_tidy
