//===--- BranchConditions.cpp - Conditions that control a block -----------===//

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/BranchClassifier.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

bool hasLocalOnceFlag(const Program &Prog, ProgramPoint Point) {
  const ir::Function &Body = Point.Function->Body;
  const ir::AccessPath &Flag =
      Point.getInstruction().get<ir::RunOnceInst>().Flag;
  if (!Flag || Flag.contains(ir::PathElement::Deref) ||
      Body.getVariableKind(Flag.Root) != ir::VariableKind::Local)
    return false;
  // A flag that is declared before a loop is shared by its iterations.
  const Loop *EnclosingLoop = Prog.getLoopFor(Point);
  return !EnclosingLoop ||
         any_of(Prog.getLoopInfo(*Point.Function)
                    .getInstructionRange(*EnclosingLoop),
                [&](uint32_t Index) {
                  const auto *Bind =
                      Body.Instructions[Index].getIf<ir::BindInst>();
                  return Bind && Bind->Dest.Root == Flag.Root;
                });
}

const ir::AccessPath *findResponder(const ir::Instruction &Inst) {
  const auto *Reply = Inst.getIf<ir::RegisterHandlerInst>();
  return Reply && !Reply->Callee ? &Inst.getSourceOperand(0) : nullptr;
}

static BranchCondition getConditionForBit(size_t Bit) {
  return static_cast<BranchCondition>(1U << Bit);
}

std::vector<BranchConditions::NearestBranches>
BranchConditions::computeNearestBranches(const LinkedFunction &Function) {
  NearestBranches Unconditional;
  Unconditional.fill(ir::NoIndex);
  std::vector<NearestBranches> Result(Function.Body.Blocks.size(),
                                      Unconditional);
  const BranchClassifier Classifier(Prog, Dependencies, Function);
  const DominatorTree &Dominators = Prog.getDominatorTree(Function);
  for (uint32_t BlockIndex = 1; BlockIndex < Result.size(); ++BlockIndex) {
    const uint32_t Dominator = Dominators.getImmediateDominator(BlockIndex);
    const BranchCondition Conditions =
        Classifier.classifyPathsTo(BlockIndex).Conditions;
    Result[BlockIndex] = Result[Dominator];
    for (const auto [Bit, Branch] : enumerate(Result[BlockIndex]))
      if (hasAny(Conditions, getConditionForBit(Bit)))
        Branch = Dominator;
  }
  return Result;
}

BranchCondition BranchConditions::getConditionsAt(ProgramPoint Point,
                                                  const Loop *EnclosingLoop) {
  const auto [Entry, IsNew] = FunctionCache.try_emplace(Point.Function);
  if (IsNew)
    Entry->second = computeNearestBranches(*Point.Function);

  const uint32_t BlockIndex = Prog.getBlockIndex(Point);
  BranchCondition Result = BranchCondition::None;
  if (!EnclosingLoop &&
      Prog.getCFG(*Point.Function).isReachedOnlyOnFailure(BlockIndex))
    Result |= BranchCondition::Failure;
  for (const auto [Bit, Branch] : enumerate(Entry->second[BlockIndex]))
    if (Branch != ir::NoIndex &&
        (!EnclosingLoop || Branch >= EnclosingLoop->Header))
      Result |= getConditionForBit(Bit);
  if (Point.getInstruction().is<ir::RunOnceInst>() &&
      !hasLocalOnceFlag(Prog, Point))
    Result |= BranchCondition::LazyInit;
  return Result;
}

BranchCondition BranchConditions::getConditionsAlong(const CallTrace *Trace) {
  if (!Trace)
    return BranchCondition::None;
  if (const auto Entry = TraceCache.find(Trace); Entry != TraceCache.end())
    return Entry->second;
  const BranchCondition Result =
      getConditionsAt(Trace->CallSite) | getConditionsAlong(Trace->CalleeTrace);
  return TraceCache[Trace] = Result;
}

SmallVector<CacheGuard, 1>
BranchConditions::findCacheGuards(ProgramPoint Point) {
  SmallVector<CacheGuard, 1> Guards;
  if (!isControlledBy(Point, CacheMissMask))
    return Guards;
  if (Point.getInstruction().is<ir::RunOnceInst>())
    Guards.push_back({.Miss = Point});
  const LinkedFunction &Function = *Point.Function;
  const BranchClassifier Classifier(Prog, Dependencies, Function);
  for (uint32_t Index = Prog.getBlockIndex(Point); Index != 0;
       Index = Prog.getDominatorTree(Function).getImmediateDominator(Index))
    if (auto Branches = Classifier.classifyPathsTo(Index);
        !Branches.CacheRoots.empty())
      Guards.push_back({{&Function, Function.Body.Blocks[Index].Begin},
                        std::move(Branches.CacheRoots)});
  return Guards;
}

} // namespace spanner_tidy
