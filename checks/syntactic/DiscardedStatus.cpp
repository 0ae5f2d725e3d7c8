//===--- DiscardedStatus.cpp - spanner-unchecked-status -------------------===//

#include "checks/syntactic/DiscardedStatus.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Matchers.h"
#include "checks/support/Format.h"

using namespace clang;

namespace spanner_tidy {

void DiscardedStatusCheck::registerMatchers(ast_matchers::MatchFinder &Finder,
                                            RuleMatcher &Rules) {
  using namespace ast_matchers;
  // A mock fails only on demand, and only the checker knows which tests use
  // one.
  if (Rules.declaresMockTypes())
    return;
  const auto Request = callExpr(
      hasRuleEffect(&Rules, ir::Opcode::Request),
      hasRuleEffect(&Rules, ir::Opcode::Query),
      hasType(hasUnqualifiedDesugaredType(recordType(hasDeclaration(
          namedDecl(anyOf(isInNameList(&Rules, NameList::StatusTypes),
                          isInNameList(&Rules, NameList::Wrappers))))))));
  Finder.addMatcher(stmtExpr().bind("expression"), this);
  Finder.addMatcher(
      compoundStmt(forEach(
          expr(ignoringImplicitNodes(Request.bind("call"))).bind("statement"))),
      this);
}

void DiscardedStatusCheck::run(
    const ast_matchers::MatchFinder::MatchResult &Result) {
  if (const auto *Expression = Result.Nodes.getNodeAs<StmtExpr>("expression")) {
    ValueStatements.insert(Expression->getSubStmt()->body_back());
    return;
  }
  if (ValueStatements.contains(Result.Nodes.getNodeAs<Stmt>("statement")))
    return;
  const auto &Call = *Result.Nodes.getNodeAs<CallExpr>("call");
  reportFinding(Call.getExprLoc(),
                std::format("the status of '{}' is discarded",
                            getDisplayName(*Call.getDirectCallee())),
                {{Call.getExprLoc(),
                  "a failure passes for success; test the status, or cast the "
                  "result to void if that is meant"}},
                ReturnStatusFix{});
}

} // namespace spanner_tidy
