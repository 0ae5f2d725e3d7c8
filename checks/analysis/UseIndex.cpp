//===--- UseIndex.cpp - The uses of functions and variables ---------------===//

#include "checks/analysis/UseIndex.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

bool isPrefixOf(const ir::AccessPath &Prefix, const ir::AccessPath &Path) {
  return Prefix.Root == Path.Root &&
         ArrayRef(Path.Elements).take_front(Prefix.Elements.size()) ==
             ArrayRef(Prefix.Elements);
}

const ir::AccessPath *findArgument(const ir::Instruction &Call,
                                   ir::VariableId Input) {
  const auto *Operands = Call.getIf<ir::CallInst>();
  if (!Operands || Input < ir::ThisVariable)
    return nullptr;
  if (Input == ir::ThisVariable)
    return Operands->Object ? &Operands->Object : nullptr;
  const size_t Index =
      Input.getValue() - ir::getParameterVariable(0).getValue();
  return Index < Operands->Arguments.size() && Operands->Arguments[Index]
             ? &Operands->Arguments[Index]
             : nullptr;
}

bool erasesElement(const ir::Instruction &Inst) {
  const auto *Invalidate = Inst.getIf<ir::InvalidateInst>();
  return Invalidate && Invalidate->Kind == ir::InvalidationKind::Deep &&
         Invalidate->Dest.endsWith(ir::PathElement::Element);
}

/// Returns true if the instruction at \p Point may dispatch to an override.
static bool mayDispatchDynamically(ProgramPoint Point) {
  const ir::Instruction &Inst = Point.getInstruction();
  if (const auto *Call = Inst.getIf<ir::CallInst>())
    return Call->IsVirtual;
  const auto *Callable = Inst.getIf<ir::CallableInst>();
  return Callable && Callable->IsMethod;
}

std::vector<ProgramPoint>
UseIndex::findReferences(const Program::ReferenceMap &References,
                         const LinkedFunction &Callee) const {
  std::vector<ProgramPoint> Result;
  const auto AddReferences = [&](ir::FunctionId Id,
                                 function_ref<bool(ProgramPoint)> Predicate) {
    if (const auto Entry = References.find(Id); Entry != References.end())
      copy_if(Entry->second, std::back_inserter(Result), Predicate);
  };
  AddReferences(Callee.Body.Id, [&](ProgramPoint Point) {
    return Prog.resolveFunction(Callee.Body.Id, *Point.Function) == &Callee;
  });
  for (const ir::FunctionId Overridden : Callee.Body.Overrides)
    AddReferences(Overridden, [&](ProgramPoint Point) {
      return mayDispatchDynamically(Point) && Prog.mayDispatchTo(Point, Callee);
    });
  return Result;
}

UseIndex::Location UseIndex::getLocation(const LinkedFunction &Function,
                                         const ir::AccessPath &Path) {
  const bool IsInClosure = Function.Body.Kind == ir::FunctionKind::Lambda &&
                           Path.Root == ir::ThisVariable;
  for (size_t Index = Path.Elements.size(); Index-- > 0;)
    if (Path.Elements[Index].isMember())
      return {IsInClosure && Index == 0 ? &Function : nullptr,
              Path.Elements[Index]};
  return {&Function, Path.Root};
}

static void forEachOperandUse(const LinkedFunction &Function,
                              function_ref<void(UseIndex::OperandUse)> Visit) {
  for (ProgramPoint Point{&Function, 0}; !Point.isExit(); ++Point.Index)
    Point.getInstruction().forEachOperand([&](const ir::AccessPath &Operand) {
      if (Operand)
        Visit({Point, &Operand});
    });
}

/// Indexes the operands in \p Function that denote a location of kind \p Kind.
void UseIndex::indexOperands(const LinkedFunction &Function,
                             LocationKind Kind) {
  forEachOperandUse(Function, [&](OperandUse Use) {
    const Location Loc = getLocation(Function, *Use.Operand);
    if (Kind ==
        (Loc.first ? LocationKind::FunctionLocal : LocationKind::Member))
      Uses[Loc].push_back(Use);
  });
}

