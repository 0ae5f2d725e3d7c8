//===--- RowStreamModel.cpp - Row streams, cursors and readers ------------===//

#include "checks/models/RowStreamModel.h"
#include "checks/models/SqlQuery.h"
#include "checks/models/StatusModel.h"
#include "checks/symbolic/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include <optional>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;
using ir::ResourceKind;
using enum ResourceFlags;

static NodeId findReferent(const ProgramState &State, NodeId Id) {
  return State[Id].findEdgeTarget(EdgeLabel::Referent);
}

void RowStreamModel::addStreamFlags(ProgramState &State, NodeId Cursor,
                                    ResourceFlags Flags) {
  if (const NodeId Stream = findReferent(State, Cursor); Stream != NoNode)
    getResource(State[Stream]).Flags |= Flags;
}

void RowStreamModel::markDestroyed(const ExecutionContext &Context,
                                   HeapNode &Stream) {
  const CallTrace *Trace = Context.getTrace();
  setResource(Stream, {.Kind = ResourceKind::RowStream,
                       .State = Typestate::Destroyed,
                       .Origin = Trace,
                       .LastTransition = Trace});
}

void RowStreamModel::checkConstant(const ir::SetInst &Inst, HeapNode &Value) {
  if (Inst.IsUnbounded || selectsWholeTable(Inst.String))
    Value.addTags(tags::Unbounded);
}

/// Returns true if the row stream that \p Inst creates reads a whole table in a
/// read-write transaction.
static bool readsWholeTable(const ir::AcquireInst &Inst, ProgramState &State) {
  if (!Inst.getTransaction() || !Inst.getSelection())
    return false;
  const NodeId Transaction =
      findResource(State, State.resolvePath(Inst.getTransaction()),
                   ResourceKind::Transaction);
  const HeapNode *Selection =
      State.findValue(State.resolvePath(Inst.getSelection()));
  if (Transaction == NoNode ||
      getResource(State[Transaction]).hasAnyFlag(Borrowed) || !Selection ||
      !Selection->hasAnyTag(tags::Unbounded))
    return false;
  // The options must be known, and must not set a row limit.
  const NodeId Options = State.resolvePath(Inst.getReadOptions());
  const HeapNode *OptionsValue = State.findValue(Options);
  return OptionsValue && OptionsValue->isConstant() &&
         none_of(Inst.RowLimitFields, [&](PathElement Field) {
           return State[Options].hasEdge(Field);
         });
}

void RowStreamModel::checkCreation(const ir::AcquireInst &Inst,
                                   ProgramState &State, NodeId Id) {
  if (Inst.Kind == ResourceKind::RowStream && readsWholeTable(Inst, State))
    getResource(State[Id]).Flags |= ReadsWholeTable;
  else if (Inst.Kind == ResourceKind::Reader && Inst.getContext())
    State.setEdge(Id, EdgeLabel::Referent,
                  State.resolvePath(Inst.getContext()));
}

void RowStreamModel::evalCancel(const ir::CancelInst &Inst,
                                ProgramState &State) {
  State[State.resolvePath(Inst.Context)].addTags(tags::Cancelled);
}

void RowStreamModel::checkFinish(const ExecutionContext &Context,
                                 const ProgramState &State, NodeId Id) {
  const Resource &Reader = getResource(State[Id]);
  const NodeId ClientContext = findReferent(State, Id);
  if (Reader.Kind == ResourceKind::Reader && !Reader.isReleased() &&
      ClientContext != NoNode &&
      !Reader.hasAnyFlag(Drained | Escaped | SummaryResource) &&
      !State[ClientContext].hasAnyTag(tags::Cancelled))
    Recorder.reportEvent<FinishBeforeDrainEvent>(Context, State, Id);
}

