//===--- ErrorDetector.h - Code that Clang parsed with errors ---*- C++ -*-===//
//
// After a compile error, Clang's AST has null types, invalid declarations and
// RecoveryExprs, and it omits the statements that did not parse. Lowering and
// Clang's CFG builder run only on the definitions that this class accepts.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_ERRORDETECTOR_H
#define SPANNER_TIDY_CHECKS_FRONTEND_ERRORDETECTOR_H

#include "checks/frontend/RuleMatcher.h"

namespace spanner_tidy {

class ErrorDetector {
public:
  ErrorDetector(clang::ASTContext &AST, RuleMatcher &Rules);

  /// Returns true if the AST of \p Definition, which is a function, a class, or
  /// a variable, field or parameter with an initializer, is invalid or omits
  /// part of its source text.
  bool hasErrors(const clang::NamedDecl &Definition);

private:
  /// \p InTemplate specifies that dependent expressions are valid under \p
  /// Root.
  bool hasErrors(const clang::Stmt *Root, bool InTemplate);
  bool isInvalidStatement(const clang::Stmt &Statement, bool InTemplate);
  bool isInvalidExpression(const clang::Expr &Expression, bool InTemplate);
  /// Returns true if \p Call passes a status to a function with errors. That
  /// function may decide whether the caller still has to release a resource.
  bool passesStatusToInvalidCallee(const clang::CallExpr &Call);
  /// Returns true if the effect of constructing or destroying an object of
  /// \p Type is unknown, because a class that it contains has errors.
  bool hasInvalidClass(clang::QualType Type);
  bool isInvalidClass(const clang::CXXRecordDecl &Class);

  clang::ASTContext &AST;
  RuleMatcher &Rules;
  /// The source text is compared with the AST only if this is true.
  const bool HasCompileErrors;
  /// Whether tokens that the AST lacks count as an error at this point.
  bool ShouldCheckTokens = HasCompileErrors;
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> InvalidClasses;
  llvm::DenseMap<const clang::FunctionDecl *, bool> InvalidCallees;
  /// For each default argument and default member initializer, whether it has
  /// errors.
  llvm::DenseMap<const clang::Expr *, bool> InvalidDefaults;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_ERRORDETECTOR_H
