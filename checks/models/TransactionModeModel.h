//===--- TransactionModeModel.h - The mode of a transaction -----*- C++ -*-===//
//
// This model compares what a request needs with the mode of its transaction.
// A string that is known to be DML has a weak edge to a node that says so,
// which a join keeps only if both states have it. The model adds no state.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_TRANSACTIONMODEMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_TRANSACTIONMODEMODEL_H

#include "checks/models/EventRecorder.h"
#include "checks/symbolic/ExecutionContext.h"

namespace spanner_tidy {

class TransactionModeModel {
public:
  explicit TransactionModeModel(EventRecorder &Recorder) : Recorder(Recorder) {}

  void evalRequire(const ExecutionContext &Context, const ir::RequireInst &Inst,
                   const ProgramState &State);
  void evalReplay(const ExecutionContext &Context, const ir::ReplayInst &Inst,
                  const ProgramState &State);

  /// Marks \p Value if it is DML, or a string that starts with DML.
  static void checkNewValue(const ExecutionContext &Context,
                            ProgramState &State, NodeId Value,
                            llvm::ArrayRef<NodeId> Operands);
  /// Forgets the kind of the SQL among \p Operands if the opaque \p Call may
  /// inspect it, since the code may then choose a mode that suits it.
  static void checkOpaqueCall(const ExecutionContext &Context,
                              const ir::CallInst &Call, ProgramState &State,
                              llvm::ArrayRef<NodeId> Operands);

private:
  void reportStatement(const ExecutionContext &Context,
                       const ProgramState &State, NodeId Marker);

  EventRecorder &Recorder;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_TRANSACTIONMODEMODEL_H
