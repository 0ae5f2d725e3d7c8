//===--- ResourceHistory.cpp - The events of one acquisition --------------===//

#include "checks/checkers/ResourceHistory.h"
#include "checks/analysis/ReleaseQueries.h"

using namespace llvm;

namespace spanner_tidy {

bool ResourceHistory::hasFlagAtAnyEvent(ResourceFlags Mask) const {
  return any_of(Events, [&](const auto *Event) {
    return Event->getSubject().hasAnyFlag(Mask);
  });
}

bool ResourceHistory::isResumedAfter(
    const HeldAcrossBlockingCallEvent &Wait) const {
  return any_of(getEvents<ResumedEvent>(), [&](const ResumedEvent &Resumed) {
    const CallTrace *BlockingCall = Resumed.Subject.LastTransition;
    return BlockingCall && BlockingCall->CallSite == Wait.Trace->CallSite;
  });
}

const ReleasedByDestructorEvent *
ResourceHistory::findReleaseByUnnamedGuard() const {
  for (const auto &Release : getEvents<ReleasedByDestructorEvent>()) {
    const auto FollowsRelease = [&](const UseAfterReleaseEvent &Use) {
      return Use.Subject.LastTransition == Release.Trace;
    };
    // Only a temporary is destroyed at the point that creates it.
    if (!Release.Subject.hasAnyFlag(ResourceFlags::Borrowed) &&
        createsScopeGuard(Release.Trace->CallSite) &&
        any_of(getEvents<UseAfterReleaseEvent>(), FollowsRelease))
      return &Release;
  }
  return nullptr;
}

} // namespace spanner_tidy
