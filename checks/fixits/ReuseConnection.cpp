//===--- ReuseConnection.cpp - Reuses an earlier connection ---------------===//

#include "checks/fixits/ReuseConnection.h"
#include "checks/fixits/ConnectionSharing.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/StatementQueries.h"

using namespace clang;

namespace spanner_tidy {

/// Proves that \p First and \p Second, which the statements of \p Block
/// evaluate in this order, have equal arguments.
static bool proveEqualArguments(const FixContext &Context,
                                const CompoundStmt &Block, const Expr &First,
                                const Expr &Second) {
  const FunctionBodyIndex &Function = Context.Function;
  // The symbolic analysis has found the values equal, and constants stay so.
  const auto IsConstant = [&](const Expr &Call) {
    const std::optional<InvarianceConditions> Proof =
        proveInvariantInProcess(Function, Call);
    return Proof && !Proof->ReadsModifiedLocal && acceptProof(Context, Proof);
  };
  if (IsConstant(First) && IsConstant(Second))
    return true;
  SmallVector<const Stmt *> Region{&Function.getEnclosingStatement(First)};
  for (const Stmt *Statement : getStatementsAfter(Block, *Region.front()))
    if (!Function.contains(*Region.back(), Second))
      Region.push_back(Statement);
  return Function.isSameExpression(First, Second) &&
         acceptProof(Context, proveInvariantInRegion(Function, Second, Region));
}

bool buildEdits(const FixContext &Context, const ReuseConnectionFix &Request) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *First = findShareableCall(Context, Request.FirstCreation);
  const Expr *Second = findShareableCall(Context, Context.FindingPosition);
  if (!First || !Second)
    return false;
  const Stmt &Statement = Function.getEnclosingStatement(*First);
  const CompoundStmt *Block = Function.getParentBlock(Statement);
  if (!Block || !Function.contains(*Block, *Second) ||
      !Function.precedes(Statement, *Second) ||
      !proveEqualArguments(Context, *Block, *First, *Second))
    return false;

  const VarDecl *Variable = Function.getInitializedVariable(*First);
  if (Variable && isa<DeclStmt>(Statement) &&
      !isMutated(Function.Index, *Variable) &&
      !Function.hasUnparsedUse(*Variable, Block->getSourceRange()) &&
      !isNameHidden(*Variable, Block)) {
    replaceWithVariable(Context, *Second, Variable->getName());
    return true;
  }
  if (!canPrecedeStatement(Function, *First))
    return false;
  const std::string Name = extractConstant(Context, *First, Statement);
  replaceWithVariable(Context, *Second, Name);
  return true;
}

} // namespace spanner_tidy
