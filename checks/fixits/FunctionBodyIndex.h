//===--- FunctionBodyIndex.h - Queries on the edited function ---*- C++ -*-===//
//
// FunctionBodyIndex locates the calls that a finding refers to, and answers
// questions about the statements around them. A fix-it's preconditions are
// written in these terms.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_FUNCTIONBODYINDEX_H
#define SPANNER_TIDY_CHECKS_FIXITS_FUNCTIONBODYINDEX_H

#include "checks/fixits/SyntaxIndex.h"
#include "checks/frontend/CallParts.h"
#include "checks/support/SourcePosition.h"
#include "clang/AST/ParentMap.h"

namespace spanner_tidy {

class FunctionBodyIndex {
public:
  /// \p Definition must have a body.
  FunctionBodyIndex(const clang::FunctionDecl &Definition, SyntaxIndex &Index);

  /// Returns the innermost direct call or construction at \p Position, or null.
  const clang::Expr *findCall(const SourcePosition &Position) const;
  /// Like the above, but only considers calls that satisfy \p Predicate.
  const clang::Expr *
  findCall(const SourcePosition &Position,
           llvm::function_ref<bool(const CallParts &)> Predicate) const;
  /// Like the above, but only considers calls whose rule has an effect with the
  /// opcode \p ExpectedOpcode.
  const clang::Expr *findCall(const SourcePosition &Position,
                              ir::Opcode ExpectedOpcode) const;

  /// Returns the statement, as written in the file, that is or contains \p
  /// Node.
  const clang::Stmt &getEnclosingStatement(const clang::Stmt &Node) const;
  /// Returns the compound statement whose child is \p Statement. Returns null
  /// if there is none, or if it comes from a macro or a statement expression.
  const clang::CompoundStmt *getParentBlock(const clang::Stmt &Statement) const;
  /// Returns the outermost loop around \p Inner that lies inside \p Limit, or
  /// null. With a null \p Limit, all loops of the function count.
  const clang::Stmt *
  findOutermostLoop(const clang::Stmt &Inner,
                    const clang::Stmt *Limit = nullptr) const;
  /// Returns the outermost lambda in the body that contains \p Node, or null.
  const clang::Stmt *findOutermostLambda(const clang::Stmt &Node) const;
  /// Returns the named local variable that \p Initializer initializes, or null.
  const clang::VarDecl *
  getInitializedVariable(const clang::Expr &Initializer) const;

  /// Returns true if each execution of the statement that contains
  /// \p Expression evaluates it exactly once.
  bool isUnconditional(const clang::Expr &Expression) const;
  /// Returns true if \p Inner is \p Outer or one of its descendants.
  bool contains(const clang::Stmt &Outer, const clang::Stmt &Inner) const;
  /// Returns true if \p First comes before \p Second in the source text.
  bool precedes(clang::SourceLocation First,
                clang::SourceLocation Second) const;
  bool precedes(const clang::Stmt &First, const clang::Stmt &Second) const {
    return precedes(First.getEndLoc(), Second.getBeginLoc());
  }
  /// Returns true if \p First and \p Second apply the same operations to the
  /// same declarations.
  bool isSameExpression(const clang::Expr &First,
                        const clang::Expr &Second) const;

  /// Returns true if \p Range has \p Name as an unqualified identifier.
  bool containsIdentifier(clang::SourceRange Range, llvm::StringRef Name) const;
  /// Returns true if \p Range spells the name of \p Variable where the AST has
  /// no expression for it, as in `decltype` or in a disabled `assert`.
  bool hasUnparsedUse(const clang::NamedDecl &Variable,
                      clang::SourceRange Range) const;
  /// Returns true if \p Range means the same in every build of this function.
  bool isSameInAllBuilds(clang::SourceRange Range) const {
    return Index.isSameInAllBuilds(Range, Body.getBeginLoc());
  }
  /// Returns true if every build of this function compiles the token at \p Loc.
  bool isInAllBuilds(clang::SourceLocation Loc) const {
    return Index.isCompiledWith(Loc, Body.getBeginLoc());
  }

  const clang::FunctionDecl &Definition;
  /// The outermost function around a lambda, and otherwise \c Definition.
  const clang::FunctionDecl &Outermost;
  const clang::Stmt &Body;
  SyntaxIndex &Index;
  clang::ASTContext &AST;
  RuleMatcher &Rules;
  /// Unlike the parent map of \c Index, this one ends at \c Body.
  const clang::ParentMap Parents;

private:
  /// The calls and constructions at each file location, outermost first.
  llvm::DenseMap<clang::SourceLocation,
                 llvm::SmallVector<const clang::Expr *, 1>>
      CallsByLocation;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_FUNCTIONBODYINDEX_H
