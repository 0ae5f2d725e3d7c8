//===--- CommitCallbackModel.h - Callbacks of Client::Commit ----*- C++ -*-===//
//
// The SDK runs a Commit callback with a transaction of its own, and runs it
// again after each abort. The callback must therefore be idempotent, and must
// do its work in that transaction. Its violations are deferred until a call
// chain reaches the Commit.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_COMMITCALLBACKMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_COMMITCALLBACKMODEL_H

#include "checks/models/AbortModel.h"
#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"

namespace spanner_tidy {

class CommitCallbackModel {
public:
  static void evalRunTransaction(ExecutionContext &Context,
                                 const ir::RunTransactionInst &Inst,
                                 AbortModel &Aborts, ProgramState State,
                                 StateList &Successors);
  /// Reports an update of an object that outlives the current attempt.
  static void evalAppend(const ExecutionContext &Context,
                         const ir::AppendInst &Inst, ProgramState &State);
  /// Reports the current instruction if it is the first assignment in the
  /// attempt to a variable that outlives it.
  static void checkAssignment(const ExecutionContext &Context,
                              ProgramState &State);
  /// Reports a request that bypasses or ends the callback's transaction.
  /// \p Client is the location of the client of \p Inst.
  static void checkQuery(const ExecutionContext &Context,
                         const ir::QueryInst &Inst, ProgramState &State,
                         NodeId Client);

  /// Returns true if a Commit callback is running in \p State.
  static bool isInCallback(const ProgramState &State);
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_COMMITCALLBACKMODEL_H
