//===--- StateSet.cpp - The states that reach one point -------------------===//

#include "checks/symbolic/StateSet.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "checks/symbolic/StateJoin.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

void StateSet::Group::replaceStates(ProgramState Joined) {
  if (std::exchange(IsJoined, true) && Joined == States.front())
    return;
  States.clear();
  States.push_back(std::move(Joined));
  TakenCount = 0;
}

/// Records that takeNewStates has found the group changed.
/// \returns false if its joined state is one that it has had before.
bool StateSet::Group::recordChange() {
  if (++ChangeCount <= MaxUnrecordedChanges || !IsJoined)
    return true;
  if (is_contained(History, States.front()))
    return false;
  History.push_back(States.front());
  return true;
}

void StateSet::insertIntoGroup(Group &Target, ProgramState State,
                               bool IsBackEdge) {
  if (is_contained(Target.States, State))
    return;
  Target.BackEdgeCount += IsBackEdge;
  const size_t Capacity = std::clamp<size_t>(
      4 * MaxStatesPerGroup / Groups.size(), 1, MaxStatesPerGroup);
  if (!Target.IsJoined && Target.States.size() < Capacity &&
      Target.BackEdgeCount <= MaxBackEdgeStates)
    return Target.States.push_back(std::move(State));
  for (const ProgramState &Existing : Target.States)
    State = joinStates(Existing, State);
  Target.replaceStates(std::move(State));
}

bool StateSet::mergeIntoExistingGroup(const ProgramState &State) {
  for (Group &Target : Groups)
    if (std::optional<ProgramState> Merged =
            mergeStates(Target.States.front(), State)) {
      Target.replaceStates(std::move(*Merged));
      return true;
    }
  return false;
}

void StateSet::insertMerged(ProgramState State) {
  if (mergeIntoExistingGroup(State))
    return;
  if (Groups.size() >= MaxMergedStates) {
    HasWidenedState = true;
    escapeNodes(State, to_vector(State.getNodeIds()));
    State.getModel().stopTracking(State);
    State.canonicalize();
    if (mergeIntoExistingGroup(State))
      return;
  }
  Groups.push_back({.IsJoined = true});
  Groups.back().States.push_back(std::move(State));
}

void StateSet::insert(ProgramState State, bool IsBackEdge) {
  State.canonicalize();
  if (IsMerged)
    return insertMerged(std::move(State));
  const uint64_t Signature = State.computeSignature();
  if (const auto Existing =
          std::ranges::find(Groups, Signature, &Group::Signature);
      Existing != Groups.end())
    return insertIntoGroup(*Existing, std::move(State), IsBackEdge);
  if (Groups.size() <
      (State.MayHaveAlternatives ? MaxGroupsAfterMerge : MaxSeparateGroups)) {
    Groups.push_back({.Signature = Signature});
    return insertIntoGroup(Groups.back(), std::move(State), IsBackEdge);
  }

  IsMerged = true;
  for (Group &Separate : std::exchange(Groups, {}))
    for (ProgramState &Existing : Separate.States)
      insertMerged(std::move(Existing));
  insertMerged(std::move(State));
}

StateList StateSet::takeNewStates() & {
  StateList NewStates;
  for (Group &Source : Groups) {
    if (Source.TakenCount != Source.States.size() && Source.recordChange())
      append_range(NewStates, drop_begin(Source.States, Source.TakenCount));
    Source.TakenCount = Source.States.size();
  }
  return NewStates;
}

StateList StateSet::takeNewStates() && {
  StateList NewStates;
  for (Group &Source : Groups)
    for (ProgramState &State : drop_begin(Source.States, Source.TakenCount))
      NewStates.push_back(std::move(State));
  return NewStates;
}

StateList StateSet::getAllStates() const {
  StateList States;
  for (const Group &Source : Groups)
    append_range(States, Source.States);
  return States;
}

} // namespace spanner_tidy
