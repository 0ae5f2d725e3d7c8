//===--- AliasAnalysis.cpp - Uses that retain a reference -----------------===//

#include "checks/fixits/AliasAnalysis.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/TypeProperties.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace spanner_tidy {

bool isReadOnly(const Expr &Object) {
  const QualType Type = Object.getType();
  if (Object.isGLValue())
    return Type.isConstQualified() || Type->isFunctionType();
  return !Type->isPointerType() || Type->getPointeeType().isConstQualified() ||
         Type->isFunctionPointerType();
}

bool hasRetainingOperand(RuleMatcher &Rules, const CallParts &Call,
                         const Expr &Object) {
  const auto CanRetain = [&](const Expr *Operand) {
    return Operand && Operand != &Object && !isReadOnly(*Operand) &&
           !Operand->isXValue() &&
           canRetainReference(Rules, getAccessedType(*Operand));
  };
  return CanRetain(Call.Object) || llvm::any_of(Call.Arguments, CanRetain);
}

/// Returns true if an alias that initializes \p Declaration may outlive the
/// scope that begins at \p ScopeStart.
static bool mayOutliveScope(SyntaxIndex &Index, const Decl &Declaration,
                            SourceLocation ScopeStart) {
  const auto *Variable = dyn_cast<VarDecl>(&Declaration);
  if (!Variable || !Variable->hasLocalStorage() ||
      isa<DecompositionDecl>(Variable) ||
      !Index.AST.getSourceManager().isBeforeInTranslationUnit(
          ScopeStart, Variable->getLocation()))
    return true;
  return llvm::any_of(
      Index.findReferences(*Variable), [&](const DeclRefExpr *Reference) {
        // An initializer that names its own variable would recurse forever.
        return Variable->getEndLoc() < Reference->getLocation() &&
               mayBeAliased(Index, *Reference, ScopeStart);
      });
}

/// Returns true if \p Parent may store a reference to its operand \p Operand.
static bool mayStoreOperand(RuleMatcher &Rules, const Expr &Parent,
                            const Expr &Operand) {
  if (isa<LambdaExpr>(Parent))
    return true;
  const auto *Binary = dyn_cast<BinaryOperator>(&Parent);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Parent);
  const bool IsAssignment = (Binary && Binary->isAssignmentOp()) ||
                            (Operator && Operator->isAssignmentOp());
  if (IsAssignment && !isValueType(Rules, Parent.getType()))
    return true;
  const std::optional<CallParts> Call = decomposeCall(Parent);
  return Call && llvm::is_contained(Call->Arguments, &Operand) &&
         hasRetainingOperand(Rules, *Call, Operand);
}

bool mayBeAliased(SyntaxIndex &Index, const Expr &Object,
                  SourceLocation ScopeStart) {
  const ParentMap &Parents = Index.getParents();
  // The access ends where a value that owns its state is computed from it.
  const Expr *Current = &Object;
  while (!Current->isPRValue() ||
         !isValueType(Index.Rules, Current->getType())) {
    const Stmt *Parent = Parents.getParent(Current);
    if (const auto *Statement = dyn_cast_or_null<DeclStmt>(Parent)) {
      if (ScopeStart.isInvalid())
        return !isa_and_nonnull<CXXForRangeStmt>(Parents.getParent(Statement));
      return llvm::any_of(Statement->decls(), [&](const Decl *Declaration) {
        return mayOutliveScope(Index, *Declaration, ScopeStart);
      });
    }
    if (!isa_and_nonnull<Expr>(Parent))
      return !Parent || isa<ReturnStmt>(Parent);
    if (mayStoreOperand(Index.Rules, *cast<Expr>(Parent), *Current))
      return true;
    Current = cast<Expr>(Parent);
  }
  return false;
}

} // namespace spanner_tidy
