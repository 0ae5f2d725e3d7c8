//===--- LiteralDmlCheck.cpp - Constant SQL in the wrong mode -------------===//

#include "checks/syntactic/LiteralDmlCheck.h"
#include "checks/diagnostics/StatementMessages.h"
#include "checks/frontend/Matchers.h"
#include "checks/support/SqlText.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace spanner_tidy {

/// Returns the literal that the statement or the string \p E is made of,
/// directly or through const variables, or null.
static const StringLiteral *findSqlLiteral(const Expr &E, RuleMatcher &Rules,
                                           unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (const StringLiteral *Literal = findStringLiteral(E))
    return Literal->getCharByteWidth() == 1 ? Literal : nullptr;
  const Expr &Inner = ignoreImplicitNodesAndCasts(E);
  const Expr *Source = nullptr;
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Inner);
      Construction && Construction->getNumArgs() != 0 &&
      Rules.isInNameList(NameList::Descriptors, Inner.getType())) {
    const FunctionRule *Rule =
        Rules.findRule(decomposeCall(Inner)->getSignature());
    if (Rule && Rule->hasEffect(ir::Opcode::Copy))
      Source = Construction->getArg(0);
  } else if (const auto *Variable =
                 dyn_cast_or_null<VarDecl>(getReferencedDecl(Inner));
             Variable && !isa<ParmVarDecl>(Variable) &&
             Variable->getType().isConstant(Rules.getASTContext())) {
    Source = Variable->getAnyInitializer();
  }
  return Source && Depth != MaxDepth ? findSqlLiteral(*Source, Rules, Depth + 1)
                                     : nullptr;
}

void LiteralDmlCheck::registerMatchers(MatchFinder &Finder,
                                       RuleMatcher &Rules) {
  Finder.addMatcher(
      cxxMemberCallExpr(anyOf(hasRuleEffect(&Rules, ir::Opcode::Require),
                              hasRuleEffect(&Rules, ir::Opcode::Replay)))
          .bind("call"),
      this);
}

void LiteralDmlCheck::run(const MatchFinder::MatchResult &Result) {
  const Expr &Call = *Result.Nodes.getNodeAs<Expr>("call");
  // A test that sends such a statement expects it to fail.
  if (isInTest())
    return;
  const auto CheckOperand = [&](ir::Opcode Op, size_t Index,
                                bool (*IsDefect)(StringRef),
                                const StatementMessages &Messages) {
    const Expr *Statement = findRuleOperand(getRules(), Call, Op, Index);
    const StringLiteral *Sql =
        Statement ? findSqlLiteral(*Statement, getRules()) : nullptr;
    if (Sql && IsDefect(Sql->getString()))
      reportFinding(Call.getExprLoc(), Messages.Defect,
                    {{Sql->getBeginLoc(), Messages.Statement},
                     {Call.getExprLoc(), Messages.Advice}});
  };
  CheckOperand(ir::Opcode::Replay, 0, isNonIdempotentDml,
               NonIdempotentDmlMessages);
  // The operands of `require` are the transaction and the statement.
  if (!findRuleOperand(getRules(), Call, ir::Opcode::Require, 0))
    CheckOperand(ir::Opcode::Require, 1, isDml, ReadOnlyDmlMessages);
}

} // namespace spanner_tidy
