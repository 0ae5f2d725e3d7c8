//===--- Effect.h - One step of a function rule -----------------*- C++ -*-===//
//
// An effect is an instruction template whose operands refer to the call that
// the rule describes. The frontend expands it at each call that the rule
// matches.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_RULES_EFFECT_H
#define SPANNER_TIDY_CHECKS_RULES_EFFECT_H

#include "checks/ir/Instruction.h"
#include "checks/rules/Pattern.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>
#include <vector>

namespace spanner_tidy {

/// A location or a constant, in terms of the call that a rule describes.
struct RuleOperand {
  enum class Base : uint8_t {
    /// `_`.
    Absent,
    Result,
    This,
    /// The argument at index Number. A negative index counts from the end.
    Argument,
    /// All arguments from index Number on.
    Arguments,
    /// The first argument whose type matches Type.
    ArgumentOfType,
    /// The first argument that is callable.
    FirstCallable,
    /// A temporary that the effects of one call share.
    Temporary,
    /// The integer Number.
    Constant,
  };

  Base Kind = Base::Absent;
  int Number = 0;
  std::optional<Pattern> Type;
  /// The fields and dereferences that follow the base.
  llvm::SmallVector<ir::PathElement, 2> Path;

  /// Returns the step `$error`, which is replaced when a rule is expanded.
  static ir::PathElement getErrorStep() {
    return ir::PathElement::getField("$error");
  }
};

/// The value of a RuleOperand at one call.
struct ResolvedOperand {
  ir::AccessPath Path;
  /// Its type is in NameList::Placeholders.
  bool IsPlaceholder = false;
  /// Its type is in NameList::References.
  bool IsReferenceWrapper = false;
};

/// All kinds but the first are macros: the instructions that they expand to
/// depend on the types at the call. The target of a macro is its first operand,
/// and its arguments are the rest.
enum class EffectKind : uint8_t {
  /// The effect expands to Effect::instantiate().
  Instruction,
  /// `is`: the call expression designates the target.
  Alias,
  /// `assign`: the argument is copied or moved to the target, as it is passed.
  Assign,
  /// `emplace`: the target is constructed from the arguments.
  Emplace,
  /// `wrap`: the target is an optional or a StatusOr, and is constructed from
  /// the arguments.
  Wrap,
  /// `reads`: the call itself is emitted. The prototype is a CallInst that has
  /// the flags to add to it.
  NoEscapeCall,
  /// `visit`: one of the call operators of the target runs.
  Visit,
  /// `access`: the callee is a protobuf accessor of the field in its name.
  FieldAccess,
  /// `fail`: the target is an `expected`, and its error is constructed from the
  /// arguments.
  Fail,
  /// `pack`: the target is a tuple, and is constructed from the arguments.
  Pack,
  /// `unpack`: the target is a tuple, and is assigned the elements of another.
  Unpack,
  /// `hold`: the argument is moved to the target if it is an rvalue.
  Hold,
  /// `if`: Body runs if the target is not 0, and ElseBody otherwise.
  If,
  /// `each`: Body runs for each row of the target, which is a cursor.
  Each,
};

/// One item of the `do` key of a function rule.
struct Effect {
  EffectKind Kind = EffectKind::Instruction;
  /// The instruction with all fields that the rule determines. Its operands are
  /// absent.
  ir::Instruction Prototype;
  /// The operands in evaluation order. One may stand for several arguments.
  std::vector<RuleOperand> Operands;
  /// For a SetInst, the operand whose integer value it assigns.
  std::optional<RuleOperand> Constant;
  /// The effect moves from its target, so it does not apply to a target that is
  /// const or trivially copyable.
  bool ConsumesTarget = false;
  /// The effect is an acquisition that has a status, and so may fail.
  bool MayFail = false;
  /// The effect applies only to a call that always misses a connection cache.
  bool RequiresCacheMiss = false;
  /// The nested effects of an If or an Each.
  std::vector<Effect> Body;
  std::vector<Effect> ElseBody;

  /// Returns true if the effect expands to one instruction of opcode \p Op.
  bool emits(ir::Opcode Op) const {
    return Kind == EffectKind::Instruction && Prototype.getOpcode() == Op;
  }
  /// Returns the prototype if the effect expands to a \p T, and null otherwise.
  template <ir::InstructionStruct T> const T *getIf() const {
    return Kind == EffectKind::Instruction ? Prototype.getIf<T>() : nullptr;
  }
  /// Returns the operand that the effect writes or acts on, or null.
  const RuleOperand *getTarget() const {
    return Operands.empty() ? nullptr : &Operands.front();
  }
  /// Returns true if messages refer to the instruction by the callee's name.
  bool isNamedAfterCallee() const;

  /// Returns the prototype with its operands taken from \p Values, which are
  /// the values of Operands at one call.
  ir::Instruction instantiate(llvm::ArrayRef<ResolvedOperand> Values) const;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_EFFECT_H
