//===--- CompletionQueueModel.h - Asynchronous readers ----------*- C++ -*-===//
//
// An asynchronous reader learns from a completion queue whether a read has
// succeeded. A synthetic field of the queue holds the pending operation, as a
// cursor whose Referent edge leads to the reader. The reader counts as drained
// from the start of a read until its outcome is seen, so a reader whose queue
// is polled elsewhere is never reported for unread messages.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_COMPLETIONQUEUEMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_COMPLETIONQUEUEMODEL_H

#include "checks/models/RowStreamModel.h"
#include "checks/symbolic/ExecutionContext.h"

namespace spanner_tidy {

class CompletionQueueModel {
public:
  explicit CompletionQueueModel(RowStreamModel &RowStreams)
      : RowStreams(RowStreams) {}

  void evalEnqueue(const ExecutionContext &Context, const ir::EnqueueInst &Inst,
                   ProgramState &State);
  static void evalDequeue(const ir::DequeueInst &Inst, ProgramState State,
                          StateList &Successors);

private:
  RowStreamModel &RowStreams;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_COMPLETIONQUEUEMODEL_H
