//===--- Events.h - What the models observe on a path -----------*- C++ -*-===//
//
// An event is an observation on some path, such as "the resource that was
// acquired here was dropped there, still open". Checkers turn events into
// findings. All traces of one event start in the same function.
//
// Events are cached, so a struct that adds fields must list all its fields in
// mapFields.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_EVENTS_H
#define SPANNER_TIDY_CHECKS_MODELS_EVENTS_H

#include "checks/models/Resource.h"
#include <cassert>
#include <concepts>
#include <variant>

namespace spanner_tidy {

/// The fields of every event about a resource.
struct ResourceEvent {
  /// The trace to the instruction at which the event occurs.
  const CallTrace *Trace = nullptr;
  /// The state of the resource immediately before the event.
  Resource Subject;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Subject);
  }
};

// The end of a resource's lifetime, in the function that owns it.

/// The last reference to the resource goes out of scope.
struct DroppedEvent : ResourceEvent {};
/// The last reference to the resource is assigned to.
struct OverwrittenEvent : ResourceEvent {};
/// An exception destroys the last reference. The trace leads to the throw.
struct UnwoundEvent : ResourceEvent {};
/// The resource is left in an allocation that nothing will free.
struct UnownedEvent : ResourceEvent {};

// The resource outlives the function that acquired it.

/// The resource is in a container, or in an object of unknown lifetime.
struct EscapedToHeapEvent : ResourceEvent {};
/// The function returns while the resource is in a global.
struct EscapedToGlobalEvent : ResourceEvent {};
/// The function returns the resource, or leaves it in an argument.
struct EscapedToCallerEvent : ResourceEvent {};

// Transitions and misuses.

/// A connection or a session is acquired. It may have no other event.
struct AcquiredEvent : ResourceEvent {};
struct UsedEvent : ResourceEvent {};
struct ReleasedEvent : ResourceEvent {};
struct ReleasedByDestructorEvent : ResourceEvent {};
/// The resource is used after the release at Subject.LastTransition.
struct UseAfterReleaseEvent : ResourceEvent {};
/// A reader's `Finish()` is called while messages may be unread.
struct FinishBeforeDrainEvent : ResourceEvent {};
/// A row stream is begun again, after the `begin()` at Subject.LastTransition.
struct BegunTwiceEvent : ResourceEvent {};
/// The resource is open while the call at the end of the trace blocks.
struct HeldAcrossBlockingCallEvent : ResourceEvent {};
/// The resource is read or retried after the blocking call at
/// Subject.LastTransition.
struct ResumedEvent : ResourceEvent {};
/// A callee advances the resource. This event occurs only in summaries, so that
/// a caller's loop around the call yields a RowLoopEvent.
struct AdvancedEvent : ResourceEvent {};

/// A cursor, the subject, is used or returned after its row stream is gone.
struct DanglingIteratorEvent : ResourceEvent {
  /// The trace to the move or the destruction of the stream, or null.
  const CallTrace *Invalidation = nullptr;
  bool IsStreamMoved = false;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Subject, Self.Invalidation, Self.IsStreamMoved);
  }
};

/// A row stream is moved into a container that is a member or a global.
struct AppendedToMemberEvent : ResourceEvent {
  ir::PathElement Container;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Subject, Self.Container);
  }
};

/// The head of the trace is executed once for each row. The subject is empty if
/// a standard algorithm iterates over the rows, or if they are in a container.
struct RowLoopEvent : ResourceEvent {
  /// The call in the entry function that leads to a read of a whole table. It
  /// is null if the loop is in the entry function itself.
  const CallTrace *WholeTableCall = nullptr;
  /// If the loop is over a container of rows, the instruction that fills it,
  /// which may be in any function.
  const CallTrace *Collection = nullptr;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Subject, Self.WholeTableCall, Self.Collection);
  }
};

/// A transaction is used after it was moved from.
struct UseAfterMoveEvent {
  const CallTrace *Trace = nullptr;
  const CallTrace *Move = nullptr;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Move);
  }
};

// Requests that cannot succeed.

/// A request needs a transaction of another mode than the subject.
struct ModeMismatchEvent : ResourceEvent {};

/// The fields of an event about a node that records an earlier instruction.
struct MarkerEvent {
  const CallTrace *Trace = nullptr;
  /// The trace to the earlier instruction.
  const CallTrace *Marker = nullptr;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Marker);
  }
};

/// The SQL that is written at Marker does not suit the mode in which it runs.
struct UnsuitableStatementEvent : MarkerEvent {};
/// An RPC starts with the context of the RPC at Marker.
struct ContextReusedEvent : MarkerEvent {
  /// The context is in a container, so the RPCs may have different elements.
  bool IsElement = false;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Marker, Self.IsElement);
  }
};

// Connections.

/// A connection is opened with the same arguments as an earlier one.
struct DuplicateConnectionEvent {
  const CallTrace *Trace = nullptr;
  const CallTrace *FirstCreation = nullptr;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.FirstCreation);
  }
};

/// A connection is opened with arguments that may differ each time.
struct VaryingConnectionEvent {
  const CallTrace *Trace = nullptr;

  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Trace); }
};

/// The child of a `fork` uses Spanner, and its parent had a connection.
struct UseAfterForkEvent {
  const CallTrace *Trace = nullptr;
  /// These are single instructions, which may be in any function. Creation is
  /// null if the connection was opened out of sight.
  const CallTrace *Fork = nullptr;
  const CallTrace *Creation = nullptr;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Fork, Self.Creation);
  }
};

