//===--- HoistConnection.cpp - One connection for a loop ------------------===//

#include "checks/fixits/HoistConnection.h"
#include "checks/fixits/ConnectionSharing.h"
#include "checks/fixits/ShareConnection.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Matchers.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Format.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if \p Loop is `for (int i = First; i < Limit; ...)`, where
/// `First` and `Limit` are constants that allow an iteration.
static bool isNonEmptyCountedLoop(const ForStmt &Loop, ASTContext &AST) {
  using namespace ast_matchers;
  const auto Counter =
      varDecl(hasInitializer(expr().bind("first"))).bind("counter");
  const auto Comparison =
      binaryOperator(hasAnyOperatorName("<", "<=", "!="),
                     hasLHS(ignoringImplicitNodes(
                         declRefExpr(to(varDecl(equalsBoundNode("counter")))))),
                     hasRHS(expr().bind("limit")));
  const auto Matches =
      match(forStmt(hasLoopInit(declStmt(hasSingleDecl(Counter))),
                    hasCondition(Comparison)),
            Loop, AST);
  if (Matches.empty())
    return false;
  const std::optional<int64_t> First =
      evaluateIntegerConstant(*selectFirst<Expr>("first", Matches), AST);
  const std::optional<int64_t> Limit =
      evaluateIntegerConstant(*selectFirst<Expr>("limit", Matches), AST);
  return First && Limit && 0 <= *First && *First < *Limit;
}

/// Returns true if the body of \p Loop runs whenever the loop is reached, with
/// no call before it.
static bool alwaysEntersBody(const Stmt &Loop, ASTContext &AST) {
  const auto IsAlwaysTrue = [&](const Expr *Condition) {
    return !Condition ||
           evaluateIntegerConstant(*Condition, AST).value_or(0) != 0;
  };
  if (const auto *While = dyn_cast<WhileStmt>(&Loop))
    return IsAlwaysTrue(While->getCond());
  if (const auto *For = dyn_cast<ForStmt>(&Loop))
    return For->getInit() ? isNonEmptyCountedLoop(*For, AST)
                          : IsAlwaysTrue(For->getCond());
  return isa<DoStmt>(Loop);
}

/// Returns true if \p Call is the first operation of \p Loop, so that moving it
/// above the loop passes no test, lock or declaration.
static bool canPrecedeLoop(const FunctionBodyIndex &Function, const Expr &Call,
                           const Stmt &Loop) {
  const Stmt &Statement = Function.getEnclosingStatement(Call);
  const CompoundStmt *LoopBody = Function.getParentBlock(Statement);
  return LoopBody && Function.Parents.getParent(LoopBody) == &Loop &&
         LoopBody->body_front() == &Statement &&
         alwaysEntersBody(Loop, Function.AST) &&
         canPrecedeStatement(Function, Call) &&
         !namesDeclarationOf(Function, Call, Loop);
}

/// Declares a null pointer before \p Loop. \p Call stays where its arguments
/// are valid, and runs only while that pointer is null.
static void initializeLazily(const FixContext &Context, const Expr &Call,
                             const Stmt &Loop) {
  const FunctionBodyIndex &Function = Context.Function;
  SourceEditor &Editor = Context.Editor;
  const std::string Name = createConnectionName(Context, Call);
  const std::string CallText = Editor.getText(Call);
  const std::string Type = spellPointerType(Context, Call);
  Editor.insertBefore(Loop, std::format("{} {};", Type, Name));
  if (canPrecedeStatement(Function, Call)) {
    Editor.insertBefore(Function.getEnclosingStatement(Call),
                        std::format("if (!{0}) {0} = {1};", Name, CallText));
    replaceWithVariable(Context, Call, Name);
    return;
  }
  const std::string Conditional =
      std::format("{0} ? {0} : {0} = {1}", Name, CallText);
  Editor.replaceTokens(Call.getSourceRange(),
                       acceptsConstLValue(Function, Call)
                           ? "(" + Conditional + ")"
                           : Type + "{" + Conditional + "}");
}

bool buildEdits(const FixContext &Context, const HoistConnectionFix &Request) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Call = findShareableCall(Context, Request.Creation);
  if (!Call)
    return false;
  const Stmt *Loop = Function.findOutermostLoop(*Call);
  const CompoundStmt *Block = Loop ? Function.getParentBlock(*Loop) : nullptr;
  if (!Block || Loop->getBeginLoc().isMacroID() ||
      hasJumpTarget(getStatementsAfter(*Block, *Loop)) ||
      !acceptProof(Context, proveInvariantInRegion(Function, *Call, Loop)))
    return buildEdits(Context, ShareConnectionFix{Request.Creation});

  if (canPrecedeLoop(Function, *Call, *Loop))
    extractConstant(Context, *Call, *Loop);
  else
    initializeLazily(Context, *Call, *Loop);
  return true;
}

} // namespace spanner_tidy
