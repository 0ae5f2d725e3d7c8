//===--- ConnectionModel.h - The identity of connections --------*- C++ -*-===//
//
// Two connections are duplicates if they are opened with equal arguments in one
// process. Code that is not followed may rewrite the name of a database between
// them, so this model also invalidates the variables that such code may write.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_CONNECTIONMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_CONNECTIONMODEL_H

#include "checks/analysis/GlobalWrites.h"
#include "checks/models/EventRecorder.h"
#include "checks/models/OptionsModel.h"
#include "checks/symbolic/ExecutionContext.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

namespace spanner_tidy {

class ConnectionModel {
public:
  ConnectionModel(EventRecorder &Recorder, OptionsModel &Options,
                  GlobalWrites &Writes, DatabaseNameMap &Databases)
      : Recorder(Recorder), Options(Options), Writes(Writes),
        Databases(Databases) {}

  // ConnectionModel.cpp: creation and use.

  /// Returns the flags of the connection that \p Inst opens in \p State.
  static ResourceFlags getCreationFlags(const ir::AcquireInst &Inst,
                                        const ProgramState &State);
  /// Records the arguments of the connection that \p Inst has opened with
  /// \p Flags, and reports it if an earlier one had the same.
  void checkCreation(const ExecutionContext &Context,
                     const ir::AcquireInst &Inst, ProgramState &State,
                     ResourceFlags Flags);
  /// Remembers the string of \p Inst, which may be part of a database name.
  void checkConstant(const ir::SetInst &Inst, const HeapNode &Value);
  /// Reports a request on the client at \p Client if other threads use it too.
  void checkQuery(const ExecutionContext &Context, const ProgramState &State,
                  NodeId Client);
  /// A child process cannot use the connections of its parent.
  static void evalFork(const ir::ForkInst &Inst, ProgramState State,
                       StateList &Successors);

  // ConnectionInputs.cpp: invalidation. These do nothing in a function that
  // cannot open a connection.

  /// Invalidates the globals that the current call may write.
  void invalidateGlobals(const ExecutionContext &Context, ProgramState &State);
  /// Invalidates the string that the current instruction modifies through an
  /// iterator, a reference or a pointer to its characters.
  void checkAssignment(const ExecutionContext &Context,
                       ProgramState &State) const;
  /// Records that the opaque \p Call may keep the address of a variable in its
  /// object or in \p Result, as `BindColumn(name)` and `name.begin()` do.
  void bindVariables(const ExecutionContext &Context, const ir::CallInst &Call,
                     ProgramState &State, const CallArguments &Arguments,
                     NodeId Result) const;
  /// Invalidates the variables that are bound to the \p Operands of an opaque
  /// call, and those that the members of \p Object point to. \p Object may be
  /// NoNode.
  void invalidateBoundVariables(const ExecutionContext &Context,
                                ProgramState &State,
                                llvm::ArrayRef<NodeId> Operands,
                                NodeId Object) const;

private:
  void recordDatabaseName(const ExecutionContext &Context, ProgramState &State,
                          const ir::AccessPath &Database);

  EventRecorder &Recorder;
  OptionsModel &Options;
  GlobalWrites &Writes;
  DatabaseNameMap &Databases;
  /// The string constants, by the data of their values.
  llvm::DenseMap<int64_t, llvm::StringRef> Strings;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_CONNECTIONMODEL_H
