//===--- ModuleLowering.h - Lowering of a translation unit ------*- C++ -*-===//
//
// The lowering starts from the definitions in user code. It continues with the
// code that they refer to, such as lambdas and default arguments, until the
// worklist is empty.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_MODULELOWERING_H
#define SPANNER_TIDY_CHECKS_FRONTEND_MODULELOWERING_H

#include "checks/frontend/ModuleBuilder.h"

namespace spanner_tidy {

/// Is called for each function without a body before it is lowered. A host that
/// has omitted instantiations can then make up for one.
using BodyProvider = llvm::function_ref<void(const clang::FunctionDecl &)>;

/// Lowers \p Definitions, and the user code that they refer to, into \p Module.
/// They are some of those that forEachUserDefinition visits.
void lowerTranslationUnit(ModuleBuilder &Module,
                          llvm::ArrayRef<const clang::NamedDecl *> Definitions,
                          BodyProvider ProvideBody);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_MODULELOWERING_H
