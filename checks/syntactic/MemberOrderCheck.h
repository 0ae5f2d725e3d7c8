//===--- MemberOrderCheck.h - A context after its reader --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SYNTACTIC_MEMBERORDERCHECK_H
#define SPANNER_TIDY_CHECKS_SYNTACTIC_MEMBERORDERCHECK_H

#include "checks/syntactic/SyntacticCheck.h"

namespace spanner_tidy {

/// The syntactic part of spanner-client-context. It reports a class that
/// declares a reader before its context, and so destroys the context first.
class MemberOrderCheck final : public SyntacticCheck {
public:
  MemberOrderCheck() : SyntacticCheck(CheckId::ClientContext) {}

  void registerMatchers(clang::ast_matchers::MatchFinder &Finder,
                        RuleMatcher &Rules) override;
  void
  run(const clang::ast_matchers::MatchFinder::MatchResult &Result) override;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYNTACTIC_MEMBERORDERCHECK_H
