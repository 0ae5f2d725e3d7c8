//===--- Syntax.h - Queries on statements and expressions -------*- C++ -*-===//
//
// These functions inspect the syntax around a node. They need no rules and no
// control-flow graph, and are shared by the lowering and the fix builders.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_SYNTAX_H
#define SPANNER_TIDY_CHECKS_FRONTEND_SYNTAX_H

#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstdint>
#include <optional>

namespace spanner_tidy {

/// Calls \p Visit on \p Root and its descendants in preorder, and skips the
/// children of each node for which it returns false. \p Root may be null. The
/// traversal is iterative, so a deep expression cannot overflow the stack.
void walkPreorder(const clang::Stmt *Root,
                  llvm::function_ref<bool(const clang::Stmt &)> Visit);

using StmtPredicate = llvm::function_ref<bool(const clang::Stmt &)>;

/// Returns true if \p Predicate holds for \p Root, which may be null, or for
/// one of its descendants.
bool containsNode(const clang::Stmt *Root, StmtPredicate Predicate);

/// Returns the body of a function, or the initializer of a variable or a field.
/// For a coroutine, that is the body as written. Returns null if \p Definition
/// has neither.
const clang::Stmt *getBodyOrInitializer(const clang::NamedDecl &Definition);

/// Returns \p E without enclosing parentheses, implicit casts, temporaries, and
/// copy or move constructions.
const clang::Expr &ignoreImplicitNodes(const clang::Expr &E);

/// Like ignoreImplicitNodes, but also skips explicit casts.
const clang::Expr &ignoreImplicitNodesAndCasts(const clang::Expr &E);

/// Returns the declaration that \p E names if it is a DeclRefExpr or a
/// MemberExpr, apart from implicit nodes. Otherwise returns null.
const clang::ValueDecl *getReferencedDecl(const clang::Expr &E);

/// Returns the nearest ancestor of \p E that ignoreImplicitNodes does not skip.
const clang::Stmt *getParentIgnoringImplicit(const clang::Expr &E,
                                             const clang::ParentMap &Parents);

bool isLoop(const clang::Stmt &S);

/// Whether a `goto` counts as a jump out of its statement. Its label may lie
/// anywhere in the function, so a proof that later code does not run must
/// exclude it, whereas a heuristic may include it.
enum class GotoPolicy : uint8_t { Include, Exclude };

/// Returns true if \p S is a `return`, `break`, `continue` or `throw`, or a
/// block that ends in one. \p S may be null.
bool alwaysJumps(const clang::Stmt *S, GotoPolicy Gotos);

/// The kind of statement whose condition contains an expression.
enum class ConditionContext : uint8_t {
  /// The expression is not part of a condition.
  None,
  /// An `if` statement after which both branches continue.
  Branch,
  /// A loop, or an `if` statement with a branch that jumps. Such code usually
  /// polls for a value that changes.
  Poll,
};

ConditionContext getConditionContext(const clang::Expr &E,
                                     const clang::ParentMap &Parents);

/// Returns the value of \p E if it is an integer, enumeration or bool constant.
std::optional<int64_t> evaluateIntegerConstant(const clang::Expr &E,
                                               const clang::ASTContext &AST);

/// Returns the string literal that \p E consists of, possibly as the argument
/// of a standard string class, or null.
const clang::StringLiteral *findStringLiteral(const clang::Expr &E);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_SYNTAX_H
