//===--- ContainerAccess.cpp - How a stored value is retrieved ------------===//

#include "checks/analysis/ContainerAccess.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spanner_tidy {

/// The locations through which a value has passed on its way to a use.
struct ContainerAccessAnalysis::ValueOrigins {
  SmallSetVector<UseIndex::Location, 4> Containers;
  SmallSetVector<UseIndex::Location, 4> Members;
  /// The function of the use, and the callees that provide the value.
  SmallSetVector<const LinkedFunction *, 2> Functions;
  /// The parameters of the function of the use, including `this`.
  SmallSetVector<ir::VariableId, 2> Inputs;
  /// The value is the mapped value of a map.
  bool HasKey = false;
};

ContainerAccessAnalysis::ValueOrigins
ContainerAccessAnalysis::findOrigins(UseIndex::OperandUse Use) {
  constexpr size_t MaxPaths = 64;
  struct WorkItem {
    UseIndex::ValueSource Source;
    bool IsContainer;
  };
  ValueOrigins Origins;
  SmallSetVector<UseIndex::Location, 8> Visited;
  SmallVector<WorkItem> Worklist{{{Use.Point.Function, *Use.Operand}, false}};
  for (size_t Index = 0; Index < Worklist.size() && Index < MaxPaths; ++Index) {
    const LinkedFunction &Function = *Worklist[Index].Source.Function;
    ir::AccessPath Path = Worklist[Index].Source.Path;
    bool IsContainer = Worklist[Index].IsContainer;
    Origins.Functions.insert(&Function);
    Origins.HasKey |= Path.contains(ir::PathElement::getField("second"));
    if (auto *Element = find(Path.Elements, ir::PathElement::Element);
        Element != Path.Elements.end()) {
      Path.Elements.erase(Element, Path.Elements.end());
      IsContainer = true;
    }

    const UseIndex::Location Loc = UseIndex::getLocation(Function, Path);
    const bool IsMember = std::holds_alternative<ir::PathElement>(Loc.second);
    if (IsContainer)
      Origins.Containers.insert(Loc);
    else if (IsMember)
      Origins.Members.insert(Loc);
    if (&Function == Use.Point.Function && Path.Root >= ir::ThisVariable &&
        Path.Root < Function.Body.getFirstLocal())
      Origins.Inputs.insert(Path.Root);
    if (!(IsContainer && IsMember) && Visited.insert({&Function, Path.Root}))
      for (UseIndex::ValueSource &Source :
           Uses.findSources(Function, Path.Root, Dependencies))
        Worklist.push_back({std::move(Source), IsContainer});
  }
  return Origins;
}

/// Returns true if \p Use moves from its operand, pops from it or swaps it.
static bool takesValue(UseIndex::OperandUse Use) {
  const ir::Instruction &Inst = Use.Point.getInstruction();
  const auto *Append = Inst.getIf<ir::AppendInst>();
  return (Append && Append->IsConsuming) || Inst.is<ir::SwapInst>();
}

/// Returns true if a function that provides the value also removes it. A table
/// whose entries another function erases is still a table.
bool ContainerAccessAnalysis::isRemoved(const ValueOrigins &Origins) {
  const auto HasUse = [&](ArrayRef<UseIndex::Location> Locations,
                          function_ref<bool(UseIndex::OperandUse)> Predicate) {
    return any_of(Locations, [&](const UseIndex::Location &Loc) {
      return any_of(Uses.getUses(Loc), [&](UseIndex::OperandUse Use) {
        return Origins.Functions.contains(Use.Point.Function) && Predicate(Use);
      });
    });
  };
  return HasUse(Origins.Members.getArrayRef(), takesValue) ||
         HasUse(Origins.Containers.getArrayRef(), [](UseIndex::OperandUse Use) {
           const ir::Instruction &Inst = Use.Point.getInstruction();
           return takesValue(Use) || Inst.is<ir::DestroyInst>() ||
                  erasesElement(Inst);
         });
}

/// Returns true if \p Header compares a counter with a variable or a constant.
static bool comparesCounter(ArrayRef<ir::Instruction> Header) {
  const auto IsCall = [](const ir::Instruction &Inst) {
    return Inst.is<ir::ApplyInst, ir::CallInst, ir::InvokeInst>();
  };
  return !Header.empty() && Header.back().getSourceOperand(1) &&
         none_of(Header, IsCall);
}

