//===--- UserDefinitions.h - Definitions in user code -----------*- C++ -*-===//
//
// The traversal never enters third-party declarations, and does not load the
// top-level declarations of a precompiled header.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_USERDEFINITIONS_H
#define SPANNER_TIDY_CHECKS_FRONTEND_USERDEFINITIONS_H

#include "checks/frontend/RuleMatcher.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace spanner_tidy {

/// Calls \p Visit for each function that user code defines, including template
/// instantiations, and for each global variable or field whose initializer runs
/// code. The lambda expressions in a function are not visited; they are found
/// in its body.
void forEachUserDefinition(
    clang::ASTContext &AST, RuleMatcher &Rules,
    llvm::function_ref<void(const clang::NamedDecl &)> Visit);

/// Calls \p Visit for each global variable that user code declares and later
/// defines, so that other translation units may refer to it.
void forEachExportedGlobal(
    clang::ASTContext &AST, RuleMatcher &Rules,
    llvm::function_ref<void(const clang::VarDecl &)> Visit);

/// Returns the definitions that forEachUserDefinition visits.
std::vector<const clang::NamedDecl *>
collectUserDefinitions(clang::ASTContext &AST, RuleMatcher &Rules);

/// Returns true if forEachUserDefinition would visit \p Instantiation, which
/// was instantiated from a template, if no header were precompiled.
bool isUserInstantiation(const clang::NamedDecl &Instantiation,
                         RuleMatcher &Rules);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_USERDEFINITIONS_H
