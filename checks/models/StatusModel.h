//===--- StatusModel.h - The statuses of requests and rows ------*- C++ -*-===//
//
// This model tags the status of each request, and reports code that relies on a
// success for which it has not tested. It splits no state of its own: a status
// stays unknown until the program tests it, and loses its tags on a path on
// which it cannot be an abort, such as that of a success.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_STATUSMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_STATUSMODEL_H

#include "checks/models/AbortModel.h"
#include "checks/models/EventRecorder.h"
#include "llvm/ADT/BitVector.h"

namespace spanner_tidy {

class StatusModel {
public:
  StatusModel(EventRecorder &Recorder, AbortModel &Aborts)
      : Recorder(Recorder), Aborts(Aborts) {}

  /// Evaluates the current instruction if it tests the status of a request.
  /// \returns true if it has consumed \p State and appended to \p Successors.
  static bool evalTest(ExecutionContext &Context, ProgramState &State,
                       StateList &Successors);
  /// Observes any other instruction, before it is evaluated.
  void checkInstruction(const ExecutionContext &Context, ProgramState &State);
  /// Reports a return after a skipped failure, and hands a returned status to
  /// the caller.
  void checkEndFunction(const ExecutionContext &Context, ProgramState &State);

  /// Starts tracking \p Status, which is that of a failed row of \p Stream.
  static void trackFailedRow(const ExecutionContext &Context,
                             ProgramState &State, NodeId Stream, NodeId Status);
  /// Starts tracking the status of \p Element, which an algorithm passes to its
  /// callback, if it is a row of a stream.
  static void trackRepeatedRow(const ExecutionContext &Context,
                               ProgramState &State, NodeId Element);
  /// Records that a call that cannot keep \p Value, such as a log, reads it.
  static void checkRead(ProgramState &State, NodeId Value);
  /// The same, for each status in the location \p Object.
  static void checkObjectRead(ProgramState &State, NodeId Object);
  /// Stops tracking the statuses in \p Escaped, which opaque code may test.
  static void checkEscape(ProgramState &State, const llvm::BitVector &Escaped);

private:
  void evalRequest(const ExecutionContext &Context, const ir::RequestInst &Inst,
                   ProgramState &State);
  void checkUnwrap(const ExecutionContext &Context, const ir::UnwrapInst &Inst,
                   ProgramState &State);
  void checkCursorAccess(const ExecutionContext &Context,
                         const ir::UnwrapInst &Inst, ProgramState &State);

  EventRecorder &Recorder;
  AbortModel &Aborts;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_STATUSMODEL_H
