//===--- NonLocalWrites.cpp - Writes to non-local objects -----------------===//

#include "checks/fixits/NonLocalWrites.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

bool hasKnownEffects(SyntaxIndex &Index, const CallParts &Call) {
  RuleMatcher &Rules = Index.Rules;
  if (!Call.Callee)
    return false;
  if (Rules.isUserCode(*Call.Callee))
    return Index.findDefinition(Call.Callee) != nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  return Rules.findRule(Call.getSignature()) ||
         Rules.isInNameList(NameList::StableInputs, Call.Callee) ||
         (Method &&
          (Method->isDefaulted() || Method->getParent()->isInStdNamespace() ||
           Rules.isInNameList(NameList::ValueTypes, Method->getParent())));
}

/// Returns the object that a chain of setters, each of which returns its own
/// object, starts with.
static const Expr &ignoreChainedSetters(const Expr &Object) {
  const Expr &Inner = *Object.IgnoreParenImpCasts();
  const std::optional<CallParts> Call = decomposeCall(Inner);
  return Call && Call->Object && Inner.isGLValue() &&
                 getClassDefinition(Inner.getType()) == Call->Class
             ? ignoreChainedSetters(*Call->Object)
             : Inner;
}

/// Returns true if \p Object is a temporary, or a part of a local variable.
static bool isLocalObject(RuleMatcher &Rules, const Expr &Object) {
  const Expr &Root = ignoreChainedSetters(Object);
  if (Root.isPRValue() && !Root.getType()->isPointerType())
    return true;
  const VarDecl *Variable = getEnclosingLocal(Rules, Root);
  return Variable &&
         !(Object.isPRValue() && Variable->getType()->isPointerType());
}

bool mayWriteNonLocals(SyntaxIndex &Index, ArrayRef<const Stmt *> Statements) {
  const ReachableCode Reachable(Index, Statements);
  if (Reachable.hasOpaqueCall() || Reachable.callsAnyOf(NameList::Locks) ||
      Reachable.callsAnyOf(NameList::Synchronizers))
    return true;
  return Reachable.containsNode([&](const Stmt &Node) {
    if (isa<AsmStmt, CoroutineSuspendExpr, AtomicExpr>(Node))
      return true;
    const auto *Expression = dyn_cast<Expr>(&Node);
    if (!Expression)
      return false;
    if (const std::optional<CallParts> Call = decomposeCall(*Expression);
        Call && !hasKnownEffects(Index, *Call))
      return true;
    return Index.getParents().hasParent(Expression) &&
           findDirectMutation(Index, *Expression) &&
           !isLocalObject(Index.Rules, *Expression) &&
           !isLibraryHandle(Index.Rules, Expression->getType());
  });
}

} // namespace spanner_tidy
