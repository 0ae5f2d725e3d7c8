//===--- Instruction.cpp - One step of a function -------------------------===//

#include "checks/ir/Instruction.h"
#include "checks/ir/InstructionFields.h"
#include "checks/support/Overloaded.h"
#include <iterator>

using llvm::ArrayRef;
using llvm::SmallVector;

namespace spanner_tidy::ir {

static const AccessPath &getAbsentPath() {
  static const AccessPath Absent;
  return Absent;
}

/// Returns the element of \p Paths at \p Index, or an absent path.
static const AccessPath &getOrAbsent(ArrayRef<AccessPath> Paths, size_t Index) {
  return Index < Paths.size() ? Paths[Index] : getAbsentPath();
}

const AccessPath &RepeatInst::getRange() const {
  return getOrAbsent(Arguments, 0);
}

const AccessPath &AcquireInst::getConditionField() const {
  return getOrAbsent(Arguments, 0);
}

const AccessPath &AcquireInst::getDatabase() const {
  return getOrAbsent(Arguments, 0);
}

ArrayRef<AccessPath> AcquireInst::getConnectionOptions() const {
  if (Arguments.empty())
    return {};
  return ArrayRef(Arguments).drop_front().take_front(2);
}

const AccessPath &AcquireInst::getTransaction() const {
  return getOrAbsent(Arguments, 0);
}

const AccessPath &AcquireInst::getSelection() const {
  return getOrAbsent(Arguments, 1);
}

const AccessPath &AcquireInst::getReadOptions() const {
  return getOrAbsent(Arguments, 2);
}

const AccessPath &AcquireInst::getLockMode() const {
  return getOrAbsent(Arguments, 1);
}

const AccessPath &AcquireInst::getIsolationLevel() const {
  return getOrAbsent(Arguments, 2);
}

const AccessPath &AcquireInst::getContext() const {
  return getOrAbsent(Arguments, 0);
}

Instruction::Instruction() = default;
Instruction::Instruction(const Instruction &) = default;
Instruction::Instruction(Instruction &&) noexcept = default;
Instruction &Instruction::operator=(const Instruction &) = default;
Instruction &Instruction::operator=(Instruction &&) noexcept = default;
Instruction::~Instruction() = default;

Instruction::Instruction(Opcode Op) {
  switch (Op) {
#define INSTRUCTION(Name, Spelling)                                            \
  case Opcode::Name:                                                           \
    Data.emplace<Name##Inst>();                                                \
    break;
#include "checks/ir/Opcodes.def"
  }
}

void Instruction::forEachOperand(
    llvm::function_ref<void(const AccessPath &)> Callback) const {
  forEachField(*this,
               Overloaded{[&](const AccessPath &Operand) { Callback(Operand); },
                          [&](const std::vector<AccessPath> &List) {
                            llvm::for_each(List, Callback);
                          },
                          [](const auto &) {}});
}

SmallVector<const AccessPath *, 6> Instruction::getOperands() const {
  SmallVector<const AccessPath *, 6> Operands;
  forEachOperand(
      [&](const AccessPath &Operand) { Operands.push_back(&Operand); });
  return Operands;
}

/// Returns the operand of \p Inst at \p Index, or an absent path.
static const AccessPath &getOperandAt(const Instruction &Inst, size_t Index) {
  const AccessPath *Result = &getAbsentPath();
  size_t CurrentIndex = 0;
  Inst.forEachOperand([&](const AccessPath &Operand) {
    if (CurrentIndex++ == Index)
      Result = &Operand;
  });
  return *Result;
}

const AccessPath &Instruction::getPrimaryOperand() const {
  return getOperandAt(*this, 0);
}

SmallVector<const AccessPath *, 6> Instruction::getSourceOperands() const {
  SmallVector<const AccessPath *, 6> Operands = getOperands();
  if (!Operands.empty())
    Operands.erase(Operands.begin());
  return Operands;
}

const AccessPath &Instruction::getSourceOperand(size_t Index) const {
  return getOperandAt(*this, Index + 1);
}

void Instruction::setOperands(llvm::MutableArrayRef<AccessPath> Operands) {
  auto Next = std::make_move_iterator(Operands.begin());
  const auto End = std::make_move_iterator(Operands.end());
  forEachField(*this, Overloaded{[&](AccessPath &Operand) {
                                   Operand =
                                       Next == End ? AccessPath() : *Next++;
                                 },
                                 [&](std::vector<AccessPath> &List) {
                                   List.assign(std::exchange(Next, End), End);
                                 },
                                 [](auto &) {}});
}

FunctionId Instruction::getReferencedFunction() const {
  if (const auto *Call = getIf<CallInst>())
    return Call->Callee;
  if (const auto *Callable = getIf<CallableInst>())
    return Callable->Function;
  return {};
}

ResourceKind Instruction::getResourceKind() const {
  ResourceKind Result = ResourceKind::None;
  forEachField(*this,
               Overloaded{[&](const ResourceKind &Kind) { Result = Kind; },
                          [](const auto &) {}});
  return Result;
}

/// Returns true if \p Inst is a \p T whose member \p Flag is set.
template <InstructionStruct T>
static bool hasFlag(const Instruction &Inst, bool T::*Flag) {
  const T *Fields = Inst.getIf<T>();
  return Fields && Fields->*Flag;
}

bool Instruction::isUserCall() const {
  return hasFlag(*this, &CallInst::IsUserCode);
}

bool Instruction::takesStatus() const {
  return hasFlag(*this, &CallInst::TakesStatus);
}

bool Instruction::returnsDescriptor() const {
  return hasFlag(*this, &CallInst::ReturnsDescriptor) ||
         hasFlag(*this, &ApplyInst::ReturnsDescriptor);
}

bool Instruction::mayModifyOperands() const {
  if (const auto *Call = getIf<CallInst>())
    return Call->mayModifyOperands();
  if (const auto *Spawn = getIf<SpawnInst>())
    return !Spawn->ReferenceArguments.empty();
  return hasFlag(*this, &InvokeInst::TakesReferenceWrapper) ||
         hasFlag(*this, &RepeatInst::TakesReferenceWrapper) ||
         hasFlag(*this, &RunOnceInst::TakesReferenceWrapper);
}

bool Instruction::isCapture() const {
  return hasFlag(*this, &CopyInst::IsCapture) ||
         hasFlag(*this, &MoveInst::IsCapture) ||
         hasFlag(*this, &AddressOfInst::IsCapture);
}

bool Instruction::isUserDefinedResource() const {
  return hasFlag(*this, &AcquireInst::IsUserDefined) ||
         hasFlag(*this, &ReleaseInst::IsUserDefined);
}

bool Instruction::isCommit() const {
  return hasFlag(*this, &ReleaseInst::IsCommit) ||
         hasFlag(*this, &QueryInst::IsCommit);
}

bool Instruction::isRollback() const {
  return hasFlag(*this, &ReleaseInst::IsRollback) ||
         hasFlag(*this, &QueryInst::IsRollback);
}

} // namespace spanner_tidy::ir
