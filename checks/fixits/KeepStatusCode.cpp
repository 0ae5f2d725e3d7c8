//===--- KeepStatusCode.cpp - The code of a failed request ----------------===//

#include "checks/fixits/KeepStatusCode.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/fixits/StatusSyntax.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Format.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the innermost `if` statement around \p Node, provided that \p Node
/// is in its first branch. Otherwise returns null.
static const IfStmt *findGuardingIf(const FunctionBodyIndex &Function,
                                    const Stmt &Node) {
  for (const Stmt *Child = &Node;
       const Stmt *Parent = Function.Parents.getParent(Child); Child = Parent)
    if (const auto *If = dyn_cast<IfStmt>(Parent))
      return If->getThen() == Child ? If : nullptr;
  return nullptr;
}

bool buildEdits(const FixContext &Context, const KeepStatusCodeFix &) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Error =
      Function.findCall(Context.FindingPosition, [&](const CallParts &Call) {
        return !Call.Arguments.empty() &&
               isa_and_nonnull<EnumConstantDecl>(
                   getReferencedDecl(*Call.Arguments.front()));
      });
  const IfStmt *If = Error ? findGuardingIf(Function, *Error) : nullptr;
  const VarDecl *Failed =
      If ? findFailedVariable(Function.Rules, *If) : nullptr;
  if (!Failed || isNameHidden(*Failed, If->getThen()) ||
      llvm::any_of(findReferencesIn(If->getThen(), *Failed),
                   [&](const DeclRefExpr *Reference) {
                     return !findMutations(Function.Index, *Reference).empty();
                   }))
    return false;

  const Expr &Code = *decomposeCall(*Error)->Arguments.front();
  const std::optional<StatusSpelling> Spelling =
      spellStatus(Function.Rules, Failed->getType(), Failed->getName());
  if (!Spelling)
    return false;
  const CXXMethodDecl *Getter =
      findAccessor(*Spelling->StatusClass, [&](const CXXMethodDecl &Method) {
        return Method.getIdentifier() &&
               Function.AST.hasSameUnqualifiedType(Method.getReturnType(),
                                                   Code.getType());
      });
  if (Getter)
    Context.Editor.replaceTokens(
        Code.getSourceRange(),
        std::format("{}.{}()", Spelling->Status, Getter->getName()));
  return Getter != nullptr;
}

} // namespace spanner_tidy
