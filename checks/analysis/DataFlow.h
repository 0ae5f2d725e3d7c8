//===--- DataFlow.h - The values that depend on a source --------*- C++ -*-===//
//
// A flow-insensitive taint analysis of one function. It does not distinguish
// the fields of a local variable, and identifies non-local memory by its
// innermost member.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_DATAFLOW_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_DATAFLOW_H

#include "checks/analysis/ProgramPoint.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace spanner_tidy {

class DataFlow {
public:
  using MemberSet = llvm::DenseSet<ir::PathElement>;

  /// \p Members holds the tainted members, which several functions may share.
  DataFlow(const LinkedFunction &Function, MemberSet &Members)
      : Function(Function), Members(Members),
        Variables(Function.Body.Variables.size()) {}

  void addTaint(const ir::AccessPath &Path);
  bool isTainted(const ir::AccessPath &Path) const;
  /// Returns true if an operand of \p Inst other than the primary is tainted.
  bool hasTaintedSource(const ir::Instruction &Inst) const;

  /// Taints the result of \p Call and the operands that it may modify, if any
  /// of its operands is tainted.
  void propagateThroughCall(ProgramPoint Call);
  /// Propagates the taint to a fixed point. \p VisitCall does so for each
  /// CallInst.
  void propagate(llvm::function_ref<void(ProgramPoint)> VisitCall);

private:
  const LinkedFunction &Function;
  MemberSet &Members;
  llvm::BitVector Variables;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_DATAFLOW_H
