//===--- Syntax.cpp - Queries on statements and expressions ---------------===//

#include "checks/frontend/Syntax.h"
#include "checks/frontend/CallParts.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include <algorithm>
#include <utility>

using namespace clang;

namespace spanner_tidy {

void walkPreorder(const Stmt *Root,
                  llvm::function_ref<bool(const Stmt &)> Visit) {
  SmallVector<const Stmt *, 32> Worklist{Root};
  while (!Worklist.empty()) {
    const Stmt *S = Worklist.pop_back_val();
    if (!S || !Visit(*S))
      continue;
    const size_t FirstChild = Worklist.size();
    llvm::append_range(Worklist, S->children());
    std::reverse(Worklist.begin() + FirstChild, Worklist.end());
  }
}

bool containsNode(const Stmt *Root, StmtPredicate Predicate) {
  bool HasMatch = false;
  walkPreorder(Root, [&](const Stmt &Node) {
    HasMatch = HasMatch || Predicate(Node);
    return !HasMatch;
  });
  return HasMatch;
}

const Stmt *getBodyOrInitializer(const NamedDecl &Definition) {
  if (const auto *Variable = dyn_cast<VarDecl>(&Definition))
    return Variable->getInit();
  if (const auto *Field = dyn_cast<FieldDecl>(&Definition))
    return Field->getInClassInitializer();
  const Stmt *Body = Definition.getBody();
  const auto *Coroutine = dyn_cast_or_null<CoroutineBodyStmt>(Body);
  return Coroutine ? Coroutine->getBody() : Body;
}

/// Returns the operand of \p S if \p S is a node that ignoreImplicitNodes
/// skips, and null otherwise.
static const Expr *getImplicitNodeOperand(const Stmt &S) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    return Construction->getConstructor()->isCopyOrMoveConstructor() &&
                   Construction->getNumArgs() != 0
               ? Construction->getArg(0)
               : nullptr;
  if (isa<ParenExpr, ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr,
          CXXBindTemporaryExpr>(S))
    return cast<Expr>(*S.child_begin());
  return nullptr;
}

const Expr &ignoreImplicitNodes(const Expr &E) {
  const Expr *Inner = &E;
  while (const Expr *Operand = getImplicitNodeOperand(*Inner))
    Inner = Operand;
  return *Inner;
}

const Expr &ignoreImplicitNodesAndCasts(const Expr &E) {
  return ignoreImplicitNodes(*ignoreImplicitNodes(E).IgnoreParenCasts());
}

const ValueDecl *getReferencedDecl(const Expr &E) {
  const Expr &Inner = ignoreImplicitNodes(E);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Inner))
    return Reference->getDecl();
  const auto *Member = dyn_cast<MemberExpr>(&Inner);
  return Member ? Member->getMemberDecl() : nullptr;
}

const Stmt *getParentIgnoringImplicit(const Expr &E, const ParentMap &Parents) {
  const Stmt *Parent = Parents.getParent(&E);
  while (Parent && getImplicitNodeOperand(*Parent))
    Parent = Parents.getParent(Parent);
  return Parent;
}

bool isLoop(const Stmt &S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

bool alwaysJumps(const Stmt *S, GotoPolicy Gotos) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    S = Block->body_back();
  if (const auto *E = dyn_cast_or_null<Expr>(S))
    return isa<CXXThrowExpr>(ignoreImplicitNodes(*E));
  return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt>(S) ||
         (Gotos == GotoPolicy::Include && isa_and_nonnull<GotoStmt>(S));
}

static const Expr *getCondition(const Stmt &S) {
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return Do->getCond();
  return nullptr;
}

ConditionContext getConditionContext(const Expr &E, const ParentMap &Parents) {
  constexpr unsigned MaxDepth = 32;
  const Stmt *Child = &E;
  const Stmt *Parent = Parents.getParent(Child);
  for (unsigned Depth = 0; isa_and_nonnull<Expr>(Parent); ++Depth) {
    if (Depth == MaxDepth)
      return ConditionContext::None;
    Child = std::exchange(Parent, Parents.getParent(Parent));
  }
  if (!Parent || getCondition(*Parent) != Child)
    return ConditionContext::None;
  const auto *If = dyn_cast<IfStmt>(Parent);
  return If && !alwaysJumps(If->getThen(), GotoPolicy::Include) &&
                 !alwaysJumps(If->getElse(), GotoPolicy::Include)
             ? ConditionContext::Branch
             : ConditionContext::Poll;
}

std::optional<int64_t> evaluateIntegerConstant(const Expr &E,
                                               const ASTContext &AST) {
  Expr::EvalResult Result;
  if (E.isValueDependent() || E.containsErrors() || E.getType().isNull() ||
      !E.getType()->isIntegralOrEnumerationType() ||
      !E.EvaluateAsRValue(Result, AST) || Result.HasSideEffects ||
      !Result.Val.isInt())
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

const StringLiteral *findStringLiteral(const Expr &E) {
  if (E.containsErrors())
    return nullptr;
  const Expr *Inner = &ignoreImplicitNodesAndCasts(E);
  if (const auto *List = dyn_cast<InitListExpr>(Inner);
      List && List->getNumInits() == 1)
    return findStringLiteral(*List->getInit(0));
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(Inner);
      Construction &&
      Construction->getConstructor()->getParent()->isInStdNamespace() &&
      decomposeCall(*Construction)->getSignature().ExplicitArgumentCount == 1)
    return findStringLiteral(*Construction->getArg(0));
  return dyn_cast<StringLiteral>(Inner);
}

} // namespace spanner_tidy
