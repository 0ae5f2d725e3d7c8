//===--- ResourceModel.h - Acquisition, use and release ---------*- C++ -*-===//
//
// This model runs the typestate machine of Resource.h, and reports how the
// lifetime of each resource ends. When opaque code may have released a
// resource, it suppresses the leak: the analysis reports only what it can show.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_RESOURCEMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_RESOURCEMODEL_H

#include "checks/models/ConnectionModel.h"
#include "checks/models/EventRecorder.h"
#include "checks/models/RowStreamModel.h"
#include "checks/symbolic/Destructors.h"
#include "checks/symbolic/ExecutionContext.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace spanner_tidy {

/// The methods that are named after a hook of Model implement that hook.
class ResourceModel {
public:
  ResourceModel(EventRecorder &Recorder, RowStreamModel &RowStreams,
                ConnectionModel &Connections)
      : Recorder(Recorder), RowStreams(RowStreams), Connections(Connections) {}

  // ResourceModel.cpp: instructions.

  void evalAcquire(ExecutionContext &Context, const ir::AcquireInst &Inst,
                   ProgramState State, StateList &Successors);
  void evalUse(ExecutionContext &Context, const ir::UseInst &Inst,
               ProgramState &State);
  void evalRelease(ExecutionContext &Context, const ir::ReleaseInst &Inst,
                   ProgramState State, StateList &Successors);
  void evalAbandon(ExecutionContext &Context, const ir::AbandonInst &Inst,
                   ProgramState &State);
  static void evalRecommit(ProgramState &State);
  void evalWait(const ExecutionContext &Context, const ir::WaitInst &Inst,
                ProgramState &State);

  /// Reports that the entry function has acquired \p Id, if that is a
  /// connection or a session.
  void reportAcquisition(const ExecutionContext &Context,
                         const ProgramState &State, NodeId Id);

  /// Reports the transactions and row streams, other than \p Excluded, that are
  /// active during a blocking call. \p FindBlockingCall returns the trace to
  /// that call, or null. It is called only if there is such a resource.
  void
  checkBlockingCall(const ExecutionContext &Context, ProgramState &State,
                    llvm::function_ref<const CallTrace *()> FindBlockingCall,
                    llvm::ArrayRef<NodeId> Excluded = {});

  // ResourceLifetime.cpp: escapes, failures and the end of a lifetime.

  void checkDeadValues(const ExecutionContext &Context, ProgramState &State,
                       const Reachability &Nodes, DeathReason Reason);
  void checkEndFunction(const ExecutionContext &Context, ProgramState &State);
  static void checkEscape(ProgramState &State, llvm::ArrayRef<NodeId> Roots,
                          const llvm::BitVector &EscapedNodes);
  static void checkBranch(const ExecutionContext &Context, ProgramState &State,
                          const ir::BasicBlock &Block, NodeId Condition,
                          bool IsTrue);

  /// Records that a transaction has been aborted, which makes a rollback
  /// unnecessary.
  static void assumeAborted(ProgramState &State);

  /// Records that the string \p Text contains the name of each open session or
  /// transaction that one of \p Operands is or contains. The string then keeps
  /// them reachable, so returning or storing it transfers their ownership.
  static void embedResourceNames(ProgramState &State, NodeId Text,
                                 llvm::ArrayRef<NodeId> Operands);

private:
  void attemptAcquisition(ExecutionContext &Context,
                          const ir::AcquireInst &Inst, ProgramState State,
                          ResourceFlags Flags, StateList &Successors);
  void createResource(ExecutionContext &Context, const ir::AcquireInst &Inst,
                      ProgramState &State, ResourceFlags Flags);
  bool checkUseAfterMove(const ExecutionContext &Context, ProgramState &State,
                         NodeId Location, ir::ResourceKind Kind);
  NodeId findReleasedResource(const ExecutionContext &Context,
                              const ir::ReleaseInst &Inst, ProgramState &State);
  void reportDeath(const ExecutionContext &Context, const ProgramState &State,
                   NodeId Id, const Reachability &Nodes, DeathReason Reason);

  EventRecorder &Recorder;
  RowStreamModel &RowStreams;
  ConnectionModel &Connections;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_RESOURCEMODEL_H
