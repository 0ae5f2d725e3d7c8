//===--- DeclNames.h - Names of declarations and types ----------*- C++ -*-===//
//
// These are the names that rules match and that the IR stores. They come from
// resolved declarations and not from the source text, so aliases and inline
// namespaces do not affect them.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_DECLNAMES_H
#define SPANNER_TIDY_CHECKS_FRONTEND_DECLNAMES_H

#include "clang/AST/Decl.h"
#include <string>
#include <vector>

namespace spanner_tidy {

/// Returns the unqualified name of \p Declaration as rules spell it: "Commit",
/// "operator bool", "(constructor)", "(destructor)" or "(conversion)".
std::string getSimpleName(const clang::NamedDecl &Declaration);

/// Returns the qualified name of \p Scope, such as "google::cloud::spanner", or
/// an empty string for the global namespace.
std::string getScopeName(const clang::DeclContext *Scope);

/// Returns the scope name and the simple name of \p Declaration, joined by
/// "::". The result has no template arguments.
std::string getQualifiedName(const clang::NamedDecl &Declaration);

/// Returns the name of \p Declaration in diagnostics: "OrderService::Get".
std::string getDisplayName(const clang::NamedDecl &Declaration);

/// Returns the identifier that code must contain in order to call or define
/// \p Function.
std::string getCallIdentifier(const clang::FunctionDecl &Function);

/// Returns the names by which a handler can catch an exception of \p Type: that
/// of the type itself, followed by those of its base classes. The names include
/// template arguments.
std::vector<std::string> getExceptionTypeNames(clang::QualType Type);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_DECLNAMES_H
