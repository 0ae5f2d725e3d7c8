//===--- BuildModule.h - The entry point from an AST to IR ------*- C++ -*-===//
//
// Third-party code is described by rules alone. Its function bodies are never
// read, and the declarations of a precompiled header are loaded only where user
// code refers to them.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYNTACTIC_BUILDMODULE_H
#define SPANNER_TIDY_CHECKS_SYNTACTIC_BUILDMODULE_H

#include "checks/frontend/ModuleLowering.h"
#include "checks/ir/Module.h"
#include "checks/rules/ProjectConfig.h"

namespace spanner_tidy {

/// Lowers the user code of \p AST to IR and runs the syntactic checks on it.
/// Templates are lowered once for each instantiation.
ir::Module buildModule(clang::ASTContext &AST, const ProjectConfig &Config);

/// As above, but starts from \p Definitions instead of all user code. They are
/// some of those that forEachUserDefinition visits.
ir::Module buildModule(clang::ASTContext &AST, const ProjectConfig &Config,
                       llvm::ArrayRef<const clang::NamedDecl *> Definitions,
                       BodyProvider ProvideBody);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYNTACTIC_BUILDMODULE_H
