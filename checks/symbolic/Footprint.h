//===--- Footprint.h - The part of a state that a callee sees ---*- C++ -*-===//
//
// A callee is executed on the nodes that it can reach, and on nothing else of
// its caller. Each of its outcomes then replaces those nodes in the caller.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_FOOTPRINT_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_FOOTPRINT_H

#include "checks/symbolic/FunctionInfoCache.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace spanner_tidy {

struct Footprint {
  const LinkedFunction &Callee;
  /// The global variables that the callee receives.
  const GlobalFilter &Globals;
  /// The callee also receives the results of functions of constants, which the
  /// node of the globals holds by weak edges.
  bool IncludesGlobalFacts;
  /// For each node of the callee's input, the node of the caller.
  std::vector<NodeId> CallerNodes;
  /// The nodes of the input that were generalized, with their actual values.
  std::vector<std::pair<NodeId, ConstantValue>> GeneralizedNodes;

  /// Returns the input state of the callee, and fills in CallerNodes.
  /// \p Locations are the nodes of \p CallerState for its variables, up to its
  /// last parameter.
  ProgramState extractInput(const ProgramState &CallerState,
                            llvm::ArrayRef<NodeId> Locations);

  /// Replaces the numbers and strings in \p Input with unknown values, so that
  /// one summary serves many calls.
  void generalizeInput(ProgramState &Input);

  /// Returns false if \p Outcome needs another value than \p CallerState has
  /// for a node that was generalized.
  bool isFeasible(const ProgramState &Outcome,
                  const ProgramState &CallerState) const;

  /// Copies the nodes of \p Outcome into \p CallerState. Nodes that the callee
  /// has created are appended.
  void copyOutcome(const ProgramState &Outcome,
                   ProgramState &CallerState) const;

  /// Returns true if the callee receives the edge \p Label of the globals.
  bool includesGlobal(EdgeLabel Label) const;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_FOOTPRINT_H
