//===--- Alternatives.h - Objects with several typestates -------*- C++ -*-===//
//
// With N independent resources, up to 2^N combinations of their states reach a
// point. One program state can stand for all of them: an object on whose state
// the paths disagree has a list of alternatives, each with the model's data of
// some of those paths. An alternative also lists its conditions, which are the
// ranges that other values have on those paths. After
//
//   if (done) rows.Stop();
//
// `rows` is "finished, if done != 0" or "open, if done == 0". This is property
// simulation (Das, Lerner and Seigle, "ESP", PLDI 2002), for all resources in
// one pass.
//
// An alternative is a node that its object keeps alive, so a model that visits
// every resource visits every alternative. The state is split only when an
// instruction has the object as an operand.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_ALTERNATIVES_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_ALTERNATIVES_H

#include "checks/ir/Instruction.h"
#include "checks/symbolic/ProgramState.h"
#include "checks/symbolic/ValueRange.h"

namespace spanner_tidy {

/// The range that \c Value has on the paths of an alternative.
struct AlternativeCondition {
  NodeId Value;
  ValueRange Range;
};
using ConditionList = llvm::SmallVector<AlternativeCondition, 2>;

ConditionList getConditions(const ProgramState &State, NodeId Alternative);

/// Appends an alternative with \p Data and \p Conditions to those of \p Object.
void addAlternative(ProgramState &State, NodeId Object,
                    const ModelAttributes &Data,
                    llvm::ArrayRef<AlternativeCondition> Conditions);

/// Removes all alternatives of \p Object, without reporting their deaths.
void clearAlternatives(ProgramState &State, NodeId Object);

/// Removes the alternatives whose conditions no longer hold.
/// \returns false if an object has none left, so that \p State is infeasible.
[[nodiscard]] bool pruneAlternatives(ProgramState &State);

/// Appends one state to \p Successors for each combination of the alternatives
/// of the operands of \p Inst.
void splitOnOperands(const ir::Instruction &Inst, ProgramState State,
                     StateList &Successors);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_ALTERNATIVES_H