void RowStreamModel::checkEscape(ProgramState &State,
                                 const BitVector &EscapedNodes) {
  // Opaque code may cancel a context, and may advance a cursor to its end.
  for (const NodeId Id : State.getNodeIds()) {
    const Resource &Subject = getResource(State[Id]);
    if (Subject.Kind == ResourceKind::Reader) {
      if (const NodeId ClientContext = findReferent(State, Id);
          ClientContext != NoNode && EscapedNodes[ClientContext])
        State[ClientContext].addTags(tags::Cancelled);
    } else if (Subject.Kind == ResourceKind::Cursor &&
               Subject.hasAnyFlag(Escaped)) {
      addStreamFlags(State, Id, Drained | Advanced);
      if (const NodeId Stream = findReferent(State, Id); Stream != NoNode)
        getResource(State[Stream]).Flags &= ~ReadsWholeTable;
    }
  }
}

/// Returns the innermost member on \p Path, if \p Path starts at an object that
/// outlives the function. Returns the null element otherwise.
static PathElement findNonLocalMember(const ir::AccessPath &Path) {
  if (Path.Root >= ir::getParameterVariable(0))
    return {};
  for (const PathElement Element : reverse(Path.Elements))
    if (Element.isMember())
      return Element;
  return {};
}

void RowStreamModel::checkMove(const ExecutionContext &Context,
                               const ir::MoveInst &Inst, ProgramState &State,
                               NodeId Dest, NodeId Value) {
  const auto IsRowStream = [&](NodeId Id) {
    return getResource(State[Id]).Kind == ResourceKind::RowStream;
  };
  if (const PathElement Container = findNonLocalMember(Inst.Dest);
      Container.isMember() &&
      State[Dest].hasAnyAttribute(ValueAttributes::SummaryNode)) {
    const BitVector Moved = State.computeReachableSet(Value);
    for (const unsigned Id : Moved.set_bits())
      if (IsRowStream(Id))
        Recorder.reportEvent(
            Context, State,
            AppendedToMemberEvent{{Context.getTrace(), getResource(State[Id])},
                                  Container},
            Id);
  }
  if (Inst.IsElided || !IsRowStream(Value))
    return;

  // The existing cursors point into the object that the stream has left.
  NodeId OldStream = NoNode;
  for (const NodeId Id : State.getNodeIds()) {
    if (findReferent(State, Id) != Value)
      continue;
    if (OldStream == NoNode) {
      OldStream = State.addNode(ValueAttributes::MovedFrom);
      markDestroyed(Context, State[OldStream]);
    }
    State.setEdge(Id, EdgeLabel::Referent, OldStream);
  }
}

void RowStreamModel::checkCursorUse(const ExecutionContext &Context,
                                    ProgramState &State, NodeId Cursor) {
  const NodeId Stream = findReferent(State, Cursor);
  Resource &Subject = getResource(State[Cursor]);
  if (Stream == NoNode ||
      getResource(State[Stream]).State != Typestate::Destroyed ||
      Subject.hasAnyFlag(SuppressUseAfterRelease))
    return;
  DanglingIteratorEvent Use{
      {Context.getTrace(), Subject},
      getResource(State[Stream]).LastTransition,
      State[Stream].hasAnyAttribute(ValueAttributes::MovedFrom)};
  Use.Subject.LastTransition = nullptr;
  Recorder.reportEvent(Context, State, Use, Cursor);
  Subject.Flags |= SuppressUseAfterRelease;
}

void RowStreamModel::checkReturnedCursor(const ExecutionContext &Context,
                                         ProgramState &State, NodeId Cursor) {
  // After a move, only an actual use of the cursor is reported.
  if (const NodeId Stream = findReferent(State, Cursor);
      Stream != NoNode &&
      !State[Stream].hasAnyAttribute(ValueAttributes::MovedFrom))
    checkCursorUse(Context, State, Cursor);
}

void RowStreamModel::checkRepeat(const ExecutionContext &Context,
                                 const ir::RepeatInst &Inst,
                                 ProgramState &State) {
  if (!Inst.getRange())
    return;
  const NodeId Cursor = findResource(State, State.resolvePath(Inst.getRange()),
                                     ResourceKind::Cursor);
  if (Cursor == NoNode)
    return;
  checkCursorUse(Context, State, Cursor);
  Recorder.recordEvent(RowLoopEvent{{.Trace = Context.getTrace()}});
}

