//===--- StatusSyntax.h - Code that tests a status --------------*- C++ -*-===//
//
// The fix builders for statuses find the names of methods through the rules, so
// that they work for every status type that the rules describe.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_STATUSSYNTAX_H
#define SPANNER_TIDY_CHECKS_FIXITS_STATUSSYNTAX_H

#include "checks/frontend/RuleMatcher.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Stmt.h"
#include <optional>
#include <string>

namespace spanner_tidy {

/// The source text for the status in one object, which is a status or a wrapper
/// that holds one.
struct StatusSpelling {
  /// A condition that is true on failure, such as `!result`.
  std::string FailureTest;
  /// The status itself, such as `result.status()`.
  std::string Status;
  const clang::CXXRecordDecl *StatusClass = nullptr;
};

/// Spells the status in \p Object, which is a postfix expression of \p Type.
/// Returns nothing if the rules know no way to test it.
std::optional<StatusSpelling>
spellStatus(RuleMatcher &Rules, clang::QualType Type, llvm::StringRef Object);

/// Returns the first public, const method of \p Class that has no parameters
/// and that satisfies \p Predicate, or null.
const clang::CXXMethodDecl *
findAccessor(const clang::CXXRecordDecl &Class,
             llvm::function_ref<bool(const clang::CXXMethodDecl &)> Predicate);

/// Returns the variable that the condition of \p If tests for a failure, as
/// `!row` and `!status.ok()` do, or null.
const clang::VarDecl *findFailedVariable(RuleMatcher &Rules,
                                         const clang::IfStmt &If);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_STATUSSYNTAX_H