// Commit callbacks and threads.

/// A Commit callback works outside its transaction, or ends it.
struct NestedTransactionEvent {
  const CallTrace *Trace = nullptr;
  /// The trace to the Commit that runs the callback.
  const CallTrace *Commit = nullptr;
  bool EndsOwnTransaction = false;
  /// The request and the Commit have one client on this path. Otherwise, their
  /// clients may be the same or not.
  bool HasSameClient = true;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Commit, Self.EndsOwnTransaction,
            Self.HasSameClient);
  }
};

/// A Commit callback modifies an object that outlives a retry, without having
/// reset it.
struct NonIdempotentWriteEvent {
  const CallTrace *Trace = nullptr;
  /// The trace to the Commit that runs the callback.
  const CallTrace *Commit = nullptr;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Commit);
  }
};

/// A client that other threads use runs a statement while no lock is held.
struct SharedClientUseEvent {
  const CallTrace *Trace = nullptr;

  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Trace); }
};

// Statuses and retries.

/// The value of a result or a row is accessed before its status is tested.
struct UntestedUnwrapEvent {
  const CallTrace *Trace = nullptr;
  /// The trace to the request, or to a call that returns its status.
  const CallTrace *Request = nullptr;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Request);
  }
};

/// The first row of the subject, a row stream, is accessed before any cursor is
/// compared with the end.
struct UntestedCursorEvent : ResourceEvent {};

/// The test at the end of the trace skips a failed row, and the function then
/// returns as it does on success.
struct SkippedFailureEvent {
  const CallTrace *Trace = nullptr;

  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Trace); }
};

/// A Commit callback ends with an error that decides wrongly whether it is run
/// again. The trace leads from the Commit to the error code or to the throw.
struct LostAbortEvent {
  const CallTrace *Trace = nullptr;
  /// The trace to the failed request whose status is replaced. It is null if no
  /// request has failed, and the error code is that of an abort.
  const CallTrace *Request = nullptr;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Request);
  }
};

/// A request is retried in a transaction that may have been aborted.
struct RetryInTransactionEvent {
  const CallTrace *Trace = nullptr;

  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Trace); }
};

/// A request in a retry loop may have been aborted, and the branch at the trace
/// starts another attempt or leaves the loop.
struct RetryDecisionEvent {
  const CallTrace *Trace = nullptr;
  const CallTrace *Request = nullptr;
  /// The index of the first block of the loop.
  uint32_t LoopHeader = 0;
  bool IsCommit = false;
  bool IsRetried = false;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Trace, Self.Request, Self.LoopHeader, Self.IsCommit,
            Self.IsRetried);
  }
};

/// One of the events above.
class Event {
public:
  using Variant = std::variant<
      DroppedEvent, OverwrittenEvent, UnwoundEvent, UnownedEvent,
      EscapedToHeapEvent, EscapedToGlobalEvent, EscapedToCallerEvent,
      AcquiredEvent, UsedEvent, ReleasedEvent, ReleasedByDestructorEvent,
      UseAfterReleaseEvent, FinishBeforeDrainEvent, BegunTwiceEvent,
      HeldAcrossBlockingCallEvent, ResumedEvent, AdvancedEvent,
      DanglingIteratorEvent, AppendedToMemberEvent, RowLoopEvent,
      ModeMismatchEvent, UnsuitableStatementEvent, ContextReusedEvent,
      UseAfterForkEvent, UseAfterMoveEvent, DuplicateConnectionEvent,
      VaryingConnectionEvent, NestedTransactionEvent, NonIdempotentWriteEvent,
      UntestedUnwrapEvent, UntestedCursorEvent, SkippedFailureEvent,
      LostAbortEvent, RetryInTransactionEvent, RetryDecisionEvent,
      SharedClientUseEvent>;

  Event() = default;
  template <typename EventT>
    requires std::constructible_from<Variant, const EventT &>
  Event(const EventT &Alternative) : Storage(Alternative) {}

  /// Returns true if this is one of \p EventTs.
  template <typename... EventTs> bool is() const {
    return (std::holds_alternative<EventTs>(Storage) || ...);
  }
  template <typename EventT> auto *getIf(this auto &Self) {
    return std::get_if<EventT>(&Self.Storage);
  }
  template <typename Visitor>
  decltype(auto) visit(this auto &Self, Visitor &&Visit) {
    return std::visit(std::forward<Visitor>(Visit), Self.Storage);
  }
  /// Returns a number that identifies the alternative.
  size_t getKindIndex() const { return Storage.index(); }

  /// Returns the trace to the instruction at which the event occurs.
  const CallTrace *getTrace() const;
  /// Returns the resource that the event is about, or null if it is not a
  /// ResourceEvent.
  const Resource *findSubject() const;
  /// Returns the resource that the event is about. It must be a ResourceEvent.
  const Resource &getSubject() const {
    const Resource *Subject = findSubject();
    assert(Subject && "the event is not a ResourceEvent");
    return *Subject;
  }

  /// Returns true if the resource is unreachable after this event.
  bool endsLifetime() const {
    return is<DroppedEvent, OverwrittenEvent, UnwoundEvent, UnownedEvent>();
  }
  /// Returns true if the resource outlives the function that acquired it.
  bool isEscape() const {
    return is<EscapedToHeapEvent, EscapedToGlobalEvent, EscapedToCallerEvent>();
  }

  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Storage); }

private:
  Variant Storage;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_EVENTS_H
