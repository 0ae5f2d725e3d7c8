//===--- ConditionClassifier.h - What a branch tests ------------*- C++ -*-===//
//
// The analysis of execution frequency must tell a branch that is taken on every
// iteration from one that is taken only after a failure, or once for each
// batch. The values in the IR do not show that, so it is inferred from the
// syntax.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_CONDITIONCLASSIFIER_H
#define SPANNER_TIDY_CHECKS_FRONTEND_CONDITIONCLASSIFIER_H

#include "checks/frontend/RuleMatcher.h"
#include "checks/ir/Function.h"
#include "clang/AST/ParentMap.h"
#include "clang/ASTMatchers/ASTMatchers.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace spanner_tidy {

/// Classifies the branch conditions of one function body.
class ConditionClassifier {
public:
  ConditionClassifier(RuleMatcher &Rules, const clang::Stmt &Body,
                      const clang::ParentMap &Parents);

  /// Classifies \p Condition, on which \p Terminator branches. \p Condition is
  /// null for a loop that has none.
  ir::ConditionKind classifyCondition(const clang::Expr *Condition,
                                      const clang::Stmt &Terminator);

private:
  /// An expression that determines the value of a bool variable.
  struct FlagSource {
    const clang::Expr *Condition;
    /// The variable gets the opposite value of Condition.
    bool IsNegated = false;
  };

  FlagSource getFlagSource(const clang::BinaryOperator &Assignment,
                           const clang::ParentMap &Parents) const;

  // These return Success or Failure if their argument is true when an operation
  // has that outcome, and Other if it tests no status.
  ir::ConditionKind classifyStatusTest(const clang::Expr &E, unsigned Depth);
  ir::ConditionKind classifyFlag(const clang::VarDecl &Flag, unsigned Depth);
  ir::ConditionKind classifyBinaryOperator(const clang::BinaryOperator &E,
                                           unsigned Depth);
  ir::ConditionKind classifyPredicateCall(const CallParts &Call,
                                          unsigned Depth);

  /// Returns true if \p Root compares a counter or a size with something.
  bool containsCountTest(const clang::Stmt *Root, unsigned Depth = 0);
  bool isCountComparison(const clang::Stmt &S) const;
  /// Returns the code that computes \p E if \p E is a local bool variable or a
  /// call of a user predicate such as `IsFull()`, and null otherwise.
  const clang::Stmt *getPredicateCode(const clang::Expr &E);
  /// Returns true if the loop condition \p E is constantly true, or reads only
  /// state that another thread changes at shutdown.
  bool isShutdownTest(const clang::Expr &E) const;

  RuleMatcher &Rules;
  const clang::ast_matchers::StatementMatcher StatusMacroPattern;
  const clang::ast_matchers::StatementMatcher CountOperandPattern;
  /// The variables and fields that the body increments or decrements.
  llvm::DenseSet<const clang::ValueDecl *> Counters;
  /// The sources of each bool variable that the body assigns.
  llvm::DenseMap<const clang::ValueDecl *, llvm::SmallVector<FlagSource, 1>>
      FlagSources;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_CONDITIONCLASSIFIER_H