void RowStreamModel::beginStream(const ExecutionContext &Context,
                                 const ir::BeginInst &Inst, ProgramState &State,
                                 NodeId Stream) {
  Resource &Rows = getResource(State[Stream]);
  if (Rows.State == Typestate::Open &&
      !Rows.hasAnyFlag(SuppressUseAfterRelease | SummaryResource)) {
    Recorder.reportEvent<BegunTwiceEvent>(Context, State, Stream);
    Rows.Flags |= SuppressUseAfterRelease;
  }
  Rows.State = Typestate::Open;
  Rows.LastTransition = Context.getTrace();
  if (Inst.DrainsStream)
    Rows.Flags |= Drained;
}

void RowStreamModel::beginView(const ExecutionContext &Context,
                               ProgramState &State, NodeId View,
                               NodeId Cursor) {
  checkCursorUse(Context, State, View);
  Resource &ViewState = getResource(State[View]);
  getResource(State[Cursor]).Flags = ViewState.Flags & SuppressUseAfterRelease;
  // Each `begin()` of a view returns the position of the stream's first row.
  if (const NodeId Stream = findReferent(State, View);
      Stream != NoNode && ViewState.hasAnyFlag(Used)) {
    const Resource &Rows = getResource(State[Stream]);
    if (Rows.hasAnyFlag(Advanced) &&
        !Rows.hasAnyFlag(SuppressUseAfterRelease | SummaryResource))
      Recorder.reportEvent<BegunTwiceEvent>(Context, State, Stream);
  }
  ViewState.Flags |= Used;
}

static NodeId createCursor(const ExecutionContext &Context,
                           ProgramState &State) {
  const NodeId Cursor =
      State.addNode(ValueAttributes::LoopVariant, tags::RowData);
  setResource(State[Cursor], {.Kind = ResourceKind::Cursor,
                              .State = Typestate::Open,
                              .Origin = Context.getTrace()});
  return Cursor;
}

void RowStreamModel::evalYield(const ExecutionContext &Context,
                               const ir::YieldInst &Inst, ProgramState &State) {
  const NodeId Rows = findResource(State, State.resolvePath(Inst.Rows));
  if (Rows == NoNode ||
      findResource(State, State.resolvePath(Inst.Dest)) != NoNode)
    return;
  // The frame of the generator keeps any other stream alive.
  const NodeId Cursor = createCursor(Context, State);
  if (const NodeId Stream = findReferent(State, Rows); Stream != NoNode)
    for (const ir::AccessPath &Reference : Inst.References)
      if (findResource(State, State.resolvePath(Reference)) == Stream)
        State.setEdge(Cursor, EdgeLabel::Referent, Stream);
  writeValue(State, Inst.Dest, Cursor);
}

void RowStreamModel::evalBegin(ExecutionContext &Context,
                               const ir::BeginInst &Inst, ProgramState &State) {
  const NodeId Source = State.resolvePath(Inst.Stream);
  const NodeId View = findResource(State, Source, ResourceKind::Cursor);
  if (Inst.IsOnlyIfTracked && View == NoNode)
    return;
  const NodeId Cursor = createCursor(Context, State);
  NodeId Stream = NoNode;
  if (View != NoNode) {
    Stream = findReferent(State, View);
    // A generator first uses its stream when its own cursor is tested.
    if (!Inst.IsOnlyIfTracked)
      beginView(Context, State, View, Cursor);
  } else {
    Stream = findOrBorrowResource(State, Source, ResourceKind::RowStream,
                                  Typestate::Unused, Context.getTrace());
    if (Stream != NoNode)
      beginStream(Context, Inst, State, Stream);
  }
  if (Stream != NoNode)
    State.setEdge(Cursor, EdgeLabel::Referent, Stream);
  writeValue(State, Inst.Dest, Cursor);
}

