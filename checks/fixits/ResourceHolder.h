//===--- ResourceHolder.h - The variable that holds a resource --*- C++ -*-===//
//
// The result of an acquisition may reach its variable through a smart pointer,
// a wrapper, the temporary variable of a status macro, an assignment or an
// output parameter.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_RESOURCEHOLDER_H
#define SPANNER_TIDY_CHECKS_FIXITS_RESOURCEHOLDER_H

#include "checks/fixits/FixContext.h"
#include "checks/fixits/ReleasePlan.h"

namespace spanner_tidy {

/// A statement that gives a local variable a newly acquired resource.
struct ResourceDefinition {
  const clang::VarDecl *Variable = nullptr;
  /// The initializer, the assignment, or the call that has the variable as an
  /// output parameter.
  const clang::Expr *Node = nullptr;
  const clang::Expr *Acquisition = nullptr;

  bool isInitializer() const { return Node == Variable->getInit(); }
  bool isOutput() const { return Node == Acquisition && !isInitializer(); }
};

/// Returns the call at \p Position that may acquire a resource, or null.
const clang::Expr *findAcquisition(const FunctionBodyIndex &Function,
                                   const SourcePosition &Position);

/// Sets the variable, the guarded region and the initial state of \p Plan from
/// its acquisition. If \p Leak is null, the region must start at that call.
/// \returns the definitions of the variable, or none if there is no plan.
llvm::SmallVector<ResourceDefinition>
findResourceHolder(const FixContext &Context, const AddGuardFix *Leak,
                   ReleasePlan &Plan);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_RESOURCEHOLDER_H
