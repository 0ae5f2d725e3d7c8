//===--- DataFlow.cpp - The values that depend on a source ----------------===//

#include "checks/analysis/DataFlow.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

void DataFlow::addTaint(const ir::AccessPath &Path) {
  // An error code carries none of the data from which it was computed.
  if (!Path || Path.endsWith(ir::PathElement::ErrorCode))
    return;
  if (Path.Root < Function.Body.getFirstLocal() &&
      Path.Root != ir::ResultVariable)
    for (const ir::PathElement Element : reverse(Path.Elements))
      if (Element.isMember()) {
        Members.insert(Element);
        return;
      }
  Variables.set(Path.Root.getValue());
}

bool DataFlow::isTainted(const ir::AccessPath &Path) const {
  return Path && (Variables[Path.Root.getValue()] ||
                  any_of(Path.Elements, [&](ir::PathElement Element) {
                    return Members.contains(Element);
                  }));
}

bool DataFlow::hasTaintedSource(const ir::Instruction &Inst) const {
  return any_of(Inst.getSourceOperands(), [&](const ir::AccessPath *Source) {
    return isTainted(*Source);
  });
}

void DataFlow::propagateThroughCall(ProgramPoint Call) {
  if (!hasTaintedSource(Call.getInstruction()))
    return;
  const auto &Inst = Call.getInstruction().get<ir::CallInst>();
  addTaint(Inst.Dest);
  if (Inst.ModifiesObject && !Inst.IsRetrySafe)
    addTaint(Inst.Object);
  for (const auto [Index, Argument] : enumerate(Inst.Arguments))
    if (Inst.ModifiedArguments.contains(Index) ||
        Inst.ModifiedPointees.contains(Index))
      addTaint(Argument);
}

/// Returns true if \p Inst computes its primary operand from the others.
static bool computesPrimaryOperand(const ir::Instruction &Inst) {
  using namespace ir;
  return Inst.is<CopyInst, MoveInst, AddressOfInst, BindInst, EqualInst,
                 ComputeInst, ApplyInst, SelectInst, AllocateInst, InvokeInst,
                 AcquireInst, BeginInst, AdvanceInst>();
}

void DataFlow::propagate(function_ref<void(ProgramPoint)> VisitCall) {
  const auto CountTaints = [&] { return Variables.count() + Members.size(); };
  size_t PreviousCount = 0;
  while (std::exchange(PreviousCount, CountTaints()) != CountTaints())
    for (const auto [Index, Inst] : enumerate(Function.Body.Instructions))
      if (Inst.is<ir::CallInst>())
        VisitCall({&Function, static_cast<uint32_t>(Index)});
      else if (computesPrimaryOperand(Inst) && hasTaintedSource(Inst))
        addTaint(Inst.getPrimaryOperand());
}

} // namespace spanner_tidy
