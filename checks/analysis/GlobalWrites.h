//===--- GlobalWrites.h - Calls that may modify a global --------*- C++ -*-===//
//
// Two connections are to the same database only if no code between them can
// write the variables that hold its name. The symbolic executor does not follow
// every call, so it asks this analysis what a call may write.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_GLOBALWRITES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_GLOBALWRITES_H

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/UseIndex.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <optional>
#include <vector>

namespace spanner_tidy {

/// The enumerators are ordered by certainty.
enum class WriteKind : uint8_t {
  None,
  Possible, ///< Opaque code, or code that takes its address, may write it.
  Visible,  ///< A function whose body is known writes it.
};

/// Returns how \p Inst may write its operand \p Operand.
WriteKind classifyOperand(const ir::Instruction &Inst,
                          const ir::AccessPath &Operand);

class GlobalWrites {
public:
  GlobalWrites(const Program &Prog, const CallGraph &Calls,
               DependencyRecorder &Dependencies, bool IsWholeProgram);
  /// Creates an analysis for another thread, which shares with \p Other what is
  /// known about the whole program.
  GlobalWrites(const GlobalWrites &Other, DependencyRecorder &Dependencies)
      : Prog(Other.Prog), Dependencies(Dependencies),
        IsWholeProgram(Other.IsWholeProgram), MayConnect(Other.MayConnect),
        IsDefined(Other.IsDefined), Writers(Other.Writers) {}

  bool isWholeProgram() const { return IsWholeProgram; }
  /// Returns true if \p Function opens a connection, at any depth.
  bool mayConnect(const LinkedFunction &Function) const {
    return MayConnect[Function.Index];
  }
  /// Returns how the callees of \p Call, at any depth, may write \p Global.
  WriteKind getWriteKind(ProgramPoint Call, ir::PathElement Global);
  /// Returns a hash of all that getWriteKind knows about the global variable in
  /// \p Path from functions other than the callees. It is 0 for other paths.
  uint64_t hashWriters(const ir::AccessPath &Path);

  /// Returns and resets the globals for which getWriteKind has resolved a
  /// virtual call. Those answers require requestCallersOfWriters.
  std::vector<ir::PathElement> takeResolvedGlobals() {
    return ResolvedGlobals.takeVector();
  }
  /// Requests the code that may lead from an override to a write of \p Global.
  void requestCallersOfWriters(ir::PathElement Global);

private:
  /// The functions that a call reaches.
  struct CalleeSet {
    llvm::DenseSet<const LinkedFunction *> Functions;
    /// The callees in user code that have no body.
    llvm::DenseSet<ir::FunctionId> OpaqueCallees;
    bool HasVirtualCall = false;
  };
  using Writer = std::pair<const LinkedFunction *, WriteKind>;
  using WriterMap = llvm::DenseMap<ir::PathElement, std::vector<Writer>>;

  WriterMap findWriters() const;
  llvm::ArrayRef<Writer> getWriters(ir::PathElement Global);
  const CalleeSet &getCallees(ProgramPoint Call);
  llvm::ArrayRef<const LinkedFunction *>
  getCallersOfWriters(ir::PathElement Global);

  const Program &Prog;
  DependencyRecorder &Dependencies;
  const bool IsWholeProgram;
  llvm::BitVector MayConnect;
  /// For each non-const global, whether some module defines it.
  llvm::DenseMap<ir::PathElement, bool> IsDefined;
  /// Computed by the first query.
  std::optional<WriterMap> Writers;
  llvm::DenseMap<std::pair<const ir::Module *, ir::FunctionId>, CalleeSet>
      Callees;
  UseIndex Uses{Prog};
  llvm::DenseMap<ir::PathElement, std::vector<const LinkedFunction *>>
      CallersOfWriters;
  llvm::SetVector<ir::PathElement, std::vector<ir::PathElement>>
      ResolvedGlobals;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_GLOBALWRITES_H
