//===--- AbortModel.h - Failures within a transaction -----------*- C++ -*-===//
//
// Spanner may abort a read-write transaction at any request, and all of it must
// then run again. This model remembers the latest failure in each transaction,
// and observes what the code does while that failure may be an abort.
//
// A transaction, its row streams and its statuses have weak edges to one node,
// the attempt, which in turn leads to the failure. A callee that receives only
// a status can thus record a failure, and does not see the transaction itself.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_ABORTMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_ABORTMODEL_H

#include "checks/models/EventRecorder.h"
#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"

namespace spanner_tidy {

class AbortModel {
public:
  explicit AbortModel(EventRecorder &Recorder) : Recorder(Recorder) {}

  /// Links \p Result, which is a status or a row stream, to the transaction of
  /// \p Inst. Reports the request if it repeats one that has failed.
  void checkRequest(const ExecutionContext &Context,
                    const ir::RequestInst &Inst, ProgramState &State,
                    NodeId Result);
  /// Reports whether a branch on a failed request starts another attempt.
  void checkBranch(const ExecutionContext &Context, const ProgramState &State,
                   const ir::BasicBlock &Block, bool IsTrue);
  /// Reports \p Outcome of the callback of \p Inst if it hides or invents an
  /// abort. \p Result is the location of the callback's result.
  void checkCallbackOutcome(const ExecutionContext &Context,
                            const ir::RunTransactionInst &Inst,
                            ProgramState &Outcome, NodeId Transaction,
                            NodeId Result);

  /// Records where an error code is written, if a Commit callback is running.
  static void checkConstant(const ExecutionContext &Context,
                            const ir::SetInst &Inst, ProgramState &State,
                            NodeId Value);
  /// Preserves the failures at a `throw`, before its exception escapes.
  static void checkPreThrow(ProgramState &State);
  /// Tracks a failure again that has escaped in the exception of \p Inst.
  static void evalCatch(const ir::CatchInst &Inst, ProgramState &State);
  /// Stops tracking the latest failure of each transaction.
  static void forgetFailures(ProgramState &State);
  /// Returns true if a test has shown that \p Status is not an abort.
  static bool isAbortExcluded(const HeapNode &Status);
  /// Links \p Status to the transaction in which \p Stream is read.
  static void linkRow(ProgramState &State, NodeId Stream, NodeId Status);
  /// Makes \p Status the latest failure of its transaction, if it has one.
  static void recordFailure(ProgramState &State, NodeId Status);
  /// Removes the link from \p Status to its transaction.
  static void unlinkStatus(ProgramState &State, NodeId Status);

private:
  EventRecorder &Recorder;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_ABORTMODEL_H
