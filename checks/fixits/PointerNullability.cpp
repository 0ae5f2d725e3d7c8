//===--- PointerNullability.cpp - A guard dereferences no null ------------===//

#include "checks/fixits/PointerNullability.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Matchers.h"
#include "checks/frontend/Syntax.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the operand of \p Node if it is a `*` or a `->`, and otherwise null.
static const Expr *getDereferencedPointer(const Stmt &Node) {
  if (const auto *Member = dyn_cast<MemberExpr>(&Node))
    return Member->isArrow() ? Member->getBase() : nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    return Unary->getOpcode() == UO_Deref ? Unary->getSubExpr() : nullptr;
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Node);
  return Operator && Operator->getNumArgs() == 1 &&
                 llvm::is_contained({OO_Star, OO_Arrow},
                                    Operator->getOperator())
             ? Operator->getArg(0)
             : nullptr;
}

static bool alwaysDereferences(const FunctionBodyIndex &Function,
                               const Stmt &Statement, const Expr &Pointer) {
  bool IsDereferenced = false;
  walkPreorder(&Statement, [&](const Stmt &Node) {
    const Expr *Operand = getDereferencedPointer(Node);
    IsDereferenced |= Operand && Function.isSameExpression(*Operand, Pointer) &&
                      &Function.getEnclosingStatement(Node) == &Statement &&
                      Function.isUnconditional(cast<Expr>(Node));
    return !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(Node);
  });
  return IsDereferenced;
}

/// Returns `p` if \p Condition is `!p` or `p == nullptr`, and otherwise null.
static const Expr *getNullTestOperand(const Expr &Condition, ASTContext &AST) {
  using namespace ast_matchers;
  const auto Pointer = expr().bind("pointer");
  const auto ConvertedPointer = cxxMemberCallExpr(
      callee(cxxConversionDecl()), onImplicitObjectArgument(Pointer));
  const auto Negation = unaryOperator(
      hasOperatorName("!"),
      hasUnaryOperand(ignoringImplicitNodes(anyOf(ConvertedPointer, Pointer))));
  const auto Comparison =
      binaryOperator(hasOperatorName("=="), hasLHS(Pointer),
                     hasRHS(ignoringImplicitNodes(cxxNullPtrLiteralExpr())));
  return selectFirst<Expr>("pointer",
                           match(expr(anyOf(Negation, Comparison)),
                                 ignoreImplicitNodes(Condition), AST));
}

/// Returns true if \p Statement is an `if` that jumps if \p Pointer is null.
static bool jumpsIfNull(const FunctionBodyIndex &Function,
                        const Stmt &Statement, const Expr &Pointer) {
  const auto *If = dyn_cast<IfStmt>(&Statement);
  if (!If || !If->getCond() || !alwaysJumps(If->getThen(), GotoPolicy::Exclude))
    return false;
  const Expr *Operand = getNullTestOperand(*If->getCond(), Function.AST);
  return Operand && Function.isSameExpression(*Operand, Pointer);
}

/// Returns true if \p Pointer is a variable that nothing modifies, and that a
/// statement on every path to the guard shows to be non-null.
static bool isNonNullBeforeGuard(const FunctionBodyIndex &Function,
                                 const ReleasePlan &Plan, const Expr &Pointer) {
  const VarDecl *Variable = getNamedVariable(Pointer);
  if (!Variable || !Variable->hasLocalStorage() ||
      Variable->getType()->isReferenceType())
    return false;
  for (const DeclRefExpr *Reference : Function.Index.findReferences(*Variable))
    if (findDirectMutation(Function.Index, *Reference))
      return false;
  const auto ProvesNonNull = [&](const Stmt *Statement) {
    return Function.precedes(Statement->getEndLoc(), Plan.getStartLoc()) &&
           (alwaysDereferences(Function, *Statement, Pointer) ||
            jumpsIfNull(Function, *Statement, Pointer));
  };
  for (const Stmt *Ancestor = Plan.Block; Ancestor;
       Ancestor = Function.Parents.getParent(Ancestor))
    if (const auto *Block = dyn_cast<CompoundStmt>(Ancestor);
        Block && !hasJumpTarget({Block->body_begin(), Block->body_end()}) &&
        llvm::any_of(Block->body(), ProvesNonNull))
      return true;
  return false;
}

/// Returns true if the guarded region dereferences \p Pointer before any exit.
static bool isDereferencedBeforeExits(const FunctionBodyIndex &Function,
                                      const ReleasePlan &Plan,
                                      const Expr &Pointer) {
  const auto MayExit = [&](const Stmt &Node) {
    if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, CXXThrowExpr>(Node))
      return true;
    // User code may throw, and so may the accessor of an empty wrapper.
    const std::optional<CallParts> Call = decomposeIfCall(&Node);
    return Call &&
           (!Call->Callee || Function.Rules.isUserCode(*Call->Callee) ||
            Function.Rules.isInNameList(NameList::Wrappers, Call->Class));
  };
  for (const Stmt *Statement : Plan.getGuardedStatements()) {
    if (alwaysDereferences(Function, *Statement, Pointer))
      return true;
    if (containsNode(Statement, MayExit))
      break;
  }
  return false;
}

bool isNonNullAtExits(const FunctionBodyIndex &Function,
                      const ReleasePlan &Plan, const Expr &Object) {
  for (const Expr *Part = Object.IgnoreParenImpCasts(); Part;
       Part = getBaseObject(Function.Rules, *Part))
    if (Part->isGLValue() && isNullable(Function.Rules, Part->getType()) &&
        !isDereferencedBeforeExits(Function, Plan, *Part) &&
        !isNonNullBeforeGuard(Function, Plan, *Part))
      return false;
  return true;
}

} // namespace spanner_tidy
