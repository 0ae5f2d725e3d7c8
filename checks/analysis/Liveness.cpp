//===--- Liveness.cpp - Live ranges of variables --------------------------===//

#include "checks/analysis/Liveness.h"
#include "llvm/ADT/Sequence.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

static bool endsScopedVariable(const ir::Function &Body,
                               const ir::Instruction &Inst) {
  const auto *EndScope = Inst.getIf<ir::EndScopeInst>();
  return EndScope && EndScope->Variable &&
         Body.isScoped(EndScope->Variable.Root);
}

Liveness::Liveness(const ir::Function &Body, const LoopInfo &Loops)
    : Ranges(Body.Variables.size()) {
  // The caller can observe the parameters and the variables before them.
  std::fill_n(Ranges.begin(), Body.getFirstLocal().getValue(),
              LiveRange{.FirstUse = -1, .LastUse = INT64_MAX});

  for (const uint32_t BlockIndex : seq<uint32_t>(Body.Blocks.size())) {
    const auto AddUse = [&](const ir::AccessPath &Path, int64_t UseIndex) {
      if (!Path)
        return;
      LiveRange &Range = Ranges[Path.Root.getValue()];
      Range.FirstUse = std::min(Range.FirstUse, UseIndex);
      // A value that exists before a loop is needed in every iteration.
      for (const Loop *EnclosingLoop = Loops.getLoopFor(BlockIndex);
           EnclosingLoop &&
           Range.FirstUse < Body.Blocks[EnclosingLoop->Header].Begin;
           EnclosingLoop = Loops.getParentLoop(*EnclosingLoop))
        UseIndex = std::max<int64_t>(UseIndex,
                                     Body.Blocks[EnclosingLoop->LastBlock].End);
      Range.LastUse = std::max(Range.LastUse, UseIndex);
    };
    const ir::BasicBlock &Block = Body.Blocks[BlockIndex];
    for (const uint32_t Index : seq(Block.Begin, Block.End))
      if (const ir::Instruction &Inst = Body.Instructions[Index];
          !endsScopedVariable(Body, Inst))
        Inst.forEachOperand(
            [&](const ir::AccessPath &Operand) { AddUse(Operand, Index); });
    AddUse(Block.Condition, Block.End);
  }
}

} // namespace spanner_tidy
