//===--- StateSet.h - The states that reach one point -----------*- C++ -*-===//
//
// States are grouped by signature, so the states of one group agree on every
// tracked object. A set trades precision for size in three steps:
//
//   1. A group keeps its states separate while they are few, and then joins
//      them.
//   2. When the groups become many, they are merged into states whose objects
//      have alternatives. The cost of independent resources then adds up.
//   3. When even the merged states become many, a further one is widened: it
//      stops tracking its objects.
//
// Each step only discards information, so no path is lost and the analysis of a
// loop reaches a fixed point. Equal information can have several graphs,
// though, and the joins may cycle among them. A group that keeps changing
// therefore records its states, and returns none of them twice.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_STATESET_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_STATESET_H

#include "checks/symbolic/ProgramState.h"
#include <vector>

namespace spanner_tidy {

class StateSet {
public:
  /// The number of separate states in a group, while there are few groups.
  static constexpr size_t MaxStatesPerGroup = 12;
  /// The number of those states that may arrive by the back edge of a loop.
  static constexpr size_t MaxBackEdgeStates = 4;
  /// The number of groups above which they are merged.
  static constexpr size_t MaxSeparateGroups = 48;
  /// The same, for states that come from an earlier merge. Their function has
  /// many resources, so it is worth less precision to keep the states few.
  static constexpr size_t MaxGroupsAfterMerge = 6;
  /// The number of merged states above which a further one is widened.
  static constexpr size_t MaxMergedStates = 64;
  /// The number of times that a group changes before it records its states.
  static constexpr size_t MaxUnrecordedChanges = 16;

  /// Adds \p State, unless the set already covers it.
  void insert(ProgramState State, bool IsBackEdge = false);

  /// Returns true if some state has stopped tracking its objects.
  bool hasWidenedState() const { return HasWidenedState; }

  /// Returns the states that were added or changed since the last call.
  StateList takeNewStates() &;
  /// Like the other overload, but moves the states instead of copying them.
  StateList takeNewStates() &&;
  StateList getAllStates() const;

private:
  struct Group {
    uint64_t Signature = 0;
    std::vector<ProgramState> States;
    /// The number of states that takeNewStates has returned.
    size_t TakenCount = 0;
    size_t BackEdgeCount = 0;
    /// There is a single state, and each new state is joined with it.
    bool IsJoined = false;
    /// The number of calls of takeNewStates that have found the group changed.
    size_t ChangeCount = 0;
    /// The joined states that those calls returned after MaxUnrecordedChanges.
    std::vector<ProgramState> History;

    void replaceStates(ProgramState Joined);
    bool recordChange();
  };

  void insertIntoGroup(Group &Target, ProgramState State, bool IsBackEdge);
  bool mergeIntoExistingGroup(const ProgramState &State);
  void insertMerged(ProgramState State);

  std::vector<Group> Groups;
  /// Each group has one merged state, and signatures are no longer used.
  bool IsMerged = false;
  bool HasWidenedState = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_STATESET_H
