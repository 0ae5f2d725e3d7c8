//===--- EventRecorder.h - The routing of events ----------------*- C++ -*-===//
//
// An event about a resource belongs to the function that acquired the resource,
// and is recorded when that function is the entry function. An event about an
// input of a callee is deferred instead: it becomes part of the callee's
// summary, and each caller reports it again at the call.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_EVENTRECORDER_H
#define SPANNER_TIDY_CHECKS_MODELS_EVENTRECORDER_H

#include "checks/models/Events.h"
#include "checks/models/NodeAttributes.h"
#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/Footprint.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include <concepts>
#include <vector>

namespace spanner_tidy {

/// A list of distinct events, in order of insertion.
class EventList {
public:
  struct Entry {
    Event Observation;
    /// The input node that a deferred event is about, or NoNode.
    NodeId Input;
  };

  void insert(const Event &Observation, NodeId Input = NoNode);
  llvm::ArrayRef<Entry> getEntries() const { return Entries; }

private:
  std::vector<Entry> Entries;
  llvm::DenseSet<uint64_t> Hashes;
};

class EventRecorder {
public:
  /// Adds \p Observation to the results.
  void recordEvent(const Event &Observation) { Events.insert(Observation); }

  /// Leaves \p Observation to the callers of the current function. \p Input is
  /// the input node that it is about, if any.
  static void deferEvent(const ExecutionContext &Context,
                         const Event &Observation, NodeId Input = NoNode);

  /// Records, defers or drops \p Observation, depending on which function has
  /// created the node \p Subject that it is about.
  void reportEvent(const ExecutionContext &Context, const ProgramState &State,
                   const Event &Observation, NodeId Subject);

  /// Reports an \p EventT about the resource \p Subject, at \p Trace or else at
  /// the current instruction.
  template <std::derived_from<ResourceEvent> EventT>
  void reportEvent(const ExecutionContext &Context, const ProgramState &State,
                   NodeId Subject, const CallTrace *Trace = nullptr) {
    reportEvent(Context, State,
                EventT{{Trace ? Trace : Context.getTrace(),
                        getResource(State[Subject])}},
                Subject);
  }

  /// Reports the events that a callee has deferred, at the current instruction.
  void propagateCalleeEvents(const ExecutionContext &Context,
                             const ProgramState &State,
                             const Summary &CalleeSummary,
                             const Footprint &Call, CallKind Kind);

  std::vector<Event> getEvents() const;

private:
  void propagateUnboundEvent(const ExecutionContext &Context, Event Observation,
                             CallKind Kind);

  EventList Events;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_EVENTRECORDER_H
