//===--- ResourceUses.h - What each use does to a resource ------*- C++ -*-===//
//
// The symbolic analysis reports the releases of one acquisition on the paths
// that it has followed. This file classifies every reference to the variable by
// an allowlist, so that a fix-it is also correct if the variable is reassigned
// or moved from, or if a path was not followed.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_RESOURCEUSES_H
#define SPANNER_TIDY_CHECKS_FIXITS_RESOURCEUSES_H

#include "checks/fixits/ResourceHolder.h"

namespace spanner_tidy {

enum class ResourceUse : uint8_t {
  /// Only the pointer or the wrapper around the resource is examined.
  Test,
  /// The resource stays open, and no alias of it is created.
  Borrow,
  /// Like \c Borrow, but the result may depend on the resource, as a stream
  /// depends on its transaction.
  Derivation,
  Release,
  /// The resource is passed to a function that releases it on some path.
  ReleaseInCallee,
  /// The resource is returned, or stored outside the function.
  Transfer,
  /// The resource is moved to another local variable.
  LocalMove,
  Unknown,
};

/// Returns what the code around \p Resource, which names a resource or its
/// holder, does to it. \p Resource must be in the parent map of \p Index.
ResourceUse classifyResourceUse(SyntaxIndex &Index,
                                const clang::Expr &Resource);

/// Fills in the transitions of \p Plan, whose variable has the \p Definitions.
/// \returns false if the resource may be released by a use that is not among
/// them.
bool collectTransitions(const FunctionBodyIndex &Function,
                        const AddGuardFix &Leak,
                        llvm::ArrayRef<ResourceDefinition> Definitions,
                        ReleasePlan &Plan);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_RESOURCEUSES_H
