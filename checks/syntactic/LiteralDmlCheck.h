//===--- LiteralDmlCheck.h - Constant SQL in the wrong mode -----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SYNTACTIC_LITERALDMLCHECK_H
#define SPANNER_TIDY_CHECKS_SYNTACTIC_LITERALDMLCHECK_H

#include "checks/syntactic/SyntacticCheck.h"

namespace spanner_tidy {

/// The syntactic part of spanner-transaction-mode. It reports a constant that
/// is DML in a single-use query, or partitioned DML that is not idempotent.
class LiteralDmlCheck final : public SyntacticCheck {
public:
  LiteralDmlCheck() : SyntacticCheck(CheckId::TransactionMode) {}

  void registerMatchers(clang::ast_matchers::MatchFinder &Finder,
                        RuleMatcher &Rules) override;
  void
  run(const clang::ast_matchers::MatchFinder::MatchResult &Result) override;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYNTACTIC_LITERALDMLCHECK_H