void RowStreamModel::reportAdvance(const ExecutionContext &Context,
                                   ProgramState &State, NodeId Rows) {
  Resource &Subject = getResource(State[Rows]);
  if (Subject.hasAnyFlag(Idle))
    Recorder.reportEvent<ResumedEvent>(Context, State, Rows);
  Subject.Flags &= ~Idle;
  if (Subject.requiresRelease())
    Recorder.reportEvent<UsedEvent>(Context, State, Rows);
  if (!Subject.hasAnyFlag(SummaryResource))
    Recorder.reportEvent<AdvancedEvent>(Context, State, Rows);
  Subject.Flags |= Used;
}

/// Appends \p State, with \p HasMoreRows as the result of \p Inst.
static void addSuccessor(const ir::AdvanceInst &Inst, ProgramState State,
                         bool HasMoreRows, StateList &Successors) {
  writeValue(State, Inst.Dest, State.addInteger(HasMoreRows != Inst.IsNegated));
  Successors.push_back(std::move(State));
}

/// Opens the transaction in a field of \p Reader, if its request has begun one.
/// That has happened only once a message has arrived.
static void openInlineTransaction(ProgramState &State, NodeId Reader) {
  for (const NodeId Field : State.getSubobjects(Reader)) {
    const NodeId Id = findResource(State, Field, ResourceKind::Transaction);
    if (Id == NoNode || getResource(State[Id]).State != Typestate::Unused)
      continue;
    getResource(State[Id]).State = Typestate::Open;
    getResource(State[Id]).Flags |= Used;
  }
}

/// Returns the index of the call that has initialized the variable of \p Reader
/// with a smart pointer, if nothing else assigns that variable.
static std::optional<uint32_t> findOwningCall(const ir::Function &Body,
                                              const ir::AccessPath &Reader) {
  if (!Reader || Body.getVariableKind(Reader.Root) != ir::VariableKind::Local ||
      !Reader.endsWith(PathElement::Deref) ||
      !all_of(drop_end(Reader.Elements), [](PathElement Element) {
        return Element == PathElement::Payload;
      }))
    return std::nullopt;
  ir::AccessPath Initializer;
  for (const ir::Instruction &Inst : Body.Instructions)
    if (Inst.is<ir::BindInst, ir::CopyInst, ir::MoveInst>() &&
        Inst.getPrimaryOperand().isVariable(Reader.Root)) {
      if (!Inst.is<ir::BindInst>() || Initializer)
        return std::nullopt;
      Initializer = Inst.getSourceOperand(0);
    }
  // A raw pointer is copied into its variable, and an object is bound to it.
  for (const auto [Index, Inst] : enumerate(Body.Instructions))
    if (const auto *Call = Inst.getIf<ir::CallInst>();
        Call && Initializer && Call->Dest == Initializer)
      return static_cast<uint32_t>(Index);
  return std::nullopt;
}

/// Makes the reader of \p Inst a resource of the current function, if an opaque
/// call has returned it to a local owner.
static void adoptReader(const ExecutionContext &Context,
                        const ir::AdvanceInst &Inst, ProgramState &State) {
  const NodeId Reader = State.resolvePath(Inst.Resource);
  if (findResource(State, Reader) != NoNode || State[Reader].isConstant() ||
      State[Reader].hasAlternatives())
    return;
  const std::optional<uint32_t> CallIndex =
      findOwningCall(Context.getBody(), Inst.Resource);
  const ProgramPoint Call{&Context.getFunction(), CallIndex.value_or(0)};
  if (!CallIndex || !Context.getProgram().getCallTargets(Call).empty())
    return;
  State[Reader].Kind = ValueKind::NonZero;
  State[Reader].Attributes &= ~ValueAttributes::External;
  setResource(State[Reader],
              {.Kind = ResourceKind::Reader,
               .State = Typestate::Open,
               .Origin = Context.getProgram().getCallTrace(Call)});
}

