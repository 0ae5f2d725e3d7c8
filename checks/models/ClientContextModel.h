//===--- ClientContextModel.h - The contexts of RPCs ------------*- C++ -*-===//
//
// A context serves one RPC, and must outlive its reader. The start of an RPC
// leaves a marker in a synthetic field of its context, which constructing the
// context again removes.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_CLIENTCONTEXTMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_CLIENTCONTEXTMODEL_H

#include "checks/models/EventRecorder.h"
#include "checks/symbolic/Destructors.h"
#include "checks/symbolic/ExecutionContext.h"

namespace spanner_tidy {

class ClientContextModel {
public:
  explicit ClientContextModel(EventRecorder &Recorder) : Recorder(Recorder) {}

  void evalStartCall(const ExecutionContext &Context,
                     const ir::StartCallInst &Inst, ProgramState &State);

  /// Gives SummaryNode to the markers of the contexts in containers, since one
  /// node stands for all of those.
  static void markElements(ProgramState &State);
  /// Forgets the RPCs of the contexts in a container that \p Inst modifies, or
  /// whose iterator it advances.
  static void checkContainerUpdate(const ir::Instruction &Inst,
                                   ProgramState &State);
  /// Forgets the RPCs of the contexts that an opaque call has returned in
  /// \p Result, which may be new although the call has no side effect.
  static void checkOpaqueResult(ProgramState &State, NodeId Result);
  /// Forgets the RPCs of the contexts that opaque code may replace.
  static void checkEscape(ProgramState &State, llvm::ArrayRef<NodeId> Roots,
                          const llvm::BitVector &Escaped);

  /// Flags each unfinished reader whose context has died.
  static void checkDeadValues(const ExecutionContext &Context,
                              ProgramState &State, const Reachability &Nodes,
                              DeathReason Reason);

private:
  EventRecorder &Recorder;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_CLIENTCONTEXTMODEL_H
