//===--- Destructors.h - The end of an object's lifetime --------*- C++ -*-===//
//
// An object dies when an instruction marks it with PendingDestruction, or when
// nothing refers to it any more. A destructor may branch, so these functions
// yield a list of states.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_DESTRUCTORS_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_DESTRUCTORS_H

#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/BitVector.h"

namespace spanner_tidy {

/// Classifies the nodes of a state by what keeps them from being destroyed. The
/// sets are indexed by NodeId, and may overlap. A node in none of them is dead.
struct Reachability {
  /// An input or a variable leads to the node.
  llvm::BitVector Live;
  /// An object that is not live, but that opaque code holds, leads to the node.
  llvm::BitVector Escaped;
  /// An allocation that is not live and has no owner leads to the node.
  llvm::BitVector Leaked;
  /// The nodes that have one of TagPolicy::Tracked, in ascending order.
  llvm::SmallVector<NodeId> Tracked;

  Reachability(const ProgramState &State, llvm::ArrayRef<NodeId> Tracked);
};

/// Returns true if destroying \p Object runs user code, not counting its
/// fields.
bool hasDestructor(const Program &Prog, const HeapNode &Object);

/// Returns the nodes whose death may have an effect.
llvm::BitVector findNodesNeedingCleanup(const ExecutionContext &Context,
                                        const ProgramState &State);

/// Runs the destructors of all objects that have died, and then lets the model
/// check the dead values.
void runPendingDestructors(ExecutionContext &Context, ProgramState State,
                           DeathReason Reason, StateList &Successors);

/// Destroys the local variables from \p FirstVariable on, in reverse order.
void destroyLocals(ExecutionContext &Context, ProgramState State,
                   ir::VariableId FirstVariable, DeathReason Reason,
                   StateList &Successors);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_DESTRUCTORS_H
