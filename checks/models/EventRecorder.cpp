//===--- EventRecorder.cpp - The routing of events ------------------------===//

#include "checks/models/EventRecorder.h"
#include "checks/analysis/FailurePaths.h"
#include "checks/models/ForkModel.h"
#include "checks/support/Overloaded.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace spanner_tidy {

namespace {

/// The part of a summary that belongs to the Spanner models.
struct DeferredEvents final : ModelSummary {
  EventList Events;
};

template <typename T>
concept AboutResource = std::derived_from<T, ResourceEvent>;
template <typename T>
concept AboutMarker = std::derived_from<T, MarkerEvent>;

} // namespace

/// Hashes only the two ends of \p Trace. There may be very many call chains
/// between them, and a diagnostic needs only one.
static hash_code hashEndpoints(const CallTrace *Trace) {
  return Trace ? hash_combine(Trace->CallSite, Trace->Endpoint) : hash_code(0);
}

/// Hashes the first calls of \p Trace, which tell apart the callbacks that one
/// wrapper runs.
static hash_code hashLeadingCalls(const CallTrace *Trace) {
  constexpr unsigned CallCount = 4;
  hash_code Hash = 0;
  for (unsigned Index = 0; Trace && Index != CallCount;
       ++Index, Trace = Trace->CalleeTrace)
    Hash = hash_combine(Hash, Trace->CallSite);
  return Hash;
}

/// Hashes the fields that are specific to the kind of \p Observation.
static hash_code hashDetails(const Event &Observation) {
  return Observation.visit(Overloaded{
      [](const DanglingIteratorEvent &Use) {
        return hash_combine(hashEndpoints(Use.Invalidation), Use.IsStreamMoved);
      },
      [](const AppendedToMemberEvent &Append) {
        return hash_value(Append.Container);
      },
      [](const RowLoopEvent &RowLoop) {
        return hash_combine(hashEndpoints(RowLoop.WholeTableCall),
                            RowLoop.Collection);
      },
      [](const UseAfterMoveEvent &Use) { return hash_combine(Use.Move); },
      [](const DuplicateConnectionEvent &Duplicate) {
        return hash_combine(Duplicate.FirstCreation,
                            Duplicate.FirstCreation == Duplicate.Trace);
      },
      [](const NestedTransactionEvent &Nested) {
        return hash_combine(Nested.Commit, Nested.EndsOwnTransaction,
                            Nested.HasSameClient,
                            hashLeadingCalls(Nested.Trace));
      },
      [](const NonIdempotentWriteEvent &Write) {
        return hash_combine(Write.Commit);
      },
      [](const UseAfterForkEvent &Use) {
        return hash_combine(Use.Fork, Use.Creation);
      },
      [](const ContextReusedEvent &Reuse) {
        return hash_combine(Reuse.Marker, Reuse.Marker == Reuse.Trace,
                            Reuse.IsElement);
      },
      []<AboutMarker EventT>(const EventT &Use) {
        return hash_combine(Use.Marker, Use.Marker == Use.Trace);
      },
      [](const LostAbortEvent &Lost) {
        return hash_combine(Lost.Request != nullptr,
                            hashLeadingCalls(Lost.Trace));
      },
      [](const RetryDecisionEvent &Decision) {
        return hash_combine(Decision.Request, Decision.IsCommit,
                            Decision.IsRetried);
      },
      [](const auto &) { return hash_code(0); }});
}

void EventList::insert(const Event &Observation, NodeId Input) {
  // A caller needs to know that a callee uses or releases its resource, but not
  // every instruction at which it does.
  const bool IgnoresTraces =
      Input != NoNode &&
      Observation.is<UsedEvent, ReleasedEvent, ReleasedByDestructorEvent,
                     AdvancedEvent>();
  const CallTrace *Trace = Observation.getTrace();
  hash_code Hash = hash_combine(Observation.getKindIndex(), Input,
                                hashEndpoints(IgnoresTraces ? nullptr : Trace),
                                hashDetails(Observation));
  if (const Resource *Subject = Observation.findSubject())
    Hash = hash_combine(
        Hash, Subject->Kind, Subject->State, Subject->Flags, Subject->Origin,
        hashEndpoints(IgnoresTraces ? nullptr : Subject->LastTransition),
        Subject->Origin == Trace);
  // DenseSet reserves the two largest keys.
  if (Hashes.insert(Hash >> 1).second)
    Entries.push_back({Observation, Input});
}

