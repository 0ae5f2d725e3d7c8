//===--- Instruction.h - One step of a function -----------------*- C++ -*-===//
//
// An Instruction holds one of the structs of Instructions.h, together with the
// data that all of them have. It also answers the queries that span opcodes.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_INSTRUCTION_H
#define SPANNER_TIDY_CHECKS_IR_INSTRUCTION_H

#include "checks/ir/Instructions.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cassert>
#include <string>
#include <variant>

namespace spanner_tidy::ir {

/// An absent index of a basic block, a try block or a catch clause.
constexpr uint32_t NoIndex = ~uint32_t(0);

/// A position in a source file of a module.
struct DebugLoc {
  /// An index into Module::Paths.
  uint32_t File = 0;
  /// Lines and columns count from 1. The line is 0 if there is no location.
  uint32_t Line = 0;
  uint32_t Column = 0;

  bool operator==(const DebugLoc &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.File, Self.Line, Self.Column);
  }
};

namespace detail {

template <class T> struct InstructionTraits;
#define INSTRUCTION(Name, Spelling)                                            \
  template <> struct InstructionTraits<Name##Inst> {                           \
    static constexpr Opcode Op = Opcode::Name;                                 \
  };
#include "checks/ir/Opcodes.def"

/// The first parameter absorbs the comma that precedes each alternative.
template <class, class... Ts> using VariantOfRest = std::variant<Ts...>;

/// The index of each alternative is its opcode.
using InstructionVariant = VariantOfRest<void
#define INSTRUCTION(Name, Spelling) , Name##Inst
#include "checks/ir/Opcodes.def"
                                         >;

} // namespace detail

/// One of the structs of Instructions.h.
template <class T>
concept InstructionStruct = requires { detail::InstructionTraits<T>::Op; };

template <InstructionStruct T>
constexpr Opcode OpcodeOf = detail::InstructionTraits<T>::Op;

/// One operation of a function.
///
/// The operands of an instruction are ordered as its struct declares them. The
/// first is the primary operand: the location that is written if there is one,
/// and otherwise the object that is acted on. The rest are source operands.
class Instruction {
public:
  DebugLoc Loc;
  /// The innermost enclosing try block, as an index into Function::TryBlocks.
  uint32_t TryIndex = NoIndex;
  /// The name that messages use for the callee, or for the variable of a
  /// BindInst or an AppendInst. It may be empty.
  std::string DisplayName;

  Instruction();
  /// Creates an instruction whose fields have their default values.
  explicit Instruction(Opcode Op);
  template <InstructionStruct T>
  Instruction(T Inst) : Data(std::in_place_type<T>, std::move(Inst)) {}

  // These are out of line because each instantiates a visit of all opcodes.
  Instruction(const Instruction &);
  Instruction(Instruction &&) noexcept;
  Instruction &operator=(const Instruction &);
  Instruction &operator=(Instruction &&) noexcept;
  ~Instruction();

  Opcode getOpcode() const { return static_cast<Opcode>(Data.index()); }

  /// Returns true if the instruction is any of \p Ts.
  template <InstructionStruct... Ts> bool is() const {
    return ((getOpcode() == OpcodeOf<Ts>) || ...);
  }
  /// Returns the fields if the instruction is a \p T, and null otherwise.
  template <InstructionStruct T> const T *getIf() const {
    return std::get_if<std::to_underlying(OpcodeOf<T>)>(&Data);
  }
  template <InstructionStruct T> T *getIf() {
    return std::get_if<std::to_underlying(OpcodeOf<T>)>(&Data);
  }
  /// Returns the fields of an instruction that is known to be a \p T.
  template <InstructionStruct T> const T &get() const {
    assert(is<T>() && "instruction has another opcode");
    return std::get<std::to_underlying(OpcodeOf<T>)>(Data);
  }
  template <InstructionStruct T> T &get() {
    assert(is<T>() && "instruction has another opcode");
    return std::get<std::to_underlying(OpcodeOf<T>)>(Data);
  }

  /// Calls \p Visitor with the struct that the instruction holds.
  decltype(auto) visit(this auto &Self, auto &&Visitor) {
    switch (Self.getOpcode()) {
#define INSTRUCTION(Name, Spelling)                                            \
  case Opcode::Name:                                                           \
    return Visitor(Self.template get<Name##Inst>());
#include "checks/ir/Opcodes.def"
    }
    std::unreachable();
  }

  /// Calls \p Callback for each operand in order, including absent ones.
  void
  forEachOperand(llvm::function_ref<void(const AccessPath &)> Callback) const;
  /// Returns all operands in order, including absent ones.
  llvm::SmallVector<const AccessPath *, 6> getOperands() const;
  /// Returns the primary operand, or an absent path if there are no operands.
  const AccessPath &getPrimaryOperand() const;
  /// Returns the operands after the primary one, including absent ones.
  llvm::SmallVector<const AccessPath *, 6> getSourceOperands() const;
  /// Returns the source operand at \p Index, or an absent path.
  const AccessPath &getSourceOperand(size_t Index) const;
  /// Assigns all operands in order, by moving from \p Operands. A list takes
  /// all remaining operands; without one, the surplus is ignored.
  void setOperands(llvm::MutableArrayRef<AccessPath> Operands);

  /// Returns the function of a CallInst or a CallableInst, or the null ID.
  FunctionId getReferencedFunction() const;
  /// Returns the kind of resource that the instruction acts on, or None.
  ResourceKind getResourceKind() const;
  /// Returns true for a call of a function of the project.
  bool isUserCall() const;
  /// Returns true for a call with an argument that carries a status.
  bool takesStatus() const;
  /// Returns true for a CallInst or an ApplyInst that returns a descriptor.
  bool returnsDescriptor() const;
  /// Returns true if a callee receives mutable access to an operand.
  bool mayModifyOperands() const;
  /// Returns true if the instruction initializes a capture of a lambda.
  bool isCapture() const;
  /// Returns true for an acquisition or a release of a user-defined resource.
  bool isUserDefinedResource() const;
  /// Returns true for a ReleaseInst or a QueryInst that commits.
  bool isCommit() const;
  /// Returns true for a ReleaseInst or a QueryInst that rolls back.
  bool isRollback() const;

  /// Prints the instruction to the standard error stream.
  void dump() const;

  /// Instantiating this requires InstructionFields.h.
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Loc, Self.TryIndex, Self.DisplayName, Self.Data);
  }

private:
  detail::InstructionVariant Data;
};

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_INSTRUCTION_H
