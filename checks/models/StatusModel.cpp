//===--- StatusModel.cpp - The statuses of requests and rows --------------===//

#include "checks/models/StatusModel.h"
#include "checks/analysis/FailurePaths.h"
#include "checks/models/NodeAttributes.h"
#include "checks/symbolic/TransferFunctions.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Leads from the result of the entry function to the status of a failed row
/// that the function has skipped.
static EdgeLabel getSkippedLabel() {
  static const EdgeLabel Label =
      EdgeLabel::getNamedWeak(ir::hashName("skipped failure"));
  return Label;
}

/// Returns true if \p Id, which may be NoNode, is a tracked status.
static bool isRequestStatus(const ProgramState &State, NodeId Id) {
  return Id != NoNode && State[Id].hasAnyTag(tags::RequestStatus);
}

static bool isNonZeroValue(const HeapNode *Value) {
  return Value && Value->Kind != ValueKind::Unknown && !Value->isZero();
}

static void trackStatus(const ExecutionContext &Context, HeapNode &Status) {
  if (Status.isZero() || isResource(Status))
    return;
  Status.addTags(tags::RequestStatus | tags::Untested);
  getNodeData(Status).MarkerTrace = Context.getTrace();
}

/// Stops tracking \p Status. Unless it is 0, its transaction may have failed.
static void untrackStatus(ProgramState &State, NodeId Status) {
  if (!State[Status].isZero())
    AbortModel::recordFailure(State, Status);
  AbortModel::unlinkStatus(State, Status);
  State[Status].removeTags(tags::RequestStatus | tags::Untested);
  getNodeData(State[Status]).MarkerTrace = nullptr;
}

void StatusModel::trackFailedRow(const ExecutionContext &Context,
                                 ProgramState &State, NodeId Stream,
                                 NodeId Status) {
  trackStatus(Context, State[Status]);
  AbortModel::linkRow(State, Stream, Status);
}

void StatusModel::trackRepeatedRow(const ExecutionContext &Context,
                                   ProgramState &State, NodeId Element) {
  // The elements of a generator need not have a status.
  const Resource &Cursor = getResource(State[Element]);
  const auto *Begin =
      Cursor.Kind == ir::ResourceKind::Cursor && Cursor.Origin
          ? Cursor.Origin->Endpoint.getInstruction().getIf<ir::BeginInst>()
          : nullptr;
  if (!Begin || Begin->IsOnlyIfTracked)
    return;
  const NodeId Status = State.addNode();
  State.setValue(
      State.getOrCreateEdgeTarget(Element, ir::PathElement::ErrorCode), Status);
  trackFailedRow(Context, State,
                 State[Element].findEdgeTarget(EdgeLabel::Referent), Status);
}

void StatusModel::checkRead(ProgramState &State, NodeId Value) {
  if (!isRequestStatus(State, Value))
    return;
  State[Value].removeTags(tags::Untested);
  if (const NodeId Result = State.findVariable(ir::ResultVariable);
      State[Result].findEdgeTarget(getSkippedLabel()) == Value)
    State.removeEdge(Result, getSkippedLabel());
}

void StatusModel::checkObjectRead(ProgramState &State, NodeId Object) {
  for (const NodeId Location : State.getSubobjects(Object))
    checkRead(State, State.findValueId(Location));
}

void StatusModel::checkEscape(ProgramState &State, const BitVector &Escaped) {
  for (const unsigned Id : Escaped.set_bits())
    if (isRequestStatus(State, Id))
      untrackStatus(State, Id);
}

void StatusModel::evalRequest(const ExecutionContext &Context,
                              const ir::RequestInst &Inst,
                              ProgramState &State) {
  const NodeId Result = State.resolveValue(Inst.Status);
  Aborts.checkRequest(Context, Inst, State, Result);
  if (Inst.Kind == ir::ResourceKind::None)
    trackStatus(Context, State[Result]);
}

void StatusModel::checkUnwrap(const ExecutionContext &Context,
                              const ir::UnwrapInst &Inst, ProgramState &State) {
  const NodeId Status = State.findValueId(State.findPath(Inst.Subject));
  if (Status == NoNode || !State[Status].hasAnyTag(tags::Untested) ||
      State[Status].isZero())
    return;
  Recorder.reportEvent(
      Context, State,
      UntestedUnwrapEvent{.Trace = Context.getTrace(),
                          .Request = getNodeData(State[Status]).MarkerTrace},
      Status);
  // One test would fix the later accesses too, so only the first is reported.
  untrackStatus(State, Status);
}

