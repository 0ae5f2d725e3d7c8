//===--- CacheQueries.cpp - What code does with a cache -------------------===//

#include "checks/analysis/CacheQueries.h"
#include "checks/analysis/ValueCopies.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// The number of instructions up to which a function is examined as a helper.
constexpr size_t MaxCacheHelperSize = 200;

const MemoryRootAnalysis &
CacheAnalysis::getRoots(const LinkedFunction &Function) {
  std::unique_ptr<MemoryRootAnalysis> &Roots = RootAnalyses[&Function];
  if (!Roots)
    Roots = std::make_unique<MemoryRootAnalysis>(Prog, Dependencies, Function);
  return *Roots;
}

/// Returns true if \p Guard tests \p Root, which is a root of \p Function.
static bool isTestedBy(const CacheGuard &Guard, const LinkedFunction &Function,
                       const MemoryRoot &Root) {
  return (Root.isMember() || &Function == Guard.Miss.Function) &&
         is_contained(Guard.Roots, Root.Name);
}

static bool isAnyTestedBy(const CacheGuard &Guard,
                          const LinkedFunction &Function,
                          ArrayRef<MemoryRoot> Roots) {
  return any_of(Roots, [&](const MemoryRoot &Root) {
    return isTestedBy(Guard, Function, Root);
  });
}

//===----------------------------------------------------------------------===//
// Stores
//===----------------------------------------------------------------------===//

ProgramPoint CacheAnalysis::findStore(ProgramPoint Creation,
                                      const CacheGuard &Guard) {
  const LinkedFunction &Function = *Creation.Function;
  for (const auto [Point, Operand] : findUsesOfResult(Creation))
    if (const ir::Instruction &Inst = Point.getInstruction();
        !Inst.is<ir::CallInst>() &&
        isAnyTestedBy(Guard, Function,
                      getRoots(Function).findModifiedRoots(Inst)))
      return Point;
  return {};
}

/// Returns true if the element that \p Store writes is inserted only if its key
/// is new. The result of such an insertion tells which was the case.
static bool insertsIfAbsent(ProgramPoint Store) {
  constexpr size_t MaxDistance = 4;
  const ir::AccessPath &Dest = Store.getInstruction().getPrimaryOperand();
  const auto TestsKey = [&](const ir::Instruction &Inst) {
    const auto *Apply = Inst.getIf<ir::ApplyInst>();
    return Apply && !Apply->IsDeterministic && !Apply->Dest.Elements.empty() &&
           isPrefixOf(Inst.getSourceOperand(0) / ir::PathElement::Element,
                      Dest);
  };
  return any_of(ArrayRef(Store.Function->Body.Instructions)
                    .drop_front(Store.Index)
                    .take_front(MaxDistance),
                TestsKey);
}

/// Returns true if the function of \p Store reads the container that \p Store
/// writes, later in the same iteration.
bool CacheAnalysis::isLookup(ProgramPoint Store) {
  const MemoryRootAnalysis &Roots = getRoots(*Store.Function);
  CacheGuard Cache{.Miss = Store};
  for (const MemoryRoot &Root : Roots.findModifiedRoots(Store.getInstruction()))
    Cache.Roots.push_back(Root.Name);
  for (ProgramPoint Point{Store.Function, Store.Index + 1};
       !Point.isExit() && Point.Index < Store.Index + MaxCacheHelperSize;
       ++Point.Index) {
    const ir::Instruction &Inst = Point.getInstruction();
    const bool Returns = Inst.is<ir::AddressOfInst>() &&
                         Inst.getPrimaryOperand().Root == ir::ResultVariable;
    const ir::AccessPath &Source = Inst.is<ir::QueryInst>()
                                       ? Inst.getPrimaryOperand()
                                       : Inst.getSourceOperand(0);
    if ((Returns || Inst.is<ir::CopyInst, ir::QueryInst>()) &&
        Prog.getLoopFor(Point) == Prog.getLoopFor(Store) &&
        isAnyTestedBy(
            Cache, *Store.Function,
            Roots.findRoots(Source, MemoryRootAnalysis::FlowKind::Aliases)))
      return true;
  }
  return false;
}

