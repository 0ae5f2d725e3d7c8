//===--- CallLowering.h - Lowering of calls ---------------------*- C++ -*-===//
//
// A call is replaced by the effects of its rule if it has one. Otherwise it
// becomes a call instruction, together with the instructions that describe its
// effect on a user-defined resource.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_CALLLOWERING_H
#define SPANNER_TIDY_CHECKS_FRONTEND_CALLLOWERING_H

#include "checks/frontend/CallEmitter.h"
#include "checks/frontend/Environment.h"
#include "checks/frontend/RuleExpander.h"

namespace spanner_tidy {

class ObjectLowering;

class CallLowering {
public:
  /// \p Objects lowers the constructions that rules imply. The constructor only
  /// stores the reference, so \p Objects need not be constructed yet.
  CallLowering(IRBuilder &Builder, Environment &Env, ObjectLowering &Objects,
               const clang::NamedDecl &Definition,
               const clang::ParentMap &Parents)
      : Builder(Builder), Rules(Builder.getModuleBuilder().getRuleMatcher()),
        Env(Env), Emitter(Builder, Parents),
        Expander(Builder, Emitter, Objects, Definition, Parents) {}

  ExprValue lowerCallExpr(const clang::CallExpr &E);
  ExprValue lowerCall(LoweredCall &Call);

  /// Returns the value that a rule gives to \p Constant, which is a static data
  /// member of a library class, if there is such a rule.
  std::optional<ExprValue> lowerLibraryConstant(const clang::VarDecl &Constant);

private:
  LoweredCall lowerOperands(const clang::CallExpr &E, const CallParts &Parts);
  ExprValue lowerIndirectCall(const clang::CallExpr &E,
                              const LoweredCall &Call);
  /// Returns true if \p Call is a copy or move assignment whose effect is that
  /// of an assignment instruction.
  bool isPlainAssignment(const LoweredCall &Call);
  /// Returns true if \p Parts reads from or writes to a blocking console
  /// stream.
  bool usesConsole(const CallParts &Parts);
  /// Records whether \p Callee changes the environment variables or the flags.
  void lowerInputChange(const clang::FunctionDecl &Callee);
  void lowerHandlerRegistration(LoweredCall &Call,
                                const clang::FunctionDecl &Callee);
  void emitUserAcquire(const LoweredCall &Call,
                       const UserResourceFunction &Function);
  void emitUserRelease(const LoweredCall &Call,
                       const UserResourceFunction &Function);

  IRBuilder &Builder;
  RuleMatcher &Rules;
  Environment &Env;
  CallEmitter Emitter;
  RuleExpander Expander;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_CALLLOWERING_H
