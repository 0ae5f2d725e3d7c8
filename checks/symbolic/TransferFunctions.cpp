//===--- TransferFunctions.cpp - Dispatch on the opcode -------------------===//

#include "checks/symbolic/TransferFunctions.h"
#include "checks/support/Overloaded.h"
#include "checks/symbolic/CallEvaluator.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include <utility>

namespace spanner_tidy {

/// Evaluates an instruction that has exactly one successor.
static void evalInPlace(ExecutionContext &Context, ProgramState &State) {
  using namespace ir;
  Context.getInstruction().visit(Overloaded{
      [&](const SetInst &Inst) { evalSet(Context, Inst, State); },
      [&](const InvalidateInst &Inst) { evalInvalidate(Inst, State); },
      [&](const CopyInst &Inst) { evalCopy(Inst, State); },
      [&](const MoveInst &Inst) { evalMove(Context, Inst, State); },
      [&](const SwapInst &Inst) { evalSwap(Inst, State); },
      [&](const AddressOfInst &Inst) { evalAddressOf(Inst, State); },
      [&](const BindInst &Inst) { evalBind(Inst, State); },
      [&](const ApplyInst &Inst) { evalApply(Context, Inst, State); },
      [&](const SelectInst &Inst) { evalSelect(Inst, State); },
      [&](const ConvertInst &Inst) { evalConvert(Inst, State); },
      [&](const AllocateInst &Inst) { evalAllocate(Inst, State); },
      [&](const OwnInst &Inst) { evalOwn(Inst, State); },
      [&](const DisownInst &Inst) { evalDisown(Inst, State); },
      [&](const ConstructInst &Inst) {
        State[State.resolvePath(Inst.Object)].Class = Inst.Class;
      },
      [&](const DeferInst &Inst) { evalDefer(Inst, State); },
      [&](const CancelDeferredInst &Inst) {
        State.removeEdge(State.resolvePath(Inst.Guard), PathElement::Deferred);
      },
      [&](const DestroyInst &Inst) {
        State[State.resolvePath(Inst.Object)].Attributes |=
            ValueAttributes::PendingDestruction;
      },
      [&](const EscapeInst &) { escapeOperands(Context, State); },
      [&](const RegisterHandlerInst &) { escapeOperands(Context, State); },
      [&](const CallableInst &Inst) { evalCallable(Inst, State); },
      [&](const CaptureInst &Inst) { evalCapture(Inst, State); },
      [&](const SpawnInst &Inst) { evalSpawn(Context, Inst, State); },
      [&](const ThrowInst &) { State.PendingThrow = Context.getTrace(); },
      [&](const UnwindingInst &Inst) {
        writeValue(State, Inst.Dest, State.addInteger(State.IsCallerUnwinding));
      },
      // The remaining instructions have a meaning only for a model.
      [](const auto &) {}});
}

void evalInstruction(ExecutionContext &Context, ProgramState State,
                     StateList &Successors) {
  if (Context.getModel().evalInstruction(Context, State, Successors))
    return;
  Context.getInstruction().visit(Overloaded{
      [&](const ir::AssumeInst &Inst) {
        evalAssume(Inst, std::move(State), Successors);
      },
      [&](const ir::EqualInst &Inst) {
        evalEqual(Context, Inst, std::move(State), Successors);
      },
      [&](const ir::ComputeInst &Inst) {
        evalCompute(Context, Inst, std::move(State), Successors);
      },
      [&](const ir::EndScopeInst &Inst) {
        evalEndScope(Context, Inst, std::move(State), Successors);
      },
      [&](const ir::CallInst &Inst) {
        CallEvaluator(Context).evalCall(Inst, std::move(State), Successors);
      },
      [&](const ir::InvokeInst &Inst) {
        evalInvoke(Context, Inst, std::move(State), Successors);
      },
      [&](const ir::ThrowIfInst &Inst) {
        evalThrowIf(Context, Inst, std::move(State), Successors);
      },
      [&](const ir::RepeatInst &Inst) {
        evalRepeat(Context, Inst, std::move(State), Successors);
      },
      [&](const ir::RunOnceInst &Inst) {
        evalRunOnce(Context, Inst, std::move(State), Successors);
      },
      // The path ends here.
      [](const ir::AbortInst &) {},
      [&](const auto &) {
        evalInPlace(Context, State);
        Successors.push_back(std::move(State));
      }});
}

} // namespace spanner_tidy
