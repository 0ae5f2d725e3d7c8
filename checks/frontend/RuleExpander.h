//===--- RuleExpander.h - Expansion of rules at calls -----------*- C++ -*-===//
//
// A function rule is a list of effects whose operands refer to a call, such as
// `this` or `arg0`. RuleExpander resolves those operands at one call, and emits
// the instructions of each effect.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_RULEEXPANDER_H
#define SPANNER_TIDY_CHECKS_FRONTEND_RULEEXPANDER_H

#include "checks/frontend/CallEmitter.h"
#include "checks/frontend/IRBuilder.h"
#include "checks/rules/RuleSet.h"
#include "clang/AST/ParentMap.h"
#include <optional>

namespace spanner_tidy {

class ObjectLowering;

class RuleExpander {
public:
  /// \p Definition is the declaration whose code is being lowered.
  RuleExpander(IRBuilder &Builder, CallEmitter &Emitter,
               ObjectLowering &Objects, const clang::NamedDecl &Definition,
               const clang::ParentMap &Parents)
      : Builder(Builder), Rules(Builder.getModuleBuilder().getRuleMatcher()),
        Emitter(Emitter), Objects(Objects), Definition(Definition),
        Parents(Parents) {}

  /// Emits the effects of \p Rule for \p Call, and returns the call's value.
  ExprValue expandRule(const FunctionRule &Rule, LoweredCall &Call);

private:
  /// The state that the effects of one call share.
  struct Expansion {
    LoweredCall &Call;
    /// The `tmp` operand, which is absent until an effect uses it.
    ir::AccessPath Temporary;
    /// The value of the call if an effect has determined it. Otherwise the
    /// value is the `result` operand.
    std::optional<ExprValue> Result;
  };
  using OperandList = llvm::SmallVector<TypedValue, 4>;

  /// Returns the values that the base of \p Operand denotes at the call.
  OperandList resolveBase(const RuleOperand &Operand, Expansion &State);
  /// Appends the values of \p Operand at the call to \p Values.
  void resolveOperand(const RuleOperand &Operand, Expansion &State,
                      OperandList &Values);

  /// Returns the part of \p Base that the step \p Element of an operand
  /// selects.
  TypedValue resolveStep(const TypedValue &Base, ir::PathElement Element,
                         const LoweredCall &Call);

  void expandEffects(llvm::ArrayRef<Effect> Effects, Expansion &State);
  void expandEffect(const Effect &RuleEffect, Expansion &State);
  /// Expands an effect other than an instruction, whose first operand is
  /// \p Target.
  void expandMacro(const Effect &RuleEffect, const TypedValue &Target,
                   llvm::ArrayRef<TypedValue> Arguments, Expansion &State);
  void expandIf(const Effect &If, const TypedValue &Condition,
                Expansion &State);
  void expandEach(const Effect &Each, const TypedValue &Cursor,
                  Expansion &State);
  /// Returns the value of \p Call, which a rule makes an alias of \p Target.
  ExprValue getAliasResult(const LoweredCall &Call, const TypedValue &Target);
  /// Lowers an access to a string in a container at a constant key, such as
  /// `Arguments[1]`, to a value that is stable while the container is.
  std::optional<ExprValue> expandConstantLookup(const FunctionRule &Rule,
                                                Expansion &State);

  void emitInstruction(const Effect &RuleEffect, OperandList Operands,
                       Expansion &State);
  /// Returns true if \p RuleEffect does nothing for the operands of \p Call.
  bool isNoOp(const Effect &RuleEffect, llvm::ArrayRef<TypedValue> Operands,
              const LoweredCall &Call);
  llvm::SmallVector<ResolvedOperand, 4>
  materializeOperands(const Effect &RuleEffect,
                      llvm::ArrayRef<TypedValue> Operands);
  /// Sets the fields of \p Inst that depend on \p Call.
  /// \returns the display name of \p Inst.
  std::string specializeInstruction(ir::Instruction &Inst,
                                    const Effect &RuleEffect,
                                    const LoweredCall &Call);
  /// Returns the first parameter of the enclosing function that has the same
  /// class as \p Type, or ir::NoVariable.
  ir::VariableId findParameterOfClass(clang::QualType Type) const;

  // RuleMacros.cpp implements the rest.

  /// Constructs the optional or StatusOr \p Wrapper from \p Arguments.
  void emitWrap(const TypedValue &Wrapper,
                llvm::ArrayRef<TypedValue> Arguments);
  /// Returns the error of the `expected` \p Wrapper. An error that is a status
  /// is stored as the error code.
  TypedValue selectError(const TypedValue &Wrapper);
  /// Makes \p Wrapper hold the error that \p Arguments construct.
  void emitFail(const TypedValue &Wrapper,
                llvm::ArrayRef<TypedValue> Arguments);
  /// Returns the element at \p Index of \p Tuple, or the object that it refers
  /// to.
  TypedValue selectElement(const TypedValue &Tuple, size_t Index);
  void emitPack(const TypedValue &Tuple, llvm::ArrayRef<TypedValue> Arguments);
  void emitUnpack(const TypedValue &Tuple, const TypedValue &Source);
  /// If \p RuleEffect passes some of \p Operands to a callable, copies those
  /// that are passed by value, and inserts the stop token of a thread.
  void adaptCallbackArguments(const Effect &RuleEffect, OperandList &Operands);
  /// Makes \p Pointer an owner, with the deleter that its type names.
  void emitOwnWithDefaultDeleter(const TypedValue &Pointer);
  /// Invokes each call operator of \p Visitor as an alternative.
  void emitVisit(const TypedValue &Visitor);

  IRBuilder &Builder;
  RuleMatcher &Rules;
  CallEmitter &Emitter;
  ObjectLowering &Objects;
  const clang::NamedDecl &Definition;
  const clang::ParentMap &Parents;

  /// The rules that are being expanded, each with the class of its call.
  llvm::SmallVector<
      std::pair<const FunctionRule *, const clang::CXXRecordDecl *>>
      ActiveRules;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_RULEEXPANDER_H
