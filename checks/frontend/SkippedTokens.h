//===--- SkippedTokens.h - Source text that the AST omits -------*- C++ -*-===//
//
// Clang's parser recovers from many errors by skipping tokens, which leaves no
// node in the AST. These functions find such text by lexing the source between
// nodes. They are meant for translation units that have errors: in valid code
// they can mistake a macro that expands to nothing for skipped text.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_SKIPPEDTOKENS_H
#define SPANNER_TIDY_CHECKS_FRONTEND_SKIPPEDTOKENS_H

#include "clang/AST/DeclCXX.h"
#include <string>
#include <vector>

namespace spanner_tidy {

/// Returns true if the parser skipped a direct child of \p Statement, or if
/// \p Statement is a block without a closing brace.
bool hasSkippedTokens(const clang::Stmt &Statement,
                      const clang::ASTContext &AST);

/// Returns true if the parser skipped a member initializer of \p Function, or
/// ended its body at the closing brace of a nested block.
bool hasSkippedTokens(const clang::FunctionDecl &Function);

/// Returns true if the text of \p Class has a destructor and its AST has none.
bool hasSkippedDestructor(const clang::CXXRecordDecl &Class);

/// Returns the identifiers in the text of \p Definition, sorted and unique.
std::vector<std::string> findSpelledIdentifiers(const clang::Decl &Definition);

/// The text of the main file that is in no declaration.
struct SkippedDeclarations {
  /// The body of the first function in it, or an invalid location.
  clang::SourceLocation FirstBody;
  /// The identifiers in it, sorted and unique.
  std::vector<std::string> Identifiers;
};

SkippedDeclarations findSkippedDeclarations(const clang::ASTContext &AST);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_SKIPPEDTOKENS_H