ArrayRef<UseIndex::OperandUse> UseIndex::getUses(const Location &Loc) {
  if (const LinkedFunction *Owner = Loc.first) {
    if (!IndexedFunctions[Owner->Index])
      indexOperands(*Owner, LocationKind::FunctionLocal);
    IndexedFunctions.set(Owner->Index);
  } else if (!std::exchange(HasIndexedMembers, true)) {
    for (const LinkedFunction &Function : Prog.getFunctions())
      indexOperands(Function, LocationKind::Member);
  }
  const auto Entry = Uses.find(Loc);
  if (Entry == Uses.end())
    return {};
  return Entry->second;
}

ArrayRef<UseIndex::OperandUse>
UseIndex::getVariableUses(const LinkedFunction &Function,
                          ir::VariableId Variable) {
  const auto GetRoot = [](const OperandUse &Use) { return Use.Operand->Root; };
  const auto [Entry, IsNew] = VariableUses.try_emplace(&Function);
  std::vector<OperandUse> &Operands = Entry->second;
  if (IsNew) {
    forEachOperandUse(Function,
                      [&](OperandUse Use) { Operands.push_back(Use); });
    std::ranges::stable_sort(Operands, {}, GetRoot);
  }
  const auto Range = std::ranges::equal_range(Operands, Variable, {}, GetRoot);
  return {std::to_address(Range.begin()), Range.size()};
}

/// Returns the variable through which the callee of \p Call may assign its
/// operand \p Operand, or NoVariable.
static ir::VariableId getOutputVariable(const ir::CallInst &Call,
                                        const ir::AccessPath *Operand) {
  if (Operand == &Call.Dest)
    return ir::ResultVariable;
  if (Operand == &Call.Object)
    return ir::NoVariable;
  const size_t Index = Operand - Call.Arguments.data();
  return Call.ModifiedArguments.contains(Index) ||
                 Call.ModifiedPointees.contains(Index)
             ? ir::getParameterVariable(Index)
             : ir::NoVariable;
}

SmallVector<UseIndex::ValueSource, 2>
UseIndex::findSources(const LinkedFunction &Function, ir::VariableId Variable,
                      DependencyRecorder &Dependencies) {
  SmallVector<ValueSource, 2> Sources;
  if (Variable == ir::GlobalsVariable || Variable == ir::ThisVariable)
    return Sources;
  for (const auto [Point, Operand] : getVariableUses(Function, Variable)) {
    const ir::Instruction &Inst = Point.getInstruction();
    const bool IsPrimary = Operand == &Inst.getPrimaryOperand();
    if (Operand->contains(ir::PathElement::Element))
      continue;
    if (const auto *Swap = Inst.getIf<ir::SwapInst>()) {
      Sources.push_back({&Function, IsPrimary ? Swap->RHS : Swap->LHS});
    } else if (Inst.isUserCall()) {
      const auto &Call = Inst.get<ir::CallInst>();
      if (const ir::VariableId Output = getOutputVariable(Call, Operand)) {
        Dependencies.requestDefinition(Call.Callee);
        for (const LinkedFunction *Callee : Prog.getCallTargets(Point))
          Sources.push_back({Callee, ir::AccessPath(Output)});
      }
    } else if (Inst.is<ir::CopyInst, ir::MoveInst, ir::BindInst,
                       ir::AddressOfInst>()) {
      if (IsPrimary)
        Sources.push_back({&Function, Inst.getSourceOperand(0),
                           Inst.is<ir::BindInst, ir::AddressOfInst>()});
      // The variable may be assigned through the pointer, as in `Pop(&task)`.
      else if (Inst.is<ir::AddressOfInst>() && !Inst.isCapture() &&
               Operand->Elements.empty())
        Sources.push_back({&Function, Inst.getPrimaryOperand()});
    }
  }
  erase_if(Sources, [](const ValueSource &Source) { return !Source.Path; });
  return Sources;
}

} // namespace spanner_tidy