std::vector<Event> EventRecorder::getEvents() const {
  std::vector<Event> Result;
  Result.reserve(Events.getEntries().size());
  for (const EventList::Entry &Entry : Events.getEntries())
    Result.push_back(Entry.Observation);
  return Result;
}

void EventRecorder::deferEvent(const ExecutionContext &Context,
                               const Event &Observation, NodeId Input) {
  if (!Context.isEntryFunction())
    Context.getModelSummary<DeferredEvents>().Events.insert(Observation, Input);
}

/// Returns true if the loop around the current instruction iterates over
/// \p Rows, and false if it has a new stream in each iteration.
static bool iteratesOverRows(const ExecutionContext &Context,
                             const Resource &Rows) {
  const Loop *EnclosingLoop = Context.getEnclosingLoop();
  if (!EnclosingLoop)
    return false;
  if (!Rows.hasAnyFlag(ResourceFlags::Borrowed))
    return !Rows.Origin || !Context.getProgram().isInLoop(
                               *EnclosingLoop, Rows.Origin->CallSite);
  // The acquisition is unknown, so the variable decides: an operand of an
  // AdvanceInst, or the object or first argument of a call.
  const ir::Instruction &Inst = Context.getInstruction();
  const ir::AccessPath &Holder =
      Inst.getSourceOperand(Inst.getSourceOperand(0) ? 0 : 1);
  return Holder && Context.isDefinedBeforeLoop(Holder.Root, *EnclosingLoop);
}

static RowLoopEvent createRowLoopEvent(const ExecutionContext &Context,
                                       const AdvancedEvent &Advance) {
  RowLoopEvent RowLoop{Advance};
  RowLoop.Subject.LastTransition = nullptr;
  if (!Context.isEntryFunction() &&
      Advance.Subject.hasAnyFlag(ResourceFlags::ReadsWholeTable))
    RowLoop.WholeTableCall = Context.getProgram().getCallTrace(
        Context.getExecutor().getOutermostCall());
  return RowLoop;
}

/// Returns true if a retry loop around the current instruction has the same
/// \p Transaction in each iteration.
static bool isRetriedWithin(const ExecutionContext &Context,
                            const Resource &Transaction) {
  const Program &Prog = Context.getProgram();
  const Loop *RetryLoop = findRetryLoop(Prog, Context.getPoint());
  return RetryLoop &&
         (!Transaction.Origin ||
          Transaction.hasAnyFlag(ResourceFlags::Borrowed) ||
          !Prog.isInLoop(*RetryLoop, Transaction.Origin->CallSite));
}

/// Returns the trace to the creation of the node that \p Observation is about,
/// or null if a caller has created it.
static const CallTrace *getSubjectOrigin(const Event &Observation) {
  if (const auto *Use = Observation.getIf<UseAfterMoveEvent>())
    return Use->Move;
  if (const auto *Duplicate = Observation.getIf<DuplicateConnectionEvent>())
    return Duplicate->FirstCreation;
  if (const auto *Statement = Observation.getIf<UnsuitableStatementEvent>())
    return Statement->Marker;
  if (const auto *Reuse = Observation.getIf<ContextReusedEvent>())
    return Reuse->Marker;
  if (const auto *Unwrap = Observation.getIf<UntestedUnwrapEvent>())
    return Unwrap->Request;
  // Each caller may have the loop that repeats the request.
  if (Observation.is<RetryInTransactionEvent>())
    return nullptr;
  return Observation.getSubject().Origin;
}

void EventRecorder::reportEvent(const ExecutionContext &Context,
                                const ProgramState &State,
                                const Event &Observation, NodeId Subject) {
  const auto *Advance = Observation.getIf<AdvancedEvent>();
  if (Advance && iteratesOverRows(Context, Advance->Subject))
    return recordEvent(createRowLoopEvent(Context, *Advance));
  if (Observation.is<RetryInTransactionEvent>() &&
      isRetriedWithin(Context, getResource(State[Subject])))
    return recordEvent(Observation);
  if (!getSubjectOrigin(Observation)) {
    if (Subject < State.InputCount)
      deferEvent(Context, Observation, Subject);
    return;
  }
  // A callee's own resources are reported when it is the entry function. The
  // transaction of a Commit callback is reported for each caller too, because
  // the callback may be an argument. So is a context that such a callable
  // reuses.
  const Resource *ResourceState = Observation.findSubject();
  if (!Advance &&
      (Context.isEntryFunction() || Observation.is<ContextReusedEvent>() ||
       (ResourceState &&
        ResourceState->hasAnyFlag(ResourceFlags::ManagedBySDK))))
    recordEvent(Observation);
}

