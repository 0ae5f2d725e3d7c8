//===--- RowStreamModel.h - Row streams, cursors and readers ----*- C++ -*-===//
//
// A row stream can be read once, through cursors that point into it. The
// Referent edge of a cursor leads to its stream, and that of a gRPC reader
// leads to its context.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_ROWSTREAMMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_ROWSTREAMMODEL_H

#include "checks/models/EventRecorder.h"
#include "checks/symbolic/ExecutionContext.h"
#include "llvm/ADT/BitVector.h"

namespace spanner_tidy {

/// The methods that are named after a hook of Model implement that hook.
class RowStreamModel {
public:
  explicit RowStreamModel(EventRecorder &Recorder) : Recorder(Recorder) {}

  void evalBegin(ExecutionContext &Context, const ir::BeginInst &Inst,
                 ProgramState &State);
  void evalAdvance(ExecutionContext &Context, const ir::AdvanceInst &Inst,
                   ProgramState State, StateList &Successors);
  static void evalYield(const ExecutionContext &Context,
                        const ir::YieldInst &Inst, ProgramState &State);
  static void evalCancel(const ir::CancelInst &Inst, ProgramState &State);

  /// Tags the constant \p Value of \p Inst if it selects a whole table.
  static void checkConstant(const ir::SetInst &Inst, HeapNode &Value);
  /// Completes the resource \p Id that \p Inst has created, if it is a row
  /// stream or a reader.
  static void checkCreation(const ir::AcquireInst &Inst, ProgramState &State,
                            NodeId Id);
  /// Reports the release of \p Id if it is a reader that may have unread
  /// messages.
  void checkFinish(const ExecutionContext &Context, const ProgramState &State,
                   NodeId Id);
  /// Reports a standard algorithm that iterates over rows.
  void checkRepeat(const ExecutionContext &Context, const ir::RepeatInst &Inst,
                   ProgramState &State);
  void checkMove(const ExecutionContext &Context, const ir::MoveInst &Inst,
                 ProgramState &State, NodeId Dest, NodeId Value);
  static void checkEscape(ProgramState &State,
                          const llvm::BitVector &EscapedNodes);

  /// Reports \p Cursor, once, if its stream has been moved or destroyed.
  void checkCursorUse(const ExecutionContext &Context, ProgramState &State,
                      NodeId Cursor);
  /// Reports \p Cursor, which outlives the function, if its stream is
  /// destroyed.
  void checkReturnedCursor(const ExecutionContext &Context, ProgramState &State,
                           NodeId Cursor);

  /// Reports that the stream, reader or iterator \p Rows is read.
  void reportAdvance(const ExecutionContext &Context, ProgramState &State,
                     NodeId Rows);

  /// Adds \p Flags to the stream of \p Cursor, if that is known.
  static void addStreamFlags(ProgramState &State, NodeId Cursor,
                             ResourceFlags Flags);
  /// Makes \p Stream a row stream that the current instruction has destroyed.
  static void markDestroyed(const ExecutionContext &Context, HeapNode &Stream);

private:
  void beginStream(const ExecutionContext &Context, const ir::BeginInst &Inst,
                   ProgramState &State, NodeId Stream);
  void beginView(const ExecutionContext &Context, ProgramState &State,
                 NodeId View, NodeId Cursor);
  void advanceCursor(ExecutionContext &Context, const ir::AdvanceInst &Inst,
                     ProgramState State, StateList &Successors);

  EventRecorder &Recorder;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_ROWSTREAMMODEL_H
