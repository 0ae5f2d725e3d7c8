//===--- FunctionLowering.h - Lowering of one definition --------*- C++ -*-===//
//
// This file connects the classes that lower a definition. From the top down:
//
//   CFGLowering        blocks, branches, statements and try blocks
//   ExprLowering       names, literals and operators
//   CoroutineLowering  co_await, co_yield and co_return
//   ObjectLowering     initialization, construction and destruction
//   CallLowering       calls, and user-defined resources
//   RuleExpander       the effects of a rule at one call
//   CallEmitter        calls that no rule replaces
//   Environment        the locations of variables and the values of expressions
//   IRBuilder          the blocks and instructions of the function
//
// Each uses only those below it, except that RuleExpander calls back into
// ObjectLowering, because a rule may construct an object.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_FUNCTIONLOWERING_H
#define SPANNER_TIDY_CHECKS_FRONTEND_FUNCTIONLOWERING_H

#include "checks/frontend/ModuleBuilder.h"
#include "checks/ir/Function.h"
#include <optional>

namespace spanner_tidy {

/// Lowers \p Declaration, which is of a kind that
/// ModuleBuilder::enqueueDefinition accepts.
///
/// \returns std::nullopt if there is no code to lower, and a function without
/// blocks if the code has errors. The analysis reports such a function as
/// incomplete, and treats calls of it as opaque.
std::optional<ir::Function>
lowerDefinition(ModuleBuilder &Module, const clang::NamedDecl &Declaration);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_FUNCTIONLOWERING_H