/// Completes the traces of \p Observation, which a callee has deferred, from
/// the caller's node \p Subject.
static void bindToCallerNode(const ExecutionContext &Context,
                             const HeapNode &Subject, Event &Observation) {
  const NodeData &Data = getNodeData(Subject);
  const Resource &CallerResource = Data.ResourceState;
  Observation.visit(Overloaded{
      [&](DanglingIteratorEvent &Use) {
        Use.Subject.Origin = CallerResource.Origin;
        Use.Invalidation = Context.rebaseTrace(Use.Invalidation,
                                               CallerResource.LastTransition);
      },
      [&](UseAfterMoveEvent &Use) { Use.Move = Data.MarkerTrace; },
      [&](DuplicateConnectionEvent &Duplicate) {
        Duplicate.FirstCreation = Data.MarkerTrace;
      },
      [&]<AboutMarker EventT>(EventT &Use) { Use.Marker = Data.MarkerTrace; },
      [&](UntestedUnwrapEvent &Unwrap) { Unwrap.Request = Data.MarkerTrace; },
      [](RetryInTransactionEvent &) {},
      [&]<AboutResource EventT>(EventT &Alternative) {
        Alternative.Subject.Origin = CallerResource.Origin;
        Alternative.Subject.LastTransition = Context.rebaseTrace(
            Alternative.Subject.LastTransition, CallerResource.LastTransition);
      },
      [](auto &) { assert(false && "the event is not about a node"); }});
}

static void setTrace(Event &Observation, const CallTrace *Trace) {
  Observation.visit([Trace](auto &Alternative) { Alternative.Trace = Trace; });
}

/// Propagates an event that is about no node.
void EventRecorder::propagateUnboundEvent(const ExecutionContext &Context,
                                          Event Observation, CallKind Kind) {
  if (const auto *Varying = Observation.getIf<VaryingConnectionEvent>()) {
    // The event is of interest at each call that may be repeated.
    if (Context.getEnclosingLoop() ||
        Context.getInstruction().is<ir::RepeatInst>() ||
        Context.isEntryFunction())
      recordEvent(Observation);
    return deferEvent(Context,
                      VaryingConnectionEvent{Context.getProgram().getCallTrace(
                          Varying->Trace->Endpoint)});
  }
  // The others are defects only within a Commit callback.
  if (Kind == CallKind::Callback) {
    if (auto *Nested = Observation.getIf<NestedTransactionEvent>())
      Nested->Commit = Context.getTrace();
    if (auto *Write = Observation.getIf<NonIdempotentWriteEvent>())
      Write->Commit = Context.getTrace();
    recordEvent(Observation);
  } else if (Kind != CallKind::Thread) {
    deferEvent(Context, Observation);
  }
}

/// Returns true for a rollback of a transaction that has ended. It is harmless
/// in a scope guard, which rolls back whatever has happened.
static bool isRedundantRollback(const Event &Observation) {
  const auto *Use = Observation.getIf<UseAfterReleaseEvent>();
  const auto *Release =
      Use ? Use->Trace->Endpoint.getInstruction().getIf<ir::ReleaseInst>()
          : nullptr;
  return Release && Release->IsRollback;
}

void EventRecorder::propagateCalleeEvents(const ExecutionContext &Context,
                                          const ProgramState &State,
                                          const Summary &CalleeSummary,
                                          const Footprint &Call,
                                          CallKind Kind) {
  if (!CalleeSummary.ModelData)
    return;
  const bool IsDestructor = Kind == CallKind::Destructor;
  for (auto [Observation, Input] :
       static_cast<const DeferredEvents &>(*CalleeSummary.ModelData)
           .Events.getEntries()) {
    setTrace(Observation, Context.getTrace(Observation.getTrace()));
    if (const auto *Use = Observation.getIf<UseAfterForkEvent>()) {
      ForkModel(*this).propagateEvent(Context, State, Call, *Use);
      continue;
    }
    if (Input == NoNode) {
      propagateUnboundEvent(Context, Observation, Kind);
      continue;
    }
    if (Kind == CallKind::Thread ||
        (IsDestructor && isRedundantRollback(Observation)))
      continue;
    const NodeId Subject = Call.CallerNodes[Input];
    bindToCallerNode(Context, State[Subject], Observation);
    if (const auto *Release = Observation.getIf<ReleasedEvent>();
        Release && IsDestructor)
      Observation = ReleasedByDestructorEvent{*Release};
    reportEvent(Context, State, Observation, Subject);
  }
}

} // namespace spanner_tidy
