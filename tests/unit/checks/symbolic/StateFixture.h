//===--- StateFixture.h - States for unit tests -----------------*- C++ -*-===//

#ifndef SPANNER_TIDY_TESTS_UNIT_CHECKS_SYMBOLIC_STATEFIXTURE_H
#define SPANNER_TIDY_TESTS_UNIT_CHECKS_SYMBOLIC_STATEFIXTURE_H

#include "checks/symbolic/Model.h"
#include "checks/symbolic/ProgramState.h"
#include "gtest/gtest.h"

namespace spanner_tidy {

/// Builds states whose model has two tags and no behavior of its own.
class StateFixture : public testing::Test {
protected:
  static constexpr ModelTags TrackedTag{1U << 0};
  static constexpr ModelTags TaintTag{1U << 1};

  /// Returns the local variable at \p Index.
  static ir::AccessPath getLocal(uint32_t Index) {
    return ir::AccessPath(ir::getParameterVariable(Index));
  }

  /// Returns a state whose only input is the globals.
  ProgramState createState() const {
    ProgramState State(Domain);
    State.bindVariable(ir::GlobalsVariable,
                       State.addNode(ValueAttributes::External));
    State.InputCount = 1;
    return State;
  }

  /// Returns a canonical state in which the first local is \p Integer.
  ProgramState createStateWithInteger(int64_t Integer) const {
    ProgramState State = createState();
    const NodeId Location = State.resolvePath(getLocal(0));
    State.setValue(Location, State.addInteger(Integer));
    State.canonicalize();
    return State;
  }

  const Model Domain{TagPolicy{.Inherited = TaintTag,
                               .Propagated = TaintTag,
                               .Tracked = TrackedTag,
                               .HasLifetime = TrackedTag}};
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_TESTS_UNIT_CHECKS_SYMBOLIC_STATEFIXTURE_H
