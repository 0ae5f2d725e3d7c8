//===--- RemoveOption.cpp - Removes an option assignment ------------------===//

#include "checks/fixits/RemoveOption.h"
#include "checks/fixits/NonLocalWrites.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/OptionAnalysis.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

bool buildEdits(const FixContext &Context, const RemoveOptionFix &) {
  const FunctionBodyIndex &Function = Context.Function;
  const auto *Setter = dyn_cast_or_null<CXXMemberCallExpr>(
      Function.findCall(Context.FindingPosition, ir::Opcode::Configure));
  const auto HasSideEffects = [&](const Expr *Argument) {
    return Argument->HasSideEffects(Function.AST,
                                    /*IncludePossibleEffects=*/false) ||
           mayWriteNonLocals(Function.Index, Argument);
  };
  if (!Setter || Setter->getExprLoc().isMacroID() ||
      mayReadOption(Function.Index, *Setter) ||
      llvm::any_of(Setter->arguments(), HasSideEffects))
    return false;

  // The whole statement can be removed if its object has no side effects.
  const auto *Statement =
      dyn_cast<Expr>(&Function.getEnclosingStatement(*Setter));
  if (Statement && &ignoreImplicitNodes(*Statement) == Setter &&
      spellMemberAccess(Function.Rules, Context.Editor,
                        *Setter->getImplicitObjectArgument()))
    Context.Editor.removeStatement(*Statement);
  else if (const auto *Member = dyn_cast<MemberExpr>(Setter->getCallee());
           Member && !Member->isArrow())
    Context.Editor.removeTokens(
        {Member->getOperatorLoc(), Setter->getEndLoc()});
  return true;
}

} // namespace spanner_tidy
