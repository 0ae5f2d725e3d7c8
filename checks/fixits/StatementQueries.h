//===--- StatementQueries.h - Searches in a statement tree ------*- C++ -*-===//
//
// These functions look only at a statement and its descendants, in the order of
// Stmt::children(). Unlike a descendant matcher, they do not enter types or the
// declarations of local classes.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_STATEMENTQUERIES_H
#define SPANNER_TIDY_CHECKS_FIXITS_STATEMENTQUERIES_H

#include "checks/frontend/CallParts.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <vector>

namespace spanner_tidy {

/// Returns true if \p Root, which may be null, contains a label.
bool containsLabel(const clang::Stmt *Root);

/// Returns true if a `goto` or a `switch` outside \p Statements could jump into
/// them.
bool hasJumpTarget(llvm::ArrayRef<clang::Stmt *> Statements);

/// Like hasJumpTarget, but a label counts only if a statement of \p Body that
/// is not among \p Statements refers to it.
bool isEnteredByJump(llvm::ArrayRef<clang::Stmt *> Statements,
                     const clang::Stmt &Body);

/// Returns true if \p Root, which may be null, refers to \p Variable.
bool refersTo(const clang::Stmt *Root, const clang::ValueDecl &Variable);

/// Returns the references to \p Variable in \p Roots, in source order. Callers
/// depend on that order, which clang-tidy's `allDeclRefExprs` does not provide.
std::vector<const clang::DeclRefExpr *>
findReferencesIn(llvm::ArrayRef<const clang::Stmt *> Roots,
                 const clang::ValueDecl &Variable);

/// Calls \p Visit on each name that \p Root declares, at any depth.
void forEachDeclaration(
    const clang::Stmt *Root,
    llvm::function_ref<void(const clang::NamedDecl &)> Visit);

/// Returns true if \p Root declares another entity with the name of \p Named.
bool isNameHidden(const clang::NamedDecl &Named, const clang::Stmt *Root);

/// Returns the statements that follow \p Statement, a child of \p Block.
llvm::ArrayRef<clang::Stmt *>
getStatementsAfter(const clang::CompoundStmt &Block,
                   const clang::Stmt &Statement);

/// Returns the variable that \p Node declares, if \p Node is a declaration
/// statement with one declaration. \p Node may be null.
const clang::VarDecl *getDeclaredVariable(const clang::Stmt *Node);

/// Returns the variable that \p Node names if it is a DeclRefExpr, or null.
const clang::VarDecl *getNamedVariable(const clang::Stmt &Node);

/// Returns the parts of \p Node if it is a call or a construction. \p Node may
/// be null.
std::optional<CallParts> decomposeIfCall(const clang::Stmt *Node);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_STATEMENTQUERIES_H
