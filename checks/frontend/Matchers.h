//===--- Matchers.h - The rules as AST matchers -----------------*- C++ -*-===//
//
// These matchers let a syntactic pattern refer to the YAML rules, so that no
// C++ file has to spell the name of an SDK declaration. For example,
//
//   callExpr(hasRuleEffect(&Rules, ir::Opcode::Query))
//
// matches every call that runs a statement. A matcher keeps its pointer to the
// RuleMatcher, which must outlive it.
//
// Do not combine them with hasParent or hasAncestor. Those build a parent map
// of the whole translation unit, which visits every SDK header.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_MATCHERS_H
#define SPANNER_TIDY_CHECKS_FRONTEND_MATCHERS_H

#include "checks/frontend/CallMembers.h"
#include "checks/frontend/Quantities.h"
#include "checks/frontend/RuleMatcher.h"
#include "checks/frontend/Syntax.h"
#include "clang/ASTMatchers/ASTMatchers.h"

// The AST_MATCHER macros declare parameters that most matchers do not use.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace spanner_tidy {

/// Matches a call or a construction whose rule has an effect with the opcode
/// \p ExpectedOpcode.
AST_MATCHER_P2(clang::Expr, hasRuleEffect, RuleMatcher *, Rules, ir::Opcode,
               ExpectedOpcode) {
  const std::optional<CallParts> Call = decomposeCall(Node);
  const FunctionRule *Rule =
      Call && Call->Callee ? Rules->findRule(Call->getSignature()) : nullptr;
  return Rule && Rule->hasEffect(ExpectedOpcode);
}

/// Returns the argument of \p Call that is the whole operand at \p Index of the
/// first effect with \p ExpectedOpcode in its rule, or null.
inline const clang::Expr *findRuleOperand(RuleMatcher &Rules,
                                          const clang::Expr &Call,
                                          ir::Opcode ExpectedOpcode,
                                          size_t Index) {
  const std::optional<CallParts> Parts = decomposeCall(Call);
  const FunctionRule *Rule =
      Parts && Parts->Callee ? Rules.findRule(Parts->getSignature()) : nullptr;
  const Effect *Match = Rule ? Rule->findEffect(ExpectedOpcode) : nullptr;
  if (!Match || Index >= Match->Operands.size() ||
      !Match->Operands[Index].Path.empty())
    return nullptr;
  const RuleOperand &Operand = Match->Operands[Index];
  for (const auto [Position, Argument] : llvm::enumerate(Parts->Arguments))
    if (Operand.Kind == RuleOperand::Base::ArgumentOfType
            ? Rules.matchesType(*Operand.Type, Argument->getType())
            : Operand.Kind == RuleOperand::Base::Argument &&
                  Operand.Number == static_cast<int>(Position))
      return Argument;
  return nullptr;
}

/// Matches a declaration whose qualified name is in \p List.
AST_MATCHER_P2(clang::NamedDecl, isInNameList, RuleMatcher *, Rules, NameList,
               List) {
  return Rules->isInNameList(List, &Node);
}

/// Matches a call that returns a size, according to the `size_words` list.
AST_MATCHER_P(clang::CallExpr, isSizeCall, RuleMatcher *, Rules) {
  return returnsSize(Node, Rules->getRules());
}

/// Matches a member that owns a reader of Spanner's responses.
AST_MATCHER_P(clang::FieldDecl, isReaderOwner, RuleMatcher *, Rules) {
  return ownsReader(Node, *Rules);
}

/// Matches a declaration in user code.
AST_MATCHER_P(clang::Decl, isUserCode, RuleMatcher *, Rules) {
  return Rules->isUserCode(Node);
}

/// Matches a statement that ends in a jump, including `goto`, or in a `throw`.
AST_MATCHER(clang::Stmt, endsInJump) {
  return alwaysJumps(&Node, GotoPolicy::Include);
}

/// Matches an expression if \p InnerMatcher matches the result of
/// ignoreImplicitNodes. Unlike Clang's `ignoringImplicit`, it also skips
/// parentheses and copy or move constructions.
AST_MATCHER_P(clang::Expr, ignoringImplicitNodes,
              clang::ast_matchers::internal::Matcher<clang::Expr>,
              InnerMatcher) {
  return InnerMatcher.matches(ignoreImplicitNodes(Node), Finder, Builder);
}

} // namespace spanner_tidy

#pragma GCC diagnostic pop

#endif // SPANNER_TIDY_CHECKS_FRONTEND_MATCHERS_H
