//===--- ExprLowering.h - Lowering of expressions ---------------*- C++ -*-===//
//
// ExprLowering is called for each expression in the order of Clang's CFG, so
// the values of the subexpressions are already in the environment. The visitor
// does not recurse.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_EXPRLOWERING_H
#define SPANNER_TIDY_CHECKS_FRONTEND_EXPRLOWERING_H

#include "checks/frontend/CallLowering.h"
#include "checks/frontend/CoroutineLowering.h"
#include "checks/frontend/Environment.h"
#include "checks/frontend/ObjectLowering.h"
#include "clang/AST/StmtVisitor.h"
#include "llvm/ADT/DenseSet.h"
#include <optional>

namespace spanner_tidy {

class ExprLowering : public clang::ConstStmtVisitor<ExprLowering, ExprValue> {
public:
  ExprLowering(IRBuilder &Builder, Environment &Env, CallLowering &Calls,
               ObjectLowering &Objects, CoroutineLowering &Coroutines,
               const clang::ParentMap &Parents)
      : Builder(Builder), Module(Builder.getModuleBuilder()),
        Rules(Module.getRuleMatcher()), Env(Env), Calls(Calls),
        Objects(Objects), Coroutines(Coroutines), Parents(Parents) {}

  /// If \p S is `?:`, `&&` or `||`, records the operands that supply its value.
  /// The CFG lists those before \p S, so call this for every statement first.
  void registerConditionalOperands(const clang::Stmt &S);

  /// Emits the instructions of \p E and stores its value in the environment.
  void lowerExpr(const clang::Expr &E);

  /// Returns `Value == Constant`, or `Value != Constant` if \p IsNegated.
  /// \p ConstantExpr is the source of \p Constant, and may name a status code.
  ExprValue emitComparison(const ExprValue &Value, const ExprValue &Constant,
                           const clang::Expr &ConstantExpr, bool IsNegated);

  // Names.
  ExprValue VisitDeclRefExpr(const clang::DeclRefExpr *E);
  ExprValue VisitMemberExpr(const clang::MemberExpr *E);
  ExprValue VisitCXXThisExpr(const clang::CXXThisExpr *E);

  // Literals. Integer constants are handled by VisitExpr.
  ExprValue VisitStringLiteral(const clang::StringLiteral *E);
  ExprValue VisitFloatingLiteral(const clang::FloatingLiteral *E);

  // Operators.
  ExprValue VisitCastExpr(const clang::CastExpr *E);
  ExprValue VisitUnaryOperator(const clang::UnaryOperator *E);
  ExprValue VisitBinAssign(const clang::BinaryOperator *E);
  ExprValue VisitCompoundAssignOperator(const clang::CompoundAssignOperator *E);
  ExprValue VisitBinaryOperator(const clang::BinaryOperator *E);
  ExprValue
  VisitAbstractConditionalOperator(const clang::AbstractConditionalOperator *E);
  ExprValue VisitArraySubscriptExpr(const clang::ArraySubscriptExpr *E);

  // Calls and objects.
  ExprValue VisitCallExpr(const clang::CallExpr *E);
  ExprValue VisitCXXConstructExpr(const clang::CXXConstructExpr *E);
  ExprValue VisitAtomicExpr(const clang::AtomicExpr *E);
  ExprValue VisitLambdaExpr(const clang::LambdaExpr *E);
  ExprValue VisitInitListExpr(const clang::InitListExpr *E);
  ExprValue VisitCXXParenListInitExpr(const clang::CXXParenListInitExpr *E);
  ExprValue
  VisitCXXStdInitializerListExpr(const clang::CXXStdInitializerListExpr *E);
  ExprValue
  VisitMaterializeTemporaryExpr(const clang::MaterializeTemporaryExpr *E);
  ExprValue VisitCXXBindTemporaryExpr(const clang::CXXBindTemporaryExpr *E);
  ExprValue VisitCXXNewExpr(const clang::CXXNewExpr *E);
  ExprValue VisitCXXDeleteExpr(const clang::CXXDeleteExpr *E);

  // Everything else.
  ExprValue VisitCXXThrowExpr(const clang::CXXThrowExpr *E);
  ExprValue VisitCoawaitExpr(const clang::CoawaitExpr *E);
  ExprValue VisitCoyieldExpr(const clang::CoyieldExpr *E);
  ExprValue VisitStmtExpr(const clang::StmtExpr *E);
  ExprValue VisitExpr(const clang::Expr *E);

private:
  /// Lowers \p E, which refers to \p Target.
  ExprValue lowerReference(const clang::ValueDecl &Target,
                           const clang::Expr &E);
  ExprValue lowerFunctionReference(const clang::FunctionDecl &Function,
                                   const clang::Expr &E);
  ExprValue lowerVariableReference(const clang::VarDecl &Variable,
                                   const clang::Expr &E);
  ExprValue lowerIncrementOrDecrement(const clang::UnaryOperator &E);
  /// Returns true if the operands of \p Comparison, whose values are \p LHS and
  /// \p RHS, are counts or limits that the code expects not to be negative.
  bool hasLikelyUnsignedOperands(const clang::BinaryOperator &Comparison,
                                 const ExprValue &LHS, const ExprValue &RHS);
  /// Returns true if \p E is a variable that the function decrements.
  bool isCountdown(const clang::Expr &E);
  ExprValue lowerEquality(const clang::BinaryOperator &E);
  /// Records that \p Index selects the next access to an element of \p Array.
  void emitLookup(const ir::AccessPath &Array, const ExprValue &Index);
  ExprValue lowerDynamicCast(const clang::CastExpr &E);
  /// Lowers \p E, which has the effect of `Target = Target Operator Operand`.
  ExprValue lowerUpdate(const clang::Expr &E, const clang::Expr &Target,
                        ir::BinaryOperator Operator, const ExprValue &Operand);
  /// Stores the value of \p Operand as that of \p Conditional.
  void storeConditionalResult(const clang::Expr &Conditional,
                              const clang::Expr &Operand);

  IRBuilder &Builder;
  ModuleBuilder &Module;
  RuleMatcher &Rules;
  Environment &Env;
  CallLowering &Calls;
  ObjectLowering &Objects;
  CoroutineLowering &Coroutines;
  const clang::ParentMap &Parents;

  /// For an operand of `?:`, `&&` or `||`, the expression that takes its value.
  llvm::DenseMap<const clang::Expr *, const clang::Expr *> ConditionalByOperand;
  /// The result of findCountdowns for the function, once it is needed.
  std::optional<llvm::DenseSet<const clang::ValueDecl *>> Countdowns;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_EXPRLOWERING_H