std::optional<ConditionalStore>
CacheAnalysis::findConditionalStore(ProgramPoint Start, ir::VariableId Holder,
                                    unsigned CallDepth) {
  const LinkedFunction &Function = *Start.Function;
  for (const auto [Point, Operand] : findUsesOfValue(Start, Holder)) {
    const ir::Instruction &Inst = Point.getInstruction();
    if (const auto *Call = Inst.getIf<ir::CallInst>()) {
      const LinkedFunction *Helper =
          CallDepth == 0 && Operand != &Call->Object
              ? Prog.resolveFunction(Call->Callee, Function)
              : nullptr;
      if (Helper && Helper->Body.Instructions.size() <= MaxCacheHelperSize)
        if (const auto Store = findConditionalStore(
                {Helper, 0},
                ir::getParameterVariable(Operand - Call->Arguments.data()),
                CallDepth + 1))
          return Store;
    } else if (Inst.is<ir::CopyInst, ir::MoveInst>()) {
      if (insertsIfAbsent(Point))
        return ConditionalStore{Point, isLookup(Point)};
      const auto Written = getRoots(Function).findModifiedRoots(Inst);
      if (Written.empty())
        continue;
      for (const CacheGuard &Guard : Conditions.findCacheGuards(Point))
        if (Guard.Miss.Index > Start.Index &&
            isAnyTestedBy(Guard, Function, Written))
          return ConditionalStore{Point, /*IsLookup=*/true};
    }
  }
  return std::nullopt;
}

std::optional<ConditionalStore>
CacheAnalysis::findConditionalStore(ProgramPoint Creation) {
  return findConditionalStore(Creation, getResultVariable(Creation),
                              /*CallDepth=*/0);
}

//===----------------------------------------------------------------------===//
// Resets
//===----------------------------------------------------------------------===//

/// Returns true if the instruction at \p Point makes its primary operand null,
/// false or empty.
static bool emptiesOperand(ProgramPoint Point) {
  const ir::Instruction &Inst = Point.getInstruction();
  if (const auto *Set = Inst.getIf<ir::SetInst>())
    return Set->String.empty() &&
           (Set->Integer != 0) ==
               Set->Dest.endsWith(ir::PathElement::ErrorCode);
  if (!Inst.is<ir::CopyInst, ir::MoveInst>())
    return Inst.is<ir::DestroyInst>();
  // The source may be a temporary that the previous instruction has emptied.
  const ir::AccessPath &Source = Inst.getSourceOperand(0);
  if (Point.Index == 0 || !Source || !Source.Elements.empty())
    return false;
  --Point.Index;
  return Point.getInstruction().getPrimaryOperand().Root == Source.Root &&
         emptiesOperand(Point);
}

CacheAnalysis::CacheState
CacheAnalysis::applyInstruction(const CacheGuard &Guard, ProgramPoint Point,
                                CacheState State, unsigned CallDepth) {
  constexpr unsigned MaxDepth = 2;
  const LinkedFunction &Function = *Point.Function;
  const ir::Instruction &Inst = Point.getInstruction();
  const MemoryRootAnalysis &Roots = getRoots(Function);
  if (const bool IsErase = erasesElement(Inst);
      IsErase || emptiesOperand(Point)) {
    // A field of a referenced object is not all of that object.
    const ir::AccessPath &Path = Inst.getPrimaryOperand();
    const bool IsField = Path && Path.Root >= Function.Body.getFirstLocal() &&
                         any_of(Path.Elements, [](ir::PathElement Element) {
                           return Element.isMember();
                         });
    for (const MemoryRoot &Root :
         Roots.findRoots(Path, MemoryRootAnalysis::FlowKind::Aliases))
      if (State.WasFilled && !IsField && isTestedBy(Guard, Function, Root) &&
          (IsErase || !Root.IsPartial))
        State.Reset = Point;
    return State;
  }

  const auto *Call = Inst.getIf<ir::CallInst>();
  const LinkedFunction *Helper =
      Call && CallDepth != MaxDepth
          ? Prog.resolveFunction(Call->Callee, Function)
          : nullptr;
  // A helper in the file of the guard is always parsed if the guard is.
  if (Helper && Helper->Body.Instructions.size() <= MaxCacheHelperSize &&
      Helper->getPosition(Helper->Body.Loc).File ==
          Guard.Miss.getPosition().File) {
    if (const ProgramPoint Reset = findReset(
            Guard, {Helper, 0}, /*StartBlock=*/0, State, CallDepth + 1))
      return {.WasFilled = true, .Reset = Reset};
    if (State.Reset)
      return {.WasFilled = true};
  }
  if (!Inst.is<ir::InvalidateInst>() &&
      isAnyTestedBy(Guard, Function, Roots.findModifiedRoots(Inst)))
    return {.WasFilled = true};
  return State;
}

