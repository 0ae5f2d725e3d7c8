//===--- SyntaxIndex.h - Lookups in one translation unit --------*- C++ -*-===//
//
// SyntaxIndex holds what the proofs of all fix-its in a translation unit share:
// its user-code functions, the parents of their statements, and the tokens of
// its files. Each is computed on first use. The ASTContext's own parent map is
// never built, because that would visit every declaration of the SDK's headers.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_SYNTAXINDEX_H
#define SPANNER_TIDY_CHECKS_FIXITS_SYNTAXINDEX_H

#include "checks/fixits/FileTokens.h"
#include "checks/frontend/RuleMatcher.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/DenseSet.h"
#include <map>
#include <optional>
#include <vector>

namespace spanner_tidy {

class SyntaxIndex {
public:
  /// \p PrecompiledDefinitions are those that forEachUserDefinition omits.
  SyntaxIndex(
      clang::ASTContext &AST, const ProjectConfig &Config,
      llvm::ArrayRef<const clang::NamedDecl *> PrecompiledDefinitions = {})
      : AST(AST), Rules(AST, Config),
        PrecompiledDefinitions(PrecompiledDefinitions), Parents(&EmptyRoot) {}

  /// Returns the user-code functions that have a body, including lambdas and
  /// template instantiations.
  llvm::ArrayRef<const clang::FunctionDecl *> getFunctions();
  /// Returns the local variables of those functions whose initializers contain
  /// a lambda.
  llvm::ArrayRef<const clang::VarDecl *> getVariablesWithLambda();
  /// Returns every reference to \p Function in user code.
  llvm::ArrayRef<const clang::DeclRefExpr *>
  getReferences(const clang::FunctionDecl &Function);
  /// Returns the references to the local variable \p Variable, in source order.
  std::vector<const clang::DeclRefExpr *>
  findReferences(const clang::VarDecl &Variable);

  /// Returns the member initializers and the body of \p Function, and adds
  /// their statements to the parent map.
  llvm::SmallVector<const clang::Stmt *, 1>
  getRootStatements(const clang::FunctionDecl &Function);
  /// Adds the descendants of \p Root to the parent map.
  void addRoot(const clang::Stmt &Root);
  const clang::ParentMap &getParents() const { return Parents; }

  /// Returns the definition that a call of \p Callee certainly runs, if that is
  /// user code of this translation unit. Returns null for a virtual method.
  const clang::FunctionDecl *findDefinition(const clang::FunctionDecl *Callee);

  const FileTokens &getFileTokens(clang::FileID File);
  /// Returns the tokens of \p Range, in which macros are not expanded.
  llvm::ArrayRef<RawToken> getTokens(clang::SourceRange Range);
  /// Returns true if \p Range contains a preprocessor directive, or does not
  /// lie in one file.
  bool hasDirective(clang::SourceRange Range);
  /// Returns true if every build that compiles the text at \p EditLoc gives the
  /// text of \p Range the meaning that it has in this build.
  bool isSameInAllBuilds(clang::SourceRange Range,
                         clang::SourceLocation EditLoc);
  /// Returns true if no `#if` selects the token at \p Loc, or a macro that
  /// produces it, independently of the text at \p EditLoc.
  bool isCompiledWith(clang::SourceLocation Loc, clang::SourceLocation EditLoc);

  clang::ASTContext &AST;
  RuleMatcher Rules;

private:
  /// Returns the file and the offsets of the expansion of \p Range. The file is
  /// invalid if \p Range does not lie in one file.
  std::pair<clang::FileID, OffsetRange>
  decomposeRange(clang::SourceRange Range);

  const llvm::SmallVector<const clang::NamedDecl *, 0> PrecompiledDefinitions;
  /// A ParentMap accepts further roots only if it was constructed with one.
  clang::NullStmt EmptyRoot{clang::SourceLocation()};
  clang::ParentMap Parents;
  llvm::DenseSet<const clang::Stmt *> Roots;
  std::vector<const clang::FunctionDecl *> Functions;
  std::optional<std::vector<const clang::VarDecl *>> VariablesWithLambda;
  /// The initializers of global variables and of fields.
  std::vector<const clang::Stmt *> Initializers;
  std::optional<llvm::DenseMap<const clang::Decl *,
                               std::vector<const clang::DeclRefExpr *>>>
      FunctionReferences;
  std::map<clang::FileID, FileTokens> TokensByFile;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_SYNTAXINDEX_H
