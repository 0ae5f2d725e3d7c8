//===--- ForkModel.h - Connections across a fork ----------------*- C++ -*-===//
//
// The child of a `fork` inherits the state of gRPC, but none of its threads.
// The path of a child has a marker until its first use of Spanner, so every
// connection that is alive at that use was opened by the parent.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_FORKMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_FORKMODEL_H

#include "checks/models/EventRecorder.h"
#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/Footprint.h"

namespace spanner_tidy {

class ForkModel {
public:
  explicit ForkModel(EventRecorder &Recorder) : Recorder(Recorder) {}

  /// Marks \p Child, which is the state of the child process of \p Inst.
  static void checkFork(const ExecutionContext &Context,
                        const ir::ForkInst &Inst, ProgramState &Child);
  /// Reports the current instruction if it is a child's first use of Spanner.
  void checkInstruction(const ExecutionContext &Context, ProgramState &State);

  /// Returns true if the current call, in a child, may be one that never
  /// returns. The code after it would then be that of the parent.
  static bool mayEndChild(const ExecutionContext &Context,
                          const ProgramState &State);
  /// Stops following a child that makes such a call to an opaque function.
  static void checkOpaqueCall(const ExecutionContext &Context,
                              ProgramState &State);

  /// Reports \p Use, which a callee has deferred, if its caller has a
  /// connection that the callee did not receive.
  void propagateEvent(const ExecutionContext &Context,
                      const ProgramState &State, const Footprint &Call,
                      UseAfterForkEvent Use);

private:
  void reportUse(const ExecutionContext &Context, const UseAfterForkEvent &Use);

  EventRecorder &Recorder;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_FORKMODEL_H
