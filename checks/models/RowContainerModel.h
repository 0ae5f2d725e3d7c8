//===--- RowContainerModel.h - Containers of rows ---------------*- C++ -*-===//
//
// Whatever is read through a cursor has the tag RowData. A container that
// receives such a value as an element gets the tag ElementPerRow on its own
// value, which copies of the container share. A loop that visits the elements
// of that container one by one is then reported like a loop over rows.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_ROWCONTAINERMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_ROWCONTAINERMODEL_H

#include "checks/models/EventRecorder.h"
#include "checks/symbolic/ExecutionContext.h"
#include "llvm/ADT/ArrayRef.h"

namespace spanner_tidy {

class RowContainerModel {
public:
  explicit RowContainerModel(EventRecorder &Recorder) : Recorder(Recorder) {}

  /// Observes the current instruction.
  /// \returns true if it has also applied the instruction to \p State.
  bool evalInstruction(const ExecutionContext &Context, ProgramState &State);

  /// Passes the tags of \p Operands on to \p Value, which is computed from
  /// them.
  static void checkNewValue(ProgramState &State, NodeId Value,
                            llvm::ArrayRef<NodeId> Operands);

private:
  bool evalInvalidate(const ExecutionContext &Context,
                      const ir::InvalidateInst &Inst, ProgramState &State);
  void checkLoopBound(const ExecutionContext &Context, ProgramState &State,
                      const ir::AccessPath &LHS, const ir::AccessPath &RHS);
  /// Reports that the current instruction runs once for each element of the
  /// container whose value, or size, is \p Value.
  void reportStep(const ExecutionContext &Context, const HeapNode *Value);

  EventRecorder &Recorder;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_ROWCONTAINERMODEL_H
