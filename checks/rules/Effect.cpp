//===--- Effect.cpp - One step of a function rule -------------------------===//

#include "checks/rules/Effect.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

bool Effect::isNamedAfterCallee() const {
  using enum ir::Opcode;
  return Kind == EffectKind::Instruction && is_contained({RegisterHandler,
                                                          Repeat,
                                                          Spawn,
                                                          RunOnce,
                                                          Acquire,
                                                          Use,
                                                          Release,
                                                          Abandon,
                                                          Recommit,
                                                          Begin,
                                                          Advance,
                                                          Cancel,
                                                          Query,
                                                          RunTransaction,
                                                          Request,
                                                          Wait,
                                                          Listen,
                                                          DiscardOptions,
                                                          Fork,
                                                          StartCall,
                                                          Require,
                                                          Replay},
                                                         Prototype.getOpcode());
}

/// Returns the indices of the last \p ArgumentCount of \p Values that have
/// \p Property, counted from the first of them.
static ir::ArgumentSet selectArguments(ArrayRef<ResolvedOperand> Values,
                                       size_t ArgumentCount,
                                       bool ResolvedOperand::*Property) {
  ir::ArgumentSet Selected;
  for (const auto [Index, Value] : enumerate(Values.take_back(ArgumentCount)))
    if (Value.*Property)
      Selected.insert(Index);
  return Selected;
}

ir::Instruction Effect::instantiate(ArrayRef<ResolvedOperand> Values) const {
  assert(Kind == EffectKind::Instruction && "a macro has no instruction");
  SmallVector<ir::AccessPath, 4> Paths;
  for (const ResolvedOperand &Value : Values)
    Paths.push_back(Value.Path);
  // An operand such as `args0` may match no argument, and is then absent.
  if (Paths.empty() && !Operands.empty())
    Paths.emplace_back();
  ir::Instruction Inst = Prototype;
  Inst.setOperands(Paths);

  const bool TakesReferenceWrapper =
      any_of(Values, [](const ResolvedOperand &Value) {
        return Value.IsReferenceWrapper;
      });
  if (auto *Capture = Inst.getIf<ir::CaptureInst>())
    Capture->Placeholders = selectArguments(Values, Capture->Arguments.size(),
                                            &ResolvedOperand::IsPlaceholder);
  else if (auto *Spawn = Inst.getIf<ir::SpawnInst>())
    Spawn->ReferenceArguments = selectArguments(
        Values, Spawn->Arguments.size(), &ResolvedOperand::IsReferenceWrapper);
  else if (auto *Invoke = Inst.getIf<ir::InvokeInst>())
    Invoke->TakesReferenceWrapper = TakesReferenceWrapper;
  else if (auto *Repeat = Inst.getIf<ir::RepeatInst>())
    Repeat->TakesReferenceWrapper = TakesReferenceWrapper;
  else if (auto *RunOnce = Inst.getIf<ir::RunOnceInst>())
    RunOnce->TakesReferenceWrapper = TakesReferenceWrapper;
  return Inst;
}

} // namespace spanner_tidy
