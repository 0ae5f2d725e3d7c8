//===--- CommitMutations.cpp - Commits that are retried -------------------===//

#include "checks/fixits/CommitMutations.h"
#include "checks/fixits/RuleQueries.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include <algorithm>

using namespace clang;

namespace spanner_tidy {

/// Returns true if \p E acquires a resource, and has no explicit argument.
static bool isDefaultAcquisition(RuleMatcher &Rules, const Expr &E) {
  const std::optional<CallParts> Call = decomposeCall(ignoreImplicitNodes(E));
  return Call && Call->Callee && hasEffect(Rules, *Call, ir::Opcode::Acquire) &&
         Call->getSignature().ExplicitArgumentCount == 0;
}

/// Returns true if an overload of \p Callee lacks only its first parameter.
static bool hasOverloadWithoutFirstParameter(const FunctionDecl &Callee) {
  const auto HaveSameType = [&](const ParmVarDecl *LHS,
                                const ParmVarDecl *RHS) {
    return Callee.getASTContext().hasSameType(LHS->getType(), RHS->getType());
  };
  return llvm::any_of(
      Callee.getDeclContext()->lookup(Callee.getDeclName()),
      [&](const NamedDecl *Candidate) {
        const auto *Overload = dyn_cast<FunctionDecl>(Candidate);
        return Overload && std::ranges::equal(Overload->parameters(),
                                              Callee.parameters().drop_front(),
                                              HaveSameType);
      });
}

/// Removes the declaration of the variable that \p Argument names or moves, if
/// that is its only use and it holds a new transaction.
static bool removeTransactionVariable(const FixContext &Context,
                                      const Expr &Argument) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Reference = &ignoreImplicitNodes(Argument);
  if (const auto *Move = dyn_cast<CallExpr>(Reference);
      Move && Move->isCallToStdMove())
    Reference = &ignoreImplicitNodes(*Move->getArg(0));
  const VarDecl *Variable = getNamedVariable(*Reference);
  if (!Variable || !Variable->hasLocalStorage() || !Variable->getInit() ||
      !Function.contains(Function.Body, *Variable->getInit()) ||
      !isDefaultAcquisition(Function.Rules, *Variable->getInit()) ||
      Function.Index.findReferences(*Variable).size() != 1 ||
      Function.hasUnparsedUse(
          *Variable, {Variable->getEndLoc(), Function.Body.getEndLoc()}))
    return false;
  const Stmt &Declaration =
      Function.getEnclosingStatement(*Variable->getInit());
  if (getDeclaredVariable(&Declaration) != Variable ||
      !Function.getParentBlock(Declaration))
    return false;
  Context.Editor.removeStatement(Declaration);
  return true;
}

bool buildEdits(const FixContext &Context, const CommitMutationsFix &) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Commit =
      Function.findCall(Context.FindingPosition, ir::Opcode::Release);
  if (!Commit)
    return false;
  const CallParts Call = *decomposeCall(*Commit);
  if (Call.getSignature().ExplicitArgumentCount != 2 ||
      !hasOverloadWithoutFirstParameter(*Call.Callee))
    return false;
  // In a loop, a second commit of one transaction writes nothing, whereas one
  // of mutations would.
  const Expr &Transaction = *Call.Arguments[0];
  if (!isDefaultAcquisition(Function.Rules, Transaction) &&
      (Function.findOutermostLoop(*Commit) ||
       !removeTransactionVariable(Context, Transaction)))
    return false;

  // Without its type, a braced list may suit another overload too.
  const Expr &Mutations = *Call.Arguments[1];
  std::string Text = Context.Editor.getText(Mutations);
  if (Text.starts_with('{')) {
    const auto *Alias =
        Call.Callee->getParamDecl(1)->getType()->getAs<TypedefType>();
    if (!Alias)
      return false;
    Text.insert(0, Context.Names.spellDeclName(*Alias->getDecl()));
  }
  Context.Editor.replaceTokens(
      {Transaction.getBeginLoc(), Mutations.getEndLoc()}, Text);
  return true;
}

} // namespace spanner_tidy
