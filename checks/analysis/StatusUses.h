//===--- StatusUses.h - What becomes of a status ----------------*- C++ -*-===//
//
// A forward search of one function's control-flow graph, which follows a status
// through local copies until each is overwritten. Unlike a symbolic execution,
// it can show that no path at all reads the status.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_STATUSUSES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_STATUSUSES_H

#include "checks/analysis/Program.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// The uses of a status in the function that receives it, on any path.
struct StatusUses {
  /// The instructions that test it, pass it on, or store it out of sight, and
  /// those that do so with a value that is computed from it.
  llvm::SmallVector<ProgramPoint, 2> Reads;
  /// The parts of the function's result to which it is copied.
  llvm::SmallVector<ir::AccessPath, 1> Returns;
  /// An access to the value that requires it to be 0, or null.
  ProgramPoint Unwrap;
  /// It is assigned to a named variable.
  bool IsStored = false;
  /// It is passed to a function that does not convert it to another status.
  bool IsReported = false;

  bool isIgnored() const { return Reads.empty() && Returns.empty(); }
};

/// Returns the uses of the value that \p Status has after \p Definition.
StatusUses findStatusUses(const Program &Prog, ProgramPoint Definition,
                          const ir::AccessPath &Status);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_STATUSUSES_H
