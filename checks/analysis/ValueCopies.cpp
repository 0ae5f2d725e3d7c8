//===--- ValueCopies.cpp - Where a function passes a value ----------------===//

#include "checks/analysis/ValueCopies.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// The number of instructions that a search examines. This limit keeps the cost
/// of all searches in one function linear.
constexpr uint32_t MaxCopyDistance = 512;

ir::VariableId getResultVariable(ProgramPoint Point) {
  const ir::Instruction &Inst = Point.getInstruction();
  const auto *Call = Inst.getIf<ir::CallInst>();
  return Call && !Call->Dest ? Call->Object.Root
                             : Inst.getPrimaryOperand().Root;
}

SmallVector<UseIndex::OperandUse> findUsesOfValue(ProgramPoint Start,
                                                  ir::VariableId Holder) {
  SmallVector<UseIndex::OperandUse> Uses;
  if (!Holder || Holder <= ir::ThisVariable)
    return Uses;
  SmallVector<ir::VariableId> Holders{Holder};
  for (ProgramPoint Point = Start;
       !Point.isExit() && Point.Index < Start.Index + MaxCopyDistance;
       ++Point.Index) {
    const ir::Instruction &Inst = Point.getInstruction();
    if (!Inst.is<ir::CopyInst, ir::MoveInst, ir::BindInst, ir::AddressOfInst,
                 ir::AllocateInst, ir::ApplyInst, ir::CallInst>())
      continue;
    const auto *Call = Inst.getIf<ir::CallInst>();
    for (const ir::AccessPath *Source : Inst.getSourceOperands()) {
      if (!is_contained(Holders, Source->Root))
        continue;
      Uses.push_back({Point, Source});
      if (const ir::VariableId Dest = getResultVariable(Point);
          Dest && Dest >= Start.Function->Body.getFirstLocal() &&
          (Call ? Call->IsConstructor : !Inst.is<ir::ApplyInst>()) &&
          !is_contained(Holders, Dest))
        Holders.push_back(Dest);
    }
  }
  return Uses;
}

/// Returns true if the callable that is created at \p Point destroys the object
/// to which a parameter points.
static bool isDeleter(const Program &Prog, DependencyRecorder &Dependencies,
                      ProgramPoint Point) {
  const ir::FunctionId Id = Point.getInstruction().getReferencedFunction();
  Dependencies.requestDefinition(Id);
  const LinkedFunction *Deleter = Prog.resolveFunction(Id, *Point.Function);
  if (!Deleter)
    return false;
  SmallVector<ir::VariableId> Pointers;
  for (uint32_t Index = 0; Index != Deleter->Body.ParameterCount; ++Index) {
    Pointers.push_back(ir::getParameterVariable(Index));
    for (const auto [Use, Operand] :
         findUsesOfValue({Deleter, 0}, ir::getParameterVariable(Index)))
      Pointers.push_back(getResultVariable(Use));
  }
  return any_of(Deleter->Body.Instructions, [&](const ir::Instruction &Inst) {
    return Inst.is<ir::DestroyInst, ir::OwnInst>() &&
           is_contained(Pointers, Inst.getPrimaryOperand().Root);
  });
}

ProgramPoint findHandoffWithDeleter(const Program &Prog,
                                    DependencyRecorder &Dependencies,
                                    ProgramPoint Creation) {
  for (const UseIndex::OperandUse Use : findUsesOfResult(Creation)) {
    const ProgramPoint Call = Use.Point;
    if (!Call.getInstruction().is<ir::CallInst>() ||
        !Prog.getCallTargets(Call).empty())
      continue;
    const auto IsCall = [&](UseIndex::OperandUse Other) {
      return Other.Point == Call;
    };
    for (ProgramPoint Point{Call.Function,
                            Call.Index - std::min(Call.Index, MaxCopyDistance)};
         Point != Call; ++Point.Index)
      if (Point.getInstruction().is<ir::CallableInst>() &&
          any_of(findUsesOfResult(Point), IsCall) &&
          isDeleter(Prog, Dependencies, Point))
        return Call;
  }
  return {};
}

} // namespace spanner_tidy