void StatusModel::checkCursorAccess(const ExecutionContext &Context,
                                    const ir::UnwrapInst &Inst,
                                    ProgramState &State) {
  using enum ResourceFlags;
  const NodeId Cursor = findResource(State, State.resolvePath(Inst.Subject),
                                     ir::ResourceKind::Cursor);
  if (Cursor == NoNode || getResource(State[Cursor]).hasAnyFlag(Escaped))
    return;
  // Each comparison of a cursor with the end marks its stream as used.
  const NodeId Stream = State[Cursor].findEdgeTarget(EdgeLabel::Referent);
  if (Stream == NoNode || getResource(State[Stream]).State != Typestate::Open ||
      getResource(State[Stream])
          .hasAnyFlag(Used | Borrowed | Escaped | Drained | SummaryResource))
    return;
  const NodeId Code =
      State.getOrCreateEdgeTarget(Cursor, ir::PathElement::ErrorCode);
  if (State.findValue(Code))
    return;
  Recorder.reportEvent<UntestedCursorEvent>(Context, State, Stream);
  trackFailedRow(Context, State, Stream, State.getOrCreateValue(Code));
}

void StatusModel::checkInstruction(const ExecutionContext &Context,
                                   ProgramState &State) {
  const ir::Instruction &Inst = Context.getInstruction();
  if (const auto *Request = Inst.getIf<ir::RequestInst>()) {
    evalRequest(Context, *Request, State);
  } else if (const auto *Unwrap = Inst.getIf<ir::UnwrapInst>()) {
    if (Unwrap->Kind == ir::ResourceKind::Cursor)
      checkCursorAccess(Context, *Unwrap, State);
    else
      checkUnwrap(Context, *Unwrap, State);
  } else if (const auto *Abandon = Inst.getIf<ir::AbandonInst>()) {
    if (const NodeId Object = State.findPath(Abandon->Resource);
        Object != NoNode)
      checkObjectRead(State, Object);
  } else if (Inst.is<ir::EscapeInst>()) {
    if (ProgramPoint{&Context.getFunction(), Context.getPoint().Index + 1}
            .getInstruction()
            .is<ir::ThrowInst>())
      AbortModel::checkPreThrow(State);
  } else if (const auto *Catch = Inst.getIf<ir::CatchInst>()) {
    AbortModel::evalCatch(*Catch, State);
  } else if (const auto *Throw = Inst.getIf<ir::ThrowInst>()) {
    // Any clause may receive an exception whose type is unknown.
    if (Throw->Types.empty())
      AbortModel::forgetFailures(State);
  } else if (Inst.is<ir::ApplyInst, ir::ComputeInst, ir::ConvertInst>()) {
    // The result may be tested instead, as in a lookup in a set of codes.
    for (const ir::AccessPath *Operand : Inst.getSourceOperands())
      if (const NodeId Value = State.findValueId(State.findPath(*Operand));
          isRequestStatus(State, Value))
        untrackStatus(State, Value);
  }
}

/// Returns true if the current instruction is the first test of the failed row
/// \p Status in the entry function, and its branch skips the row.
static bool isSkippingTest(const ExecutionContext &Context,
                           const ir::EqualInst &Inst, const HeapNode &Status) {
  const CallTrace *Origin = getNodeData(Status).MarkerTrace;
  return Context.isEntryFunction() && !Inst.RHS &&
         Status.hasAnyTag(tags::Untested) && Origin && !Origin->CalleeTrace &&
         Origin->CallSite.getInstruction().is<ir::AdvanceInst>() &&
         skipsFailedRow(Context.getProgram(), Origin->CallSite,
                        Context.getPoint());
}

