//===--- CopyClient.cpp - Calls a copy of a shared client -----------------===//

#include "checks/fixits/CopyClient.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Format.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if an argument of \p Call may assign to a client. The copy
/// would be made before that assignment.
static bool mayAssignClient(SyntaxIndex &Index, const CXXMemberCallExpr &Call) {
  const auto IsClient = [&](const CXXRecordDecl &Class) {
    return &Class == Call.getRecordDecl();
  };
  const SmallVector<const Stmt *> Arguments(Call.arguments());
  return ReachableCode(Index, Arguments).containsNode([&](const Stmt &Node) {
    const std::optional<Mutation> Change = findDirectMutation(Index, Node);
    return Change && Change->Kind == MutationKind::Write &&
           !isa<MaterializeTemporaryExpr>(Node) &&
           containsClass(Index.Rules, Change->Subject->getType(), IsClient);
  });
}

bool buildEdits(const FixContext &Context, const CopyClientFix &) {
  const FunctionBodyIndex &Function = Context.Function;
  const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(
      Function.findCall(Context.FindingPosition, ir::Opcode::Query));
  if (!Call)
    return false;
  const auto *Member =
      dyn_cast<MemberExpr>(&ignoreImplicitNodes(*Call->getCallee()));
  if (!Member || Member->isImplicitAccess() ||
      Member->getOperatorLoc().isMacroID() ||
      !Function.Rules.isInNameList(NameList::CopyableClients,
                                   Call->getRecordDecl()) ||
      mayAssignClient(Function.Index, *Call))
    return false;

  const Expr *Object = Member->getBase()->IgnoreImplicit();
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Object);
      Operator && Operator->getOperator() == OO_Arrow)
    Object = Operator->getArg(0);
  Context.Editor.replaceTokens(
      {Object->getBeginLoc(), Member->getOperatorLoc()},
      std::format(
          "{}({}{}).", Context.Names.spellDeclName(*Call->getRecordDecl()),
          Member->isArrow() ? "*" : "", Context.Editor.getText(*Object)));
  return true;
}

} // namespace spanner_tidy
