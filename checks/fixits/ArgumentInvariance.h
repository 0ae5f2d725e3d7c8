//===--- ArgumentInvariance.h - Arguments that never change -----*- C++ -*-===//
//
// A fix-it may evaluate a call once, in place of many times, only if its
// arguments are invariant: each evaluation yields the same values and has no
// other effect. The proof applies an allowlist to every step of their
// computation, and treats whatever it does not recognize as variant.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_ARGUMENTINVARIANCE_H
#define SPANNER_TIDY_CHECKS_FIXITS_ARGUMENTINVARIANCE_H

#include "checks/fixits/FunctionBodyIndex.h"
#include <optional>

namespace spanner_tidy {

/// The conditions on which a proof of invariance depends.
struct InvarianceConditions {
  /// The arguments read an environment variable, which must not change.
  bool ReadsEnvironment = false;
  /// The arguments read a command-line flag, which must not change.
  bool ReadsFlags = false;
  /// The arguments read a local variable that is modified after its
  /// initialization, so another call in the function may see another value.
  bool ReadsModifiedLocal = false;
};

/// Proves that the arguments of \p Call are the same in every call of
/// \p Function, on every thread. If \p Argument is not null, the proof covers
/// only that argument.
std::optional<InvarianceConditions>
proveInvariantInProcess(const FunctionBodyIndex &Function,
                        const clang::Expr &Call,
                        const clang::Expr *Argument = nullptr);

/// Proves that the arguments of \p Call are the same throughout one execution
/// of \p Region, which is a sequence of statements that contains \p Call.
std::optional<InvarianceConditions>
proveInvariantInRegion(const FunctionBodyIndex &Function,
                       const clang::Expr &Call,
                       llvm::ArrayRef<const clang::Stmt *> Region);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_ARGUMENTINVARIANCE_H
