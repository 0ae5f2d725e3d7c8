//===--- BranchClassifier.cpp - The kinds of branches ---------------------===//

#include "checks/analysis/BranchClassifier.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

using FlowKind = MemoryRootAnalysis::FlowKind;

/// Returns true if \p Block ends in a read-modify-write operation, such as
/// `flag.exchange(true)`.
static bool endsWithTestAndSet(const ir::Function &Body,
                               const ir::BasicBlock &Block) {
  // A compare-and-exchange takes four instructions, and may be negated.
  const ArrayRef<ir::Instruction> Tail =
      Body.getInstructions(Block).take_back(5);
  return any_of(enumerate(Tail), [&](const auto &Entry) {
    const ir::Instruction &Read = Entry.value();
    const auto *Apply = Read.getIf<ir::ApplyInst>();
    const auto IsStore = [&](const ir::Instruction &Write) {
      return (Write.is<ir::InvalidateInst>() ||
              (Apply->IsAtomicLoad && Write.is<ir::SetInst, ir::CopyInst>())) &&
             Read.getSourceOperand(0) == Write.getPrimaryOperand();
    };
    // A constant is stored in a temporary before it is copied.
    return Apply &&
           any_of(Tail.drop_front(Entry.index() + 1).take_front(2), IsStore);
  });
}

/// Returns the local variable that \p Block tests, or NoVariable.
static ir::VariableId getTestedVariable(const ir::Function &Body,
                                        const ir::BasicBlock &Block) {
  const ir::AccessPath *Path = &Block.Condition;
  for (const ir::Instruction &Inst : reverse(Body.getInstructions(Block)))
    if (const auto *Equal = Inst.getIf<ir::EqualInst>();
        Equal && Equal->Dest == *Path)
      Path = &Equal->LHS;
  return *Path && Path->Elements.empty() && Body.isScoped(Path->Root)
             ? Path->Root
             : ir::NoVariable;
}

/// Returns true if the object of \p Method stands for one request, as in a
/// completion-queue server: it replies through a member.
static bool repliesThroughMember(const Program &Prog,
                                 const LinkedFunction &Method) {
  constexpr size_t MaxHelperInstructions = 200;
  const auto Replies = [](const ir::Instruction &Inst) {
    const ir::AccessPath *Responder = findResponder(Inst);
    return Responder && Responder->Root == ir::ThisVariable;
  };
  return any_of(Method.Body.Instructions, [&](const ir::Instruction &Inst) {
    const auto *Call = Inst.getIf<ir::CallInst>();
    const LinkedFunction *Helper =
        Call && Call->Object.isVariable(ir::ThisVariable)
            ? Prog.resolveFunction(Call->Callee, Method)
            : nullptr;
    return Replies(Inst) ||
           (Helper &&
            Helper->Body.Instructions.size() <= MaxHelperInstructions &&
            any_of(Helper->Body.Instructions, Replies));
  });
}

BranchClassifier::BranchClassifier(const Program &Prog,
                                   DependencyRecorder &Dependencies,
                                   const LinkedFunction &Function)
    : Body(Function.Body), CFG(Prog.getCFG(Function)),
      Dominators(Prog.getDominatorTree(Function)),
      Loops(Prog.getLoopInfo(Function)), Roots(Prog, Dependencies, Function) {
  for (const uint32_t BlockIndex : seq(CFG.getBlockCount()))
    for (const ir::Instruction &Inst :
         Body.getInstructions(Body.Blocks[BlockIndex])) {
      for (const MemoryRoot &Root : Roots.findModifiedRoots(Inst))
        RootWrites[Root.Name].push_back({BlockIndex, Root.IsPartial});
      if (const auto *Bind = Inst.getIf<ir::BindInst>(); Bind && Bind->Dest)
        DeclaringBlocks[Bind->Dest.Root] = BlockIndex;
      else if (const auto *Set = Inst.getIf<ir::SetInst>(); Set && Set->Dest)
        ConstantWrites[Set->Dest.Root].push_back(BlockIndex);
    }
  if (repliesThroughMember(Prog, Function))
    for (const ir::Instruction &Inst : Body.Instructions)
      if (const auto *Set = Inst.getIf<ir::SetInst>();
          Set && Set->Dest.Root == ir::ThisVariable &&
          Set->Dest.Elements.size() == 1)
        RequestMembers.insert(Set->Dest.Elements.front());
}

BranchClassifier::Classification
BranchClassifier::classifyCacheTest(uint32_t Source, uint32_t Target) const {
  const ir::BasicBlock &Block = Body.Blocks[Source];
  Classification Result;
  for (const MemoryRoot &Root :
       Roots.findRoots(Block.Condition, FlowKind::Copies)) {
    if (RequestMembers.contains(Root.Name))
      continue;
    bool IsPartial = Root.IsPartial;
    bool IsWritten = false;
    if (const auto Entry = RootWrites.find(Root.Name);
        Entry != RootWrites.end())
      for (const RootWrite &Write : Entry->second) {
        const bool IsTestAndSet =
            Write.BlockIndex == Source && endsWithTestAndSet(Body, Block);
        IsWritten |=
            IsTestAndSet || Dominators.dominates(Target, Write.BlockIndex);
        IsPartial |= Write.IsPartial || IsTestAndSet;
      }
    if (IsWritten)
      Result |=
          {IsPartial ? BranchCondition::KeyedInit : BranchCondition::LazyInit,
           {Root.Name}};
    if (Root.isMember())
      Result.Conditions |= BranchCondition::CacheLookup;
  }
  return Result;
}