/// Follows each path without a failure from \p Start, in \p StartBlock, to the
/// end of the function or of the enclosing iteration. Returns a reset if all of
/// them end in one.
ProgramPoint CacheAnalysis::findReset(const CacheGuard &Guard,
                                      ProgramPoint Start, uint32_t StartBlock,
                                      CacheState State, unsigned CallDepth) {
  constexpr size_t MaxSteps = 1024;
  if (CallDepth == 0)
    StepCount = 0;
  const ControlFlowGraph &CFG = Prog.getCFG(*Start.Function);
  struct WorkItem {
    uint32_t BlockIndex;
    CacheState State;
  };
  SmallVector<WorkItem> Worklist{{StartBlock, State}};
  DenseSet<std::pair<uint32_t, unsigned>> Visited;
  ProgramPoint Reset;
  while (!Worklist.empty()) {
    auto [BlockIndex, PathState] = Worklist.pop_back_val();
    const ir::BasicBlock &Block = CFG.getBlock(BlockIndex);
    if (any_of(Start.Function->Body.getInstructions(Block),
               [](const ir::Instruction &Inst) {
                 return Inst.is<ir::ThrowInst, ir::AbortInst>();
               }))
      continue;
    for (uint32_t Index = std::max(Block.Begin, Start.Index); Index < Block.End;
         ++Index) {
      if (++StepCount > MaxSteps)
        return {};
      PathState = applyInstruction(Guard, {Start.Function, Index}, PathState,
                                   CallDepth);
    }
    bool EndsPath = Block.Successors.empty();
    const unsigned Key = PathState.Reset ? 2 : PathState.WasFilled;
    for (const uint32_t Successor : Block.Successors) {
      if (Successor == ir::NoIndex || !CFG.isSuccessEdge(BlockIndex, Successor))
        continue;
      if (Successor <= StartBlock)
        EndsPath = true;
      else if (Visited.insert({Successor, Key}).second)
        Worklist.push_back({Successor, PathState});
    }
    if (EndsPath && !PathState.Reset)
      return {};
    if (EndsPath)
      Reset = PathState.Reset;
  }
  return Reset;
}

ProgramPoint CacheAnalysis::findResetBeforeTest(const CacheGuard &Guard) {
  const LinkedFunction &Function = *Guard.Miss.Function;
  const ir::BasicBlock &Test =
      Function.Body
          .Blocks[Prog.getDominatorTree(Function).getImmediateDominator(
              Prog.getBlockIndex(Guard.Miss))];
  CacheState State{.WasFilled = true};
  StepCount = 0;
  for (const uint32_t Index : seq(Test.Begin, Test.End))
    State = applyInstruction(Guard, {&Function, Index}, State, /*CallDepth=*/0);
  // Erasing one entry, as an eviction does, leaves the others.
  return State.Reset && !erasesElement(State.Reset.getInstruction())
             ? State.Reset
             : ProgramPoint();
}

ProgramPoint CacheAnalysis::findResetAfterMiss(const CacheGuard &Guard) {
  return findReset(Guard, Guard.Miss, Prog.getBlockIndex(Guard.Miss), {},
                   /*CallDepth=*/0);
}

ProgramPoint CacheAnalysis::findResetAfterCall(const CacheGuard &Guard,
                                               ProgramPoint Call) {
  return findReset(Guard, {Call.Function, Call.Index + 1},
                   Prog.getBlockIndex(Call), {.WasFilled = true},
                   /*CallDepth=*/0);
}

} // namespace spanner_tidy
