//===--- SpannerModel.h - The fixed list of Spanner models ------*- C++ -*-===//
//
// SpannerModel is the one Model that the engine sees. It passes each hook on to
// the models that it concerns.
//
//   ResourceModel         acquisition, use, release and leaks
//   RowStreamModel        row streams, their cursors, and gRPC readers
//   RowContainerModel     containers that hold one element for each row
//   LazyRangeModel        generators and views that run after their creation
//   CompletionQueueModel  the outcomes of asynchronous reads
//   CommitCallbackModel   the callbacks of Client::Commit
//   ConnectionModel       duplicate connections and shared clients
//   OptionsModel          the options of a connection
//   StatusModel           whether the status of a request is tested
//   AbortModel            what follows a failure in a transaction
//   TransactionModeModel  requests that the mode of a transaction rejects
//   ClientContextModel    the reuse and the lifetime of the context of an RPC
//   ForkModel             connections that a child process inherits
//
// They share the node data of NodeAttributes.h and one EventRecorder.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_SPANNERMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_SPANNERMODEL_H

#include "checks/analysis/GlobalWrites.h"
#include "checks/models/AbortModel.h"
#include "checks/models/ClientContextModel.h"
#include "checks/models/CompletionQueueModel.h"
#include "checks/models/ConnectionModel.h"
#include "checks/models/EventRecorder.h"
#include "checks/models/ForkModel.h"
#include "checks/models/LazyRangeModel.h"
#include "checks/models/OptionsModel.h"
#include "checks/models/ResourceModel.h"
#include "checks/models/RowContainerModel.h"
#include "checks/models/RowStreamModel.h"
#include "checks/models/StatusModel.h"
#include "checks/models/SymbolicResults.h"
#include "checks/models/TransactionModeModel.h"
#include "checks/symbolic/Model.h"

namespace spanner_tidy {

class SpannerModel final : public Model {
public:
  /// The events go to \p Recorder, and the other observations to \p Results.
  SpannerModel(GlobalWrites &Writes, EventRecorder &Recorder,
               SymbolicResults &Results)
      : Model(SpannerTagPolicy), Recorder(Recorder),
        IsWholeProgram(Writes.isWholeProgram()),
        Options(Results.OptionsSnapshots),
        Connections(Recorder, Options, Writes, Results.Databases),
        RowStreams(Recorder), RowContainers(Recorder), Queues(RowStreams),
        Resources(Recorder, RowStreams, Connections), Aborts(Recorder),
        Statuses(Recorder, Aborts) {}

  // SpannerModel.cpp

  ModelAttributes joinAttributes(const HeapNode &LHS,
                                 const HeapNode &RHS) const override;
  llvm::hash_code computeSignature(const ProgramState &State,
                                   llvm::ArrayRef<NodeId> Nodes) const override;
  bool haveSameTypestate(const HeapNode &LHS,
                         const HeapNode &RHS) const override;
  std::optional<ModelAttributes>
  joinAlternatives(const HeapNode &LHS, const HeapNode &RHS) const override;
  void stopTracking(ProgramState &State) const override;
  void printAttributes(llvm::raw_ostream &OS,
                       const HeapNode &Node) const override;

  bool evalInstruction(ExecutionContext &Context, ProgramState &State,
                       StateList &Successors) override;
  bool mayInvokeCallable(const ir::Instruction &Inst) const override;
  void checkNewValue(ExecutionContext &Context, ProgramState &State,
                     NodeId Value, llvm::ArrayRef<NodeId> Operands) override;
  void checkEquality(ExecutionContext &Context, ProgramState &State) override;
  void checkBranch(ExecutionContext &Context, ProgramState &State,
                   const ir::BasicBlock &Block, NodeId Condition,
                   bool IsTrue) override;
  void checkOpaqueThrow(ProgramState &State) override;
  void checkImprobablePath(ProgramState &State) override;
  void checkRepeatedCall(ExecutionContext &Context, ProgramState &State,
                         NodeId Element) override;
  void checkThreadStart(ProgramState &State) override;

  void checkMove(ExecutionContext &Context, ProgramState &State, NodeId Dest,
                 NodeId Value, NodeId MovedFrom) override;
  void checkWeakUpdate(ProgramState &State, NodeId Value) const override;
  void checkStoredClosure(ProgramState &State, NodeId Closure) const override;
  void checkFirstInvocation(ProgramState &State, NodeId Closure) const override;
  void checkEscape(ProgramState &State, llvm::ArrayRef<NodeId> Roots,
                   const llvm::BitVector &Escaped) const override;
  bool needsCleanup(const HeapNode &Node) const override;
  void checkDeadValues(ExecutionContext &Context, ProgramState &State,
                       const Reachability &Nodes, DeathReason Reason) override;
  void checkEndFunction(ExecutionContext &Context,
                        ProgramState &State) override;

  // SpannerModelCalls.cpp

  void checkPreCall(ExecutionContext &Context, ProgramState &State) override;
  bool needsCalleeBody(const ExecutionContext &Context,
                       const ProgramState &State,
                       const CallArguments &Arguments) const override;
  CallImportance getImportance(const ProgramState &Input) const override;
  bool needsExceptionPath(const ProgramState &State) const override;
  void evalOpaqueCall(ExecutionContext &Context, ProgramState State,
                      const CallArguments &Arguments,
                      StateList &Successors) override;
  void evalOpaqueDestructor(ExecutionContext &Context, ProgramState &State,
                            NodeId Object) override;
  void abstractCalleeInput(const ExecutionContext &Context,
                           const ProgramState &CallerState,
                           ProgramState &Input) const override;
  void applySummary(ExecutionContext &Context, ProgramState &CallerState,
                    const Summary &CalleeSummary, const Footprint &Call,
                    CallKind Kind) override;
  void applyOutcome(ExecutionContext &Context, const ProgramState &CallerState,
                    const Summary &CalleeSummary, const ProgramState &Outcome,
                    const Footprint &Call, ProgramState &Result) override;

private:
  void evalInPlace(ExecutionContext &Context, ProgramState &State);

  EventRecorder &Recorder;
  const bool IsWholeProgram;
  TransactionModeModel Modes{Recorder};
  ClientContextModel Contexts{Recorder};
  ForkModel Forks{Recorder};
  LazyRangeModel LazyRanges{Recorder};
  OptionsModel Options;
  ConnectionModel Connections;
  RowStreamModel RowStreams;
  RowContainerModel RowContainers;
  CompletionQueueModel Queues;
  ResourceModel Resources;
  AbortModel Aborts;
  StatusModel Statuses;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_SPANNERMODEL_H
