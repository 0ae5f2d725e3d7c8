//===--- ValueCopies.h - Where a function passes a value --------*- C++ -*-===//
//
// A forward, flow-insensitive search within one function, which follows a value
// into the local objects that contain it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_VALUECOPIES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_VALUECOPIES_H

#include "checks/analysis/UseIndex.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// Returns the variable that receives the result of the instruction at
/// \p Point. For a constructor, that is the variable of its object.
ir::VariableId getResultVariable(ProgramPoint Point);

/// Returns the assignments and the calls from \p Start on that read the value
/// in \p Holder, a copy of it, or an object that contains one.
llvm::SmallVector<UseIndex::OperandUse> findUsesOfValue(ProgramPoint Start,
                                                        ir::VariableId Holder);

inline llvm::SmallVector<UseIndex::OperandUse>
findUsesOfResult(ProgramPoint Point) {
  return findUsesOfValue(Point, getResultVariable(Point));
}

/// Returns the call that passes the result of \p Creation to an opaque
/// function, together with a callback that destroys it. Returns null if there
/// is none.
ProgramPoint findHandoffWithDeleter(const Program &Prog,
                                    DependencyRecorder &Dependencies,
                                    ProgramPoint Creation);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_VALUECOPIES_H