/// Returns true if the condition of \p TheLoop depends on the size of a
/// container of \p Origins or on an iterator of one, or counts its indices.
bool ContainerAccessAnalysis::iteratesOver(const LinkedFunction &Function,
                                           const Loop &TheLoop,
                                           const ValueOrigins &Origins) {
  constexpr size_t MaxVariables = 32;
  const ir::BasicBlock &Header = Function.Body.Blocks[TheLoop.Header];
  if (!Header.Condition)
    return false;
  if (!Origins.HasKey && comparesCounter(Function.Body.getInstructions(Header)))
    return true;

  SmallSetVector<ir::VariableId, 8> Variables;
  Variables.insert(Header.Condition.Root);
  for (size_t Index = 0; Index < Variables.size() && Index < MaxVariables;
       ++Index) {
    if (Variables[Index] < Function.Body.getFirstLocal())
      continue;
    for (const auto [Point, Operand] :
         Uses.getVariableUses(Function, Variables[Index])) {
      const ir::Instruction &Inst = Point.getInstruction();
      if (Operand != &Inst.getPrimaryOperand() || !Operand->Elements.empty() ||
          Inst.is<ir::CallInst, ir::InvokeInst>())
        continue;
      for (const ir::AccessPath *Source : Inst.getSourceOperands()) {
        if (!*Source)
          continue;
        if (Origins.Containers.contains(
                UseIndex::getLocation(Function, *Source)))
          return true;
        Variables.insert(Source->Root);
      }
    }
  }
  return false;
}

/// Returns an instruction that runs once for each entry into \p TheLoop, or
/// null if there is none.
static ProgramPoint findPointBeforeLoop(const Program &Prog,
                                        const LinkedFunction &Function,
                                        const Loop &TheLoop) {
  const LoopInfo &Loops = Prog.getLoopInfo(Function);
  for (uint32_t Index = TheLoop.Header; Index != 0;) {
    Index = Prog.getDominatorTree(Function).getImmediateDominator(Index);
    if (const ir::BasicBlock &Block = Function.Body.Blocks[Index];
        Block.Begin != Block.End &&
        Loops.getLoopFor(Index) == Loops.getParentLoop(TheLoop))
      return {&Function, Block.End - 1};
  }
  return {};
}

ContainerAccess
ContainerAccessAnalysis::classifyOrigins(ProgramPoint Point,
                                         const ValueOrigins &Origins) {
  using Kind = ContainerAccess::Kind;
  const bool IsInThisObject =
      Origins.Inputs.contains(ir::ThisVariable) &&
      Point.Function->Body.Kind != ir::FunctionKind::Lambda;
  if (isRemoved(Origins))
    return {Kind::Removal, Point, IsInThisObject};
  if (Origins.Containers.empty())
    return {Kind::None, Point, IsInThisObject};
  if (const Loop *EnclosingLoop = Prog.getLoopFor(Point);
      EnclosingLoop && iteratesOver(*Point.Function, *EnclosingLoop, Origins))
    if (const ProgramPoint Entry =
            findPointBeforeLoop(Prog, *Point.Function, *EnclosingLoop))
      return {Kind::Iteration, Entry, IsInThisObject};
  return {Kind::Lookup, Point, IsInThisObject};
}

ContainerAccess ContainerAccessAnalysis::classifyUse(UseIndex::OperandUse Use) {
  return classifyOrigins(Use.Point, findOrigins(Use));
}

SmallVector<ContainerAccess, 1>
ContainerAccessAnalysis::classifyUseInCallers(UseIndex::OperandUse Use,
                                              unsigned CallDepth) {
  constexpr unsigned MaxDepth = 2;
  constexpr size_t MaxCallers = 8;
  const ValueOrigins Origins = findOrigins(Use);
  const ContainerAccess Access = classifyOrigins(Use.Point, Origins);
  if (Access.AccessKind != ContainerAccess::Kind::None ||
      Origins.Inputs.size() != 1 || CallDepth == MaxDepth ||
      Prog.getLoopFor(Use.Point))
    return {Access};

  Dependencies.requestReferences(*Use.Point.Function);
  const std::vector<ProgramPoint> Calls = Uses.findCalls(*Use.Point.Function);
  if (Calls.size() > MaxCallers)
    return {Access};
  SmallVector<ContainerAccess, 1> Accesses;
  for (const ProgramPoint Call : Calls) {
    const ir::AccessPath *Argument =
        findArgument(Call.getInstruction(), Origins.Inputs.front());
    if (!Argument)
      return {Access};
    append_range(Accesses,
                 classifyUseInCallers({Call, Argument}, CallDepth + 1));
  }
  if (all_of(Accesses, [](const ContainerAccess &CallerAccess) {
        return CallerAccess.AccessKind == ContainerAccess::Kind::None;
      }))
    return {Access};
  return Accesses;
}

} // namespace spanner_tidy
