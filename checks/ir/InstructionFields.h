//===--- InstructionFields.h - Reflection on instructions -------*- C++ -*-===//
//
// Lists the members of each instruction struct once. Operand iteration,
// printing, verification and serialization are derived from these lists. This
// header is private to checks/ir.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_INSTRUCTIONFIELDS_H
#define SPANNER_TIDY_CHECKS_IR_INSTRUCTIONFIELDS_H

#include "checks/ir/Instruction.h"
#include "llvm/ADT/StringRef.h"
#include <concepts>
#include <type_traits>

namespace spanner_tidy::ir {

/// Calls `Visitor(Names, Fields...)` with all members of \p Inst, in the order
/// of their declaration. `Names` contains their names, separated by ", ".
template <class T>
  requires std::is_empty_v<T>
void visitFields(T & /*Inst*/, auto &&Visitor) {
  Visitor(llvm::StringRef());
}

// The structured binding does not compile unless it lists every member.
#define INSTRUCTION_FIELDS(Type, ...)                                          \
  template <class T>                                                           \
    requires std::same_as<std::remove_const_t<T>, Type>                        \
  void visitFields(T &Inst, auto &&Visitor) {                                  \
    auto &[__VA_ARGS__] = Inst;                                                \
    Visitor(llvm::StringRef(#__VA_ARGS__), __VA_ARGS__);                       \
  }

INSTRUCTION_FIELDS(SetInst, Dest, Integer, String, IsUnbounded, IsErrorCode)
INSTRUCTION_FIELDS(InvalidateInst, Dest, Kind)
INSTRUCTION_FIELDS(CopyInst, Dest, Source, IsCapture)
INSTRUCTION_FIELDS(MoveInst, Dest, Source, IsElided, IsCapture)
INSTRUCTION_FIELDS(SwapInst, LHS, RHS)
INSTRUCTION_FIELDS(AddressOfInst, Dest, Source, IsCapture)
INSTRUCTION_FIELDS(BindInst, Dest, Source)
INSTRUCTION_FIELDS(EqualInst, Dest, LHS, RHS, IsNegated, TestsAborted)
INSTRUCTION_FIELDS(ComputeInst, Dest, LHS, RHS, Operator, IsUnsigned,
                   IsLikelyUnsigned)
INSTRUCTION_FIELDS(ConvertInst, Dest, Source, Min, Max)
INSTRUCTION_FIELDS(ApplyInst, Dest, Arguments, Function, IsDeterministic,
                   IsAtomicLoad, IsSize, ReadsProcessInputs, ReturnsDescriptor)
INSTRUCTION_FIELDS(CallableInst, Dest, Function, IsMethod)
INSTRUCTION_FIELDS(SelectInst, Dest, Element, Container, Key)
INSTRUCTION_FIELDS(AssumeInst, Container)
INSTRUCTION_FIELDS(AllocateInst, Dest, Source)
INSTRUCTION_FIELDS(OwnInst, Pointer, Deleter, SkipsNull)
INSTRUCTION_FIELDS(DisownInst, Pointer)
INSTRUCTION_FIELDS(ConstructInst, Object, Class)
INSTRUCTION_FIELDS(DeferInst, Guard, Callee)
INSTRUCTION_FIELDS(CancelDeferredInst, Guard)
INSTRUCTION_FIELDS(DestroyInst, Object)
INSTRUCTION_FIELDS(EndScopeInst, Variable, SkipsDestructor)
INSTRUCTION_FIELDS(EscapeInst, Values, MayCall)
INSTRUCTION_FIELDS(AppendInst, Dest, IsConsuming, IsUnitStep, IsIrreversible)
INSTRUCTION_FIELDS(CallInst, Dest, Object, Arguments, Callee, ReceiverClass,
                   ModifiedArguments, ModifiedPointees, ReleaseRequests,
                   ModifiesObject, IsVirtual, IsUserCode, IsConstMethod,
                   IsConstructor, TakesStatus, ReturnsStatus, IsValidityTest,
                   ReturnsDescriptor, ReturnsSpannerDescriptor, IsRetrySafe,
                   IsNoEscape, IsStable, IsVolatile)
INSTRUCTION_FIELDS(InvokeInst, Dest, Callee, Arguments, IsAlternative,
                   TakesReferenceWrapper)
INSTRUCTION_FIELDS(CaptureInst, Dest, Callee, Arguments, Placeholders)
INSTRUCTION_FIELDS(ThrowInst, Types)
INSTRUCTION_FIELDS(ThrowIfInst, Condition, Types)
INSTRUCTION_FIELDS(CatchInst, Exception)
INSTRUCTION_FIELDS(UnwindingInst, Dest)
INSTRUCTION_FIELDS(ForkInst, Dest, HasClient)
INSTRUCTION_FIELDS(RegisterHandlerInst, Callee, Arguments)
INSTRUCTION_FIELDS(RepeatInst, Callee, Arguments, TakesReferenceWrapper, IsFold)
INSTRUCTION_FIELDS(SpawnInst, Callee, Arguments, ReferenceArguments)
INSTRUCTION_FIELDS(RunOnceInst, Flag, Callee, Arguments, TakesReferenceWrapper)
INSTRUCTION_FIELDS(AcquireInst, Dest, Status, Arguments, Kind, Condition,
                   IsLazy, IsUserDefined, IsDeclaredByRule, IsPointer, Class,
                   SameTypeParameter, RowLimitFields)
INSTRUCTION_FIELDS(UseInst, Resource, Kind, IsAllowedAfterRelease,
                   AdvancesCursor, IsAsynchronous)
INSTRUCTION_FIELDS(ReleaseInst, Resource, Status, Kind, IsCommit, IsRollback,
                   IsUserDefined, IsOnlyIfTracked)
INSTRUCTION_FIELDS(AbandonInst, Resource, Kind)
INSTRUCTION_FIELDS(BeginInst, Dest, Stream, DrainsStream, IsOnlyIfTracked)
INSTRUCTION_FIELDS(YieldInst, Dest, Rows, References)
INSTRUCTION_FIELDS(SuspendInst, Dest, Source)
INSTRUCTION_FIELDS(ResumeInst, Range)
INSTRUCTION_FIELDS(AdvanceInst, Dest, Resource, OtherCursor, Kind, IsNegated,
                   IsOnlyIfTracked)
INSTRUCTION_FIELDS(StartCallInst, Context)
INSTRUCTION_FIELDS(CancelInst, Context)
INSTRUCTION_FIELDS(EnqueueInst, Queue, Reader, Tag)
INSTRUCTION_FIELDS(DequeueInst, Dest, Queue, Tag, Succeeded)
INSTRUCTION_FIELDS(QueryInst, Client, Transaction, Contents, IsCommit,
                   IsRollback, IsDeliberate)
INSTRUCTION_FIELDS(RequireInst, Transaction, Statement, Selector, SingleUseFlag,
                   IsReadOnly, IsOnlyForDml)
INSTRUCTION_FIELDS(ReplayInst, Statement)
INSTRUCTION_FIELDS(RunTransactionInst, Client, Callee, IsolationLevel,
                   StatusExceptions)
INSTRUCTION_FIELDS(RequestInst, Status, Transaction, Statement, PartialResults,
                   Kind, IsWrite, IsCommit)
INSTRUCTION_FIELDS(UnwrapInst, Subject, Kind)
INSTRUCTION_FIELDS(WaitInst, Inputs, Task)
INSTRUCTION_FIELDS(ConfigureInst, Options, Value, Field, Option)
INSTRUCTION_FIELDS(DiscardOptionsInst, Options)

#undef INSTRUCTION_FIELDS

/// Calls \p Visitor with each member of the struct that \p Inst holds.
void forEachField(auto &Inst, auto &&Visitor) {
  Inst.visit([&](auto &Struct) {
    visitFields(Struct, [&](llvm::StringRef, auto &...Fields) {
      (Visitor(Fields), ...);
    });
  });
}

/// The serialization hook of all instruction structs.
template <class T>
  requires InstructionStruct<std::remove_const_t<T>>
void mapFields(T &Inst, auto &Archive) {
  visitFields(Inst,
              [&](llvm::StringRef, auto &...Fields) { Archive(Fields...); });
}

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_INSTRUCTIONFIELDS_H
