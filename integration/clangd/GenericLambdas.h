//===--- GenericLambdas.h - Lambdas that only headers call ------*- C++ -*-===//
//
// clangd skips the function bodies in headers. A generic lambda that only such
// a body calls, as std::function does, is then never instantiated if it names
// its return type.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_INTEGRATION_CLANGD_GENERICLAMBDAS_H
#define SPANNER_TIDY_INTEGRATION_CLANGD_GENERICLAMBDAS_H

#include "checks/rules/ProjectConfig.h"
#include "clang/AST/ASTContext.h"

namespace spanner_tidy {

/// Instantiates each generic lambda in the user code of \p AST, for the
/// argument types with which overload resolution has selected it.
void instantiateGenericLambdas(clang::ASTContext &AST,
                               const ProjectConfig &Config);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_INTEGRATION_CLANGD_GENERICLAMBDAS_H
