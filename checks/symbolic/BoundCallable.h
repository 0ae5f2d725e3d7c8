//===--- BoundCallable.h - Callables with bound arguments -------*- C++ -*-===//
//
// The result of `std::bind` is a location whose value has the kind
// BoundCallable. Its fields point to the target and to the bound arguments.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_BOUNDCALLABLE_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_BOUNDCALLABLE_H

#include "checks/ir/Instructions.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// Makes \p Location a bound callable. \p Placeholders are the indices of the
/// bound arguments that a call supplies.
void initBoundCallable(ProgramState &State, NodeId Location,
                       ir::ArgumentSet Placeholders);
/// Makes the bound callable at \p Location call the callable at \p Target.
void setBoundTarget(ProgramState &State, NodeId Location, NodeId Target);
void setBoundArgument(ProgramState &State, NodeId Location, size_t Index,
                      NodeId Argument);

/// Returns the location of the callable that a call of \p Location runs in the
/// end, and replaces \p Arguments with the arguments that it receives.
NodeId unwrapBoundCallable(ProgramState &State, NodeId Location,
                           llvm::SmallVectorImpl<NodeId> &Arguments);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_BOUNDCALLABLE_H
