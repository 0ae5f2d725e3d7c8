//===--- CancelFirst.cpp - Cancels a reader before Finish() ---------------===//

#include "checks/fixits/CancelFirst.h"
#include "checks/fixits/ReleasePlanner.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"

using namespace clang;

namespace spanner_tidy {

/// Appends the `break` statements that leave \p Loop to \p Breaks.
static void collectBreaks(const WhileStmt &Loop,
                          SmallVectorImpl<const Stmt *> &Breaks) {
  walkPreorder(Loop.getBody(), [&](const Stmt &Node) {
    if (isa<BreakStmt>(Node))
      Breaks.push_back(&Node);
    return !isLoop(Node) && !isa<SwitchStmt, Expr>(Node);
  });
}

bool buildEdits(const FixContext &Context, const CancelFirstFix &Request) {
  const FunctionBodyIndex &Function = Context.Function;
  const Expr *Finish =
      Function.findCall(Context.FindingPosition, ir::Opcode::Release);
  if (!Finish)
    return false;
  const std::optional<ReleasePlan> Plan =
      planRelease(Context, Request.ReaderCreation, /*NeedsCancel=*/true);
  if (!Plan)
    return false;

  SmallVector<const Stmt *> Breaks;
  for (const Stmt *Statement : Plan->getGuardedStatements()) {
    if (Function.contains(*Statement, *Finish))
      break;
    if (const auto *Loop = dyn_cast<WhileStmt>(Statement);
        Loop && refersTo(Loop->getCond(), *Plan->Variable))
      collectBreaks(*Loop, Breaks);
  }
  for (const Stmt *Break : Breaks) {
    Context.Editor.failIf(Break->getBeginLoc().isMacroID());
    Context.Editor.insertBefore(*Break, Plan->CancelStatement);
  }
  return !Breaks.empty();
}

} // namespace spanner_tidy