bool BranchClassifier::testsOneShotFlag(uint32_t Source, uint32_t Target,
                                        const Loop &EnclosingLoop) const {
  const ir::VariableId Flag = getTestedVariable(Body, Body.Blocks[Source]);
  if (!Flag || DeclaringBlocks.lookup(Flag) >= EnclosingLoop.Header)
    return false;
  const SmallVector<uint32_t, 2> Writes = ConstantWrites.lookup(Flag);
  const auto IsControlled = [&](uint32_t BlockIndex) {
    return Dominators.dominates(Target, BlockIndex);
  };
  const auto RunsInEachIteration = [&](uint32_t BlockIndex) {
    return BlockIndex >= EnclosingLoop.Header && !IsControlled(BlockIndex) &&
           Dominators.dominates(BlockIndex, EnclosingLoop.LastBlock);
  };
  return any_of(Writes, IsControlled) && none_of(Writes, RunsInEachIteration);
}

BranchClassifier::Classification
BranchClassifier::classifyEdge(uint32_t Source, uint32_t Target) const {
  const ir::BasicBlock &Block = Body.Blocks[Source];
  if (Block.Successors.size() != 2 ||
      is_contained(Block.Successors, ir::NoIndex))
    return {};
  if (Block.Classification == ir::ConditionKind::Initialized)
    return {Target == Block.Successors[1] ? BranchCondition::StaticInit
                                          : BranchCondition::None};
  // Every iteration passes the exit test of a loop.
  const Loop *EnclosingLoop = Loops.getLoopFor(Source);
  if (EnclosingLoop && Loops.isExitingBlock(*EnclosingLoop, Block))
    return {};

  const bool IsTrueEdge = Target == Block.Successors[0];
  Classification Result = classifyCacheTest(Source, Target);
  if (!Block.testsStatus())
    Result.Conditions |= BranchCondition::DataDependent;
  else if ((Block.Classification == ir::ConditionKind::Failure) == IsTrueEdge)
    Result.Conditions |= BranchCondition::Failure;
  // The code after `if (items.size() > limit) return;` is the common case,
  // unless this function itself modifies `items`.
  const auto IsModified = [&](const MemoryRoot &Root) {
    return RootWrites.contains(Root.Name);
  };
  if (Block.Classification == ir::ConditionKind::Count &&
      (EnclosingLoop || IsTrueEdge ||
       any_of(Roots.findRoots(Block.Condition, FlowKind::Arithmetic),
              IsModified)))
    Result.Conditions |= BranchCondition::CountThreshold;
  if (EnclosingLoop && testsOneShotFlag(Source, Target, *EnclosingLoop))
    Result.Conditions |= BranchCondition::OneShotFlag;
  return Result;
}

SmallVector<uint32_t>
BranchClassifier::findBypassingBranches(uint32_t Target) const {
  constexpr size_t MaxBlocks = 64;
  const uint32_t Dominator = Dominators.getImmediateDominator(Target);
  SmallSetVector<uint32_t, 16> Region;
  Region.insert(Target);
  for (size_t Index = 0; Index != Region.size(); ++Index) {
    if (Region.size() > MaxBlocks)
      return {};
    for (const uint32_t Predecessor : CFG.getPredecessors(Region[Index]))
      if (Dominator <= Predecessor && Predecessor < Target)
        Region.insert(Predecessor);
  }

  const auto IsOutsideRegion = [&](uint32_t Successor) {
    return Successor != ir::NoIndex && !Region.contains(Successor);
  };
  SmallVector<uint32_t> Branches;
  for (const uint32_t BlockIndex : drop_begin(Region))
    if (const ir::BasicBlock &Block = Body.Blocks[BlockIndex];
        !Block.testsStatus() && any_of(Block.Successors, IsOutsideRegion))
      Branches.push_back(BlockIndex);
  return Branches;
}

BranchClassifier::Classification
BranchClassifier::classifyPathsTo(uint32_t Target) const {
  const ArrayRef<uint32_t> ForwardPredecessors =
      CFG.getPredecessors(Target).take_while(
          [&](uint32_t Predecessor) { return Predecessor < Target; });
  Classification Result =
      ForwardPredecessors.size() == 1
          ? classifyEdge(ForwardPredecessors.front(), Target)
          : Classification();
  // A condition applies even if it is only one operand of `a || b`, or belongs
  // to a lookup that returns early on a hit.
  const SmallVector<uint32_t> Bypasses = findBypassingBranches(Target);
  for (const uint32_t Source : Bypasses)
    if (!is_contained(ForwardPredecessors, Source))
      Result |= classifyCacheTest(Source, Target);
  if (ForwardPredecessors.size() > 1 && !Bypasses.empty()) {
    for (const uint32_t Source : ForwardPredecessors)
      Result |= classifyEdge(Source, Target);
    Result.Conditions &= ~BranchCondition::Failure;
  }
  return Result;
}

} // namespace spanner_tidy