/// Updates \p Status on a path that continues after its comparison \p Inst.
static void checkComparedStatus(const ExecutionContext &Context,
                                const ir::EqualInst &Inst, ProgramState &State,
                                NodeId Status) {
  const bool IsSkipped = isSkippingTest(Context, Inst, State[Status]);
  StatusModel::checkRead(State, Status);
  // A join keeps the tag only if both states have it, so a status that is still
  // tracked may be an abort on each of the joined paths.
  if (AbortModel::isAbortExcluded(State[Status]))
    return untrackStatus(State, Status);
  if (isNonZeroValue(&State[Status]))
    AbortModel::recordFailure(State, Status);
  if (IsSkipped) {
    getNodeData(State[Status]).MarkerTrace = Context.getTrace();
    State.setEdge(State.findVariable(ir::ResultVariable), getSkippedLabel(),
                  Status);
  }
}

bool StatusModel::evalTest(ExecutionContext &Context, ProgramState &State,
                           StateList &Successors) {
  const auto FindValue = [&](const ir::AccessPath &Path) {
    return State.findValueId(State.findPath(Path));
  };
  const ir::Instruction &Inst = Context.getInstruction();
  if (const auto *Throw = Inst.getIf<ir::ThrowIfInst>()) {
    const NodeId Status = FindValue(Throw->Condition);
    if (!isRequestStatus(State, Status))
      return false;
    const size_t FirstSuccessor = Successors.size();
    evalThrowIf(Context, *Throw, std::move(State), Successors);
    for (ProgramState &Successor : drop_begin(Successors, FirstSuccessor)) {
      if (Successor.PendingThrow) {
        AbortModel::recordFailure(Successor, Status);
        AbortModel::checkPreThrow(Successor);
      }
      // A handler may test the copy of the status that the exception holds.
      untrackStatus(Successor, Status);
    }
    return true;
  }

  const auto *Equal = Inst.getIf<ir::EqualInst>();
  if (!Equal)
    return false;
  NodeId Status = FindValue(Equal->LHS);
  NodeId Other = FindValue(Equal->RHS);
  if (!isRequestStatus(State, Status))
    std::swap(Status, Other);
  if (!isRequestStatus(State, Status))
    return false;
  // An unknown code may be that of a success, or that of an abort.
  if (Equal->RHS && (Other == NoNode || !State[Other].isInteger())) {
    for (const NodeId Operand : {Status, Other})
      if (isRequestStatus(State, Operand))
        untrackStatus(State, Operand);
    return false;
  }
  const size_t FirstSuccessor = Successors.size();
  evalEqual(Context, *Equal, std::move(State), Successors);
  for (ProgramState &Successor : drop_begin(Successors, FirstSuccessor))
    checkComparedStatus(Context, *Equal, Successor, Status);
  return true;
}

/// Returns true if a caller may take the value at \p Result for a success.
static bool mayReportSuccess(const ir::Function &Body,
                             const ProgramState &State, NodeId Result) {
  const HeapNode *Value = State.findValue(Result);
  switch (Body.Returns) {
    using enum ir::ResultKind;
  case Void:
    return false;
  case Boolean:
    return isNonZeroValue(Value);
  case Status:
    return !isNonZeroValue(Value);
  case StatusWrapper:
  case Optional:
    return !isNonZeroValue(State.findValue(
        State[Result].findEdgeTarget(ir::PathElement::ErrorCode)));
  case Other:
    // A constant may be a sentinel, such as -1 or an empty string.
    return !Value || !Value->isConstant();
  }
  std::unreachable();
}

void StatusModel::checkEndFunction(const ExecutionContext &Context,
                                   ProgramState &State) {
  if (State.PendingThrow)
    return;
  const NodeId Result = State.findVariable(ir::ResultVariable);
  if (Context.isEntryFunction()) {
    if (const NodeId Skipped = State[Result].findEdgeTarget(getSkippedLabel());
        isRequestStatus(State, Skipped) &&
        mayReportSuccess(Context.getBody(), State, Result))
      Recorder.recordEvent(
          SkippedFailureEvent{getNodeData(State[Skipped]).MarkerTrace});
    return;
  }

  // The caller has to test a returned failure again. Without their traces, the
  // failures of different requests are one outcome.
  for (const NodeId Location : State.getSubobjects(Result))
    if (const NodeId Status = State.findValueId(Location);
        isRequestStatus(State, Status) && Status >= State.InputCount) {
      if (isNonZeroValue(&State[Status]))
        State[Status].addTags(tags::Untested);
      getNodeData(State[Status]).MarkerTrace = nullptr;
    }
}

} // namespace spanner_tidy
