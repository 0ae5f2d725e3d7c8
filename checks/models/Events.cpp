//===--- Events.cpp - What the models observe on a path -------------------===//

#include "checks/models/Events.h"

namespace spanner_tidy {

const CallTrace *Event::getTrace() const {
  return visit([](const auto &Alternative) { return Alternative.Trace; });
}

const Resource *Event::findSubject() const {
  return visit(
      []<typename EventT>(const EventT &Alternative) -> const Resource * {
        if constexpr (std::derived_from<EventT, ResourceEvent>)
          return &Alternative.Subject;
        else
          return nullptr;
      });
}

} // namespace spanner_tidy