void RowStreamModel::evalAdvance(ExecutionContext &Context,
                                 const ir::AdvanceInst &Inst,
                                 ProgramState State, StateList &Successors) {
  if (Inst.Kind == ResourceKind::Cursor)
    return advanceCursor(Context, Inst, std::move(State), Successors);
  if (Inst.Kind == ResourceKind::Reader)
    adoptReader(Context, Inst, State);
  const NodeId Rows =
      findOrBorrowResource(State, State.resolvePath(Inst.Resource), Inst.Kind,
                           Typestate::Open, Context.getTrace());
  if (Rows == NoNode)
    return Successors.push_back(std::move(State));
  reportAdvance(Context, State, Rows);

  Resource &Subject = getResource(State[Rows]);
  // The result for a user-defined iterator comes from the call of its method.
  if (Inst.Kind == ResourceKind::Iterator) {
    if (Subject.isDefinitelyReleased()) {
      Recorder.reportEvent<UseAfterReleaseEvent>(Context, State, Rows);
      Subject.Flags |= SuppressUseAfterRelease;
    }
    return Successors.push_back(std::move(State));
  }
  if (!Subject.hasAnyFlag(Drained) || Subject.hasAnyFlag(SummaryResource)) {
    addSuccessor(Inst, State, /*HasMoreRows=*/true, Successors);
    openInlineTransaction(Successors.back(), Rows);
  }
  Subject.Flags |= Drained;
  addSuccessor(Inst, std::move(State), /*HasMoreRows=*/false, Successors);
}

void RowStreamModel::advanceCursor(ExecutionContext &Context,
                                   const ir::AdvanceInst &Inst,
                                   ProgramState State, StateList &Successors) {
  NodeId Cursor = findResource(State, State.resolvePath(Inst.OtherCursor),
                               ResourceKind::Cursor);
  if (Cursor == NoNode) {
    const NodeId Location = State.resolvePath(Inst.Resource);
    Cursor = Inst.IsOnlyIfTracked
                 ? findResource(State, Location, ResourceKind::Cursor)
                 : findOrBorrowResource(State, Location, ResourceKind::Cursor,
                                        Typestate::Open, Context.getTrace());
  }
  if (Cursor == NoNode)
    return Successors.push_back(std::move(State));
  checkCursorUse(Context, State, Cursor);
  // Without a live stream, the cursor itself records the progress.
  NodeId Stream = findReferent(State, Cursor);
  if (Stream == NoNode || !isResource(State[Stream]) ||
      getResource(State[Stream]).isReleased())
    Stream = Cursor;
  reportAdvance(Context, State, Stream);

  const Resource Rows = getResource(State[Stream]);
  // Opaque code that has received the cursor may also have left rows unread.
  const bool MayBeAnotherStream =
      Rows.hasAnyFlag(SummaryResource | SuppressUseAfterRelease) ||
      getResource(State[Cursor]).hasAnyFlag(SuppressUseAfterRelease);
  if (Rows.hasAnyFlag(Exhausted) && !MayBeAnotherStream)
    return addSuccessor(Inst, std::move(State), /*HasMoreRows=*/false,
                        Successors);
  // A cursor that has not moved since its last test gives the same result.
  const NodeId RowStatus =
      State.getOrCreateEdgeTarget(Cursor, PathElement::ErrorCode);
  if (const HeapNode *Status = State.findValue(RowStatus);
      Status && Status->hasAnyAttribute(ValueAttributes::Proven))
    return addSuccessor(Inst, std::move(State), /*HasMoreRows=*/true,
                        Successors);

  // A row, an error or the end comes next. Only the end can follow an error.
  if (!Rows.hasAnyFlag(Drained) || MayBeAnotherStream)
    for (const bool IsError : {false, true}) {
      ProgramState RowState = State;
      const NodeId Status = RowState.addNode(ValueAttributes::Proven);
      RowState[Status].Kind = IsError ? ValueKind::NonZero : ValueKind::Integer;
      RowState.setValue(RowStatus, Status);
      if (IsError)
        getResource(RowState[Stream]).Flags |= Drained;
      // The elements of another range need not have a status.
      if (IsError && !Inst.IsOnlyIfTracked)
        StatusModel::trackFailedRow(Context, RowState, Stream, Status);
      addSuccessor(Inst, std::move(RowState), /*HasMoreRows=*/true, Successors);
    }
  getResource(State[Stream]).Flags |= Drained | Exhausted;
  addSuccessor(Inst, std::move(State), /*HasMoreRows=*/false, Successors);
}

} // namespace spanner_tidy
