//===--- DiscardedStatus.h - spanner-unchecked-status -----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SYNTACTIC_DISCARDEDSTATUS_H
#define SPANNER_TIDY_CHECKS_SYNTACTIC_DISCARDEDSTATUS_H

#include "checks/syntactic/SyntacticCheck.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace spanner_tidy {

/// Reports a request that is a statement of its own, so that its status is
/// discarded. checkUncheckedStatus reports what needs more than one statement.
class DiscardedStatusCheck final : public SyntacticCheck {
public:
  DiscardedStatusCheck() : SyntacticCheck(CheckId::UncheckedStatus) {}

  void registerMatchers(clang::ast_matchers::MatchFinder &Finder,
                        RuleMatcher &Rules) override;
  void
  run(const clang::ast_matchers::MatchFinder::MatchResult &Result) override;

private:
  /// The last statement of each `({ ... })` so far, which is its value.
  llvm::SmallPtrSet<const clang::Stmt *, 4> ValueStatements;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYNTACTIC_DISCARDEDSTATUS_H
