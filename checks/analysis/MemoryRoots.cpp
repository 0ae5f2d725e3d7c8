//===--- MemoryRoots.cpp - Non-local memory behind a value ----------------===//

#include "checks/analysis/MemoryRoots.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns true if \p Inst reads a container by key, as `Cache.find(Key)` does.
static bool isContainerLookup(const ir::Instruction &Inst) {
  const auto *Apply = Inst.getIf<ir::ApplyInst>();
  return Apply && !Apply->IsDeterministic && Apply->Arguments.size() >= 2 &&
         Apply->Arguments[1];
}

MemoryRootAnalysis::MemoryRootAnalysis(const Program &Prog,
                                       DependencyRecorder &Dependencies,
                                       const LinkedFunction &Function,
                                       unsigned CallDepth)
    : Prog(Prog), Dependencies(Dependencies), Function(Function),
      CallDepth(CallDepth), Definitions(Function.Body.Variables.size()) {
  for (const ir::Instruction &Inst : Function.Body.Instructions) {
    const ir::AccessPath &Dest = Inst.getPrimaryOperand();
    if (!Dest)
      continue;
    // A write to a field counts only for the result of a lookup.
    if (Dest.Elements.empty() || isContainerLookup(Inst) ||
        (Inst.is<ir::AddressOfInst>() && !Function.Body.isScoped(Dest.Root)))
      Definitions[Dest.Root.getValue()].push_back(&Inst);
  }
}

std::optional<MemoryRootAnalysis>
MemoryRootAnalysis::analyzeCallee(const ir::Instruction &Inst) const {
  constexpr unsigned MaxDepth = 2;
  constexpr size_t MaxInstructions = 200;
  const auto *Call = Inst.getIf<ir::CallInst>();
  if (!Call || !Call->IsUserCode || CallDepth == MaxDepth)
    return std::nullopt;
  const LinkedFunction *Callee = Prog.resolveFunction(Call->Callee, Function);
  const bool IsOnThis = Call->Object.isVariable(ir::ThisVariable);
  if (IsOnThis)
    Dependencies.requestOwnDefinition(Call->Callee);
  if (!Callee || Callee->Body.Instructions.size() > MaxInstructions)
    return std::nullopt;
  // A helper shares fields with its caller only on the same object, and is
  // assumed to share globals only in the same file.
  if (!IsOnThis && Callee->Module.Paths[Callee->Body.Loc.File] !=
                       Function.Module.Paths[Function.Body.Loc.File])
    return std::nullopt;
  return MemoryRootAnalysis(Prog, Dependencies, *Callee, CallDepth + 1);
}

/// Returns the root of \p Path, which does not start at a local variable.
std::optional<MemoryRoot>
MemoryRootAnalysis::getRoot(const ir::AccessPath &Path,
                            bool IsInContainer) const {
  if (Path.Root == ir::ResultVariable)
    return std::nullopt;
  // The root is the innermost member that is not inside a container element.
  for (const ir::PathElement Element :
       reverse(make_range(Path.Elements.begin(),
                          find(Path.Elements, ir::PathElement::Element))))
    if (Element.isMember())
      return MemoryRoot{Element, IsInContainer};
  // A parameter of a callee is not a root of its caller.
  if (Path.Root == ir::GlobalsVariable ||
      (CallDepth == 0 && Path.Root != ir::ThisVariable))
    return MemoryRoot{Path.Root, /*IsPartial=*/true};
  return std::nullopt;
}

/// Returns true if \p Flow includes the flow from the sources of \p Definition
/// to \p Path, whose variable it assigns.
static bool includesFlow(MemoryRootAnalysis::FlowKind Flow,
                         const ir::Instruction &Definition,
                         const ir::AccessPath &Path) {
  switch (Flow) {
    using enum MemoryRootAnalysis::FlowKind;
  case Aliases:
    return Definition.is<ir::BindInst, ir::AddressOfInst>() ||
           Path.contains(ir::PathElement::Deref);
  case Copies:
    return !Definition.is<ir::ComputeInst>();
  case Arithmetic:
    return true;
  }
  std::unreachable();
}

SmallVector<MemoryRoot>
MemoryRootAnalysis::findRoots(const ir::AccessPath &Path, FlowKind Flow) const {
  // This limit also ends the search if the definitions form a cycle.
  constexpr size_t MaxPaths = 32;
  struct WorkItem {
    const ir::AccessPath *Path;
    bool IsInContainer;
  };
  SmallVector<MemoryRoot> Roots;
  SmallVector<WorkItem> Worklist{{&Path, false}};
  for (size_t Index = 0; Index < Worklist.size() && Index < MaxPaths; ++Index) {
    const ir::AccessPath &Current = *Worklist[Index].Path;
    if (!Current)
      continue;
    const bool IsInContainer = Worklist[Index].IsInContainer ||
                               Current.contains(ir::PathElement::Element);
    if (Current.Root < Function.Body.getFirstLocal()) {
      if (std::optional<MemoryRoot> Root = getRoot(Current, IsInContainer))
        Roots.push_back(*Root);
      continue;
    }
    for (const ir::Instruction *Inst : Definitions[Current.Root.getValue()]) {
      if (!includesFlow(Flow, *Inst, Current))
        continue;
      if (Worklist.size() < MaxPaths) {
        auto Sources = Inst->getSourceOperands();
        // Omitted trailing operands do not count against the limit.
        while (!Sources.empty() && !*Sources.back())
          Sources.pop_back();
        for (const ir::AccessPath *Source : Sources)
          Worklist.push_back(
              {Source, IsInContainer || isContainerLookup(*Inst)});
      }
      if (Flow == FlowKind::Aliases)
        continue;
      if (const auto Callee = analyzeCallee(*Inst))
        for (const ir::Instruction &Return : Callee->Function.Body.Instructions)
          if (Return.getPrimaryOperand().Root == ir::ResultVariable)
            append_range(Roots,
                         Callee->findRoots(Return.getSourceOperand(0), Flow));
    }
  }
  return Roots;
}

SmallVector<MemoryRoot>
MemoryRootAnalysis::findModifiedRoots(const ir::Instruction &Inst) const {
  if (Inst.is<ir::SetInst, ir::CopyInst, ir::MoveInst, ir::InvalidateInst,
              ir::AddressOfInst, ir::SwapInst, ir::ApplyInst,
              ir::AcquireInst>())
    return findRoots(Inst.getPrimaryOperand(), FlowKind::Aliases);
  const auto *Call = Inst.getIf<ir::CallInst>();
  if (!Call)
    return {};

  SmallVector<MemoryRoot> Roots;
  // It is not known how much of an operand the callee modifies.
  const auto AddOperand = [&](const ir::AccessPath &Operand) {
    for (const MemoryRoot &Root : findRoots(Operand, FlowKind::Aliases))
      Roots.push_back({Root.Name, /*IsPartial=*/true});
  };
  if (Call->ModifiesObject)
    AddOperand(Call->Object);
  for (const auto [Index, Argument] : enumerate(Call->Arguments))
    if (Call->ModifiedArguments.contains(Index))
      AddOperand(Argument);
    else if (Call->ModifiedPointees.contains(Index))
      AddOperand(Argument / ir::PathElement::Deref);
  if (const auto Callee = analyzeCallee(Inst))
    for (const ir::Instruction &CalleeInst : Callee->Function.Body.Instructions)
      append_range(Roots, Callee->findModifiedRoots(CalleeInst));
  return Roots;
}

} // namespace spanner_tidy
