//===--- TransferFunctions.h - The effect of each instruction ---*- C++ -*-===//
//
// A transfer function that has exactly one successor modifies its state in
// place. Any other takes its state by value, and appends to a list.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_TRANSFERFUNCTIONS_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_TRANSFERFUNCTIONS_H

#include "checks/ir/Instructions.h"
#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"

namespace spanner_tidy {

/// Applies the current instruction of \p Context to \p State.
void evalInstruction(ExecutionContext &Context, ProgramState State,
                     StateList &Successors);

// ValueTransfer.cpp
void evalSet(ExecutionContext &Context, const ir::SetInst &Inst,
             ProgramState &State);
void evalInvalidate(const ir::InvalidateInst &Inst, ProgramState &State);
void evalCopy(const ir::CopyInst &Inst, ProgramState &State);
void evalMove(ExecutionContext &Context, const ir::MoveInst &Inst,
              ProgramState &State);
void evalSwap(const ir::SwapInst &Inst, ProgramState &State);
void evalAddressOf(const ir::AddressOfInst &Inst, ProgramState &State);
void evalBind(const ir::BindInst &Inst, ProgramState &State);
void evalApply(ExecutionContext &Context, const ir::ApplyInst &Inst,
               ProgramState &State);
void evalSelect(const ir::SelectInst &Inst, ProgramState &State);

// ArithmeticTransfer.cpp
void evalAssume(const ir::AssumeInst &Inst, ProgramState State,
                StateList &Successors);
void evalEqual(ExecutionContext &Context, const ir::EqualInst &Inst,
               ProgramState State, StateList &Successors);
void evalCompute(ExecutionContext &Context, const ir::ComputeInst &Inst,
                 ProgramState State, StateList &Successors);
void evalConvert(const ir::ConvertInst &Inst, ProgramState &State);

// ObjectTransfer.cpp
void evalAllocate(const ir::AllocateInst &Inst, ProgramState &State);
void evalOwn(const ir::OwnInst &Inst, ProgramState &State);
void evalDisown(const ir::DisownInst &Inst, ProgramState &State);
void evalDefer(const ir::DeferInst &Inst, ProgramState &State);
void evalEndScope(ExecutionContext &Context, const ir::EndScopeInst &Inst,
                  ProgramState State, StateList &Successors);
/// Lets all operands of the current instruction escape.
void escapeOperands(ExecutionContext &Context, ProgramState &State);

// CallableTransfer.cpp
void evalCallable(const ir::CallableInst &Inst, ProgramState &State);
void evalCapture(const ir::CaptureInst &Inst, ProgramState &State);
void evalInvoke(ExecutionContext &Context, const ir::InvokeInst &Inst,
                ProgramState State, StateList &Successors);
void evalThrowIf(ExecutionContext &Context, const ir::ThrowIfInst &Inst,
                 ProgramState State, StateList &Successors);
void evalRepeat(ExecutionContext &Context, const ir::RepeatInst &Inst,
                ProgramState State, StateList &Successors);
void evalSpawn(ExecutionContext &Context, const ir::SpawnInst &Inst,
               ProgramState &State);
void evalRunOnce(ExecutionContext &Context, const ir::RunOnceInst &Inst,
                 ProgramState State, StateList &Successors);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_TRANSFERFUNCTIONS_H
