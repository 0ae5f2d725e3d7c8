//===--- RetryQueries.cpp - Writes that are safe to repeat ----------------===//

#include "checks/analysis/RetryQueries.h"
#include "checks/analysis/MemoryRoots.h"
#include "checks/analysis/PathQueries.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace spanner_tidy {

bool isResetOnRetry(BranchConditions &Conditions, ProgramPoint Write) {
  const ir::AccessPath &Dest = Write.getInstruction().getPrimaryOperand();
  return any_of(seq(Write.Index), [&](uint32_t Index) {
    const ProgramPoint Reset{Write.Function, Index};
    const auto *Set = Reset.getInstruction().getIf<ir::SetInst>();
    return Set && Set->Dest == Dest &&
           Conditions.isControlledBy(
               Reset, BranchCondition::LazyInit | BranchCondition::KeyedInit |
                          BranchCondition::CountThreshold);
  });
}

bool isResetByLoop(const Program &Prog, DependencyRecorder &Dependencies,
                   ProgramPoint Write) {
  const MemoryRootAnalysis Roots(Prog, Dependencies, *Write.Function);
  const auto FindContainers = [&](const ir::AccessPath &Path) {
    SmallVector<MemoryRoot::Key> Containers;
    for (const MemoryRoot &Root :
         Roots.findRoots(Path, MemoryRootAnalysis::FlowKind::Aliases))
      if (Root.IsPartial)
        Containers.push_back(Root.Name);
    return Containers;
  };
  const auto Modified =
      FindContainers(Write.getInstruction().getPrimaryOperand());
  return any_of(seq(Write.Index), [&](uint32_t Index) {
    const ProgramPoint Reset{Write.Function, Index};
    const auto *Set = Reset.getInstruction().getIf<ir::SetInst>();
    const Loop *ResetLoop = Set ? Prog.getLoopFor(Reset) : nullptr;
    return ResetLoop && !Prog.isInLoop(*ResetLoop, Write) &&
           any_of(FindContainers(Set->Dest), [&](const MemoryRoot::Key &Name) {
             return is_contained(Modified, Name);
           });
  });
}

/// Returns true if \p Value is a non-local variable that each call of \p
/// Function changes by 1 outside any loop, or a copy of one.
static bool isCallCounter(const Program &Prog, const LinkedFunction &Function,
                          const ir::AccessPath &Value) {
  const ir::Function &Body = Function.Body;
  const auto IsCopiedToValue = [&](const ir::AccessPath &Counter) {
    return any_of(Body.Instructions, [&](const ir::Instruction &Inst) {
      const auto *Copy = Inst.getIf<ir::CopyInst>();
      return Copy && Copy->Dest == Value && Copy->Source == Counter;
    });
  };
  return any_of(seq<uint32_t>(Body.Instructions.size()), [&](uint32_t Index) {
    const auto *Step = Body.Instructions[Index].getIf<ir::AppendInst>();
    return Step && Step->IsUnitStep && Step->Dest.Root < Body.getFirstLocal() &&
           !Prog.getLoopFor({&Function, Index}) &&
           (Step->Dest == Value || IsCopiedToValue(Step->Dest));
  });
}

bool runsInOneAttempt(const Program &Prog, ProgramPoint Write) {
  const ir::Function &Body = Write.Function->Body;
  const DominatorTree &Dominators = Prog.getDominatorTree(*Write.Function);
  for (uint32_t BlockIndex = Prog.getBlockIndex(Write); BlockIndex != 0;) {
    const uint32_t Target =
        std::exchange(BlockIndex, Dominators.getImmediateDominator(BlockIndex));
    const TestedValue Tested = findTestedValue(Body, Body.Blocks[BlockIndex]);
    if (!Tested.Path ||
        Prog.getCFG(*Write.Function).getPredecessors(Target).size() != 1)
      continue;
    // A comparison with 0 has been traced to its operand.
    const auto *Equal =
        Tested.Definition ? Tested.Definition->getIf<ir::EqualInst>() : nullptr;
    const uint32_t IfEqual =
        Equal && !Equal->IsNegated ? Tested.IfNonZero : Tested.IfZero;
    if (Target == IfEqual &&
        isCallCounter(Prog, *Write.Function, Equal ? Equal->LHS : Tested.Path))
      return true;
  }
  return false;
}

bool runsOnlyOnFirstCall(const Program &Prog, BranchConditions &Conditions,
                         ProgramPoint Write) {
  const ir::Function &Body = Write.Function->Body;
  const ir::BasicBlock &Block = Body.Blocks[Prog.getBlockIndex(Write)];
  return Conditions.isControlledBy(Write, BranchCondition::LazyInit) &&
         any_of(Body.getInstructions(Block), [](const ir::Instruction &Inst) {
           const auto *Set = Inst.getIf<ir::SetInst>();
           return Set && Set->Dest.Root == ir::ThisVariable;
         });
}

} // namespace spanner_tidy
