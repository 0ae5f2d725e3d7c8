//===--- ResourceHistory.h - The events of one acquisition ------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_RESOURCEHISTORY_H
#define SPANNER_TIDY_CHECKS_CHECKERS_RESOURCEHISTORY_H

#include "checks/models/Events.h"
#include "llvm/ADT/STLExtras.h"
#include <functional>
#include <vector>

namespace spanner_tidy {

/// Returns a view of those of \p Events that have the type \p EventT.
template <typename EventT> auto selectEvents(const auto &Events) {
  const auto HasType = [](const Event &Candidate) {
    return Candidate.is<EventT>();
  };
  const auto Unwrap = [](const Event &Match) -> const EventT & {
    return *Match.getIf<EventT>();
  };
  return llvm::map_range(llvm::make_filter_range(Events, HasType), Unwrap);
}

/// The events, on all paths, of the resources that one acquisition creates, as
/// observed from the function in which Origin starts.
struct ResourceHistory {
  const CallTrace *Origin = nullptr;
  ir::ResourceKind Kind = ir::ResourceKind::None;
  std::vector<const Event *> Events;

  /// Returns the acquisition, or the call that leads to it.
  ProgramPoint getAcquisitionPoint() const { return Origin->CallSite; }

  /// Returns the events of type \p EventT, as references to that type.
  template <typename EventT> auto getEvents() const {
    return selectEvents<EventT>(llvm::make_pointee_range(Events));
  }
  /// Returns true if some event has one of the types \p EventTs.
  template <typename... EventTs> bool hasEvent() const {
    return llvm::any_of(Events, [](const auto *Event) {
      return Event->template is<EventTs...>();
    });
  }
  /// Returns the events after which the resource is unreachable.
  auto getEndEvents() const {
    return llvm::make_filter_range(Events, std::mem_fn(&Event::endsLifetime));
  }

  /// Returns true if the resource has a flag in \p Mask at some event.
  bool hasFlagAtAnyEvent(ResourceFlags Mask) const;
  /// Returns true if the resource is returned or stored on some path.
  bool outlivesFunction() const {
    return llvm::any_of(Events, std::mem_fn(&Event::isEscape));
  }
  /// Returns true if the resource is released on some path, explicitly or by a
  /// destructor.
  bool isReleasedOnAnyPath() const {
    return hasEvent<ReleasedEvent, ReleasedByDestructorEvent>();
  }
  /// Returns true if some path reads or retries after the call of \p Wait.
  bool isResumedAfter(const HeldAcrossBlockingCallEvent &Wait) const;
  /// Returns the release by a scope guard that is an unnamed temporary, if the
  /// resource is used after it. Otherwise returns null.
  const ReleasedByDestructorEvent *findReleaseByUnnamedGuard() const;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_RESOURCEHISTORY_H
