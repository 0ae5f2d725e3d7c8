//===--- PointerNullability.h - A guard dereferences no null ----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_POINTERNULLABILITY_H
#define SPANNER_TIDY_CHECKS_FIXITS_POINTERNULLABILITY_H

#include "checks/fixits/ReleasePlan.h"

namespace spanner_tidy {

/// Returns true if every pointer or optional on the access path to \p Object is
/// provably non-null at each exit of the guarded region of \p Plan, given that
/// the region does not modify it.
bool isNonNullAtExits(const FunctionBodyIndex &Function,
                      const ReleasePlan &Plan, const clang::Expr &Object);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_POINTERNULLABILITY_H
