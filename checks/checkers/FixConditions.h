//===--- FixConditions.h - Whole-program conditions on fixes ----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_FIXCONDITIONS_H
#define SPANNER_TIDY_CHECKS_CHECKERS_FIXCONDITIONS_H

#include "checks/checkers/AnalysisManager.h"
#include "checks/diagnostics/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace spanner_tidy {

/// Sets the Conditions of each of \p Findings that has a fix, and the fields of
/// its request that depend on other findings. Removes a fix if another
/// translation unit compiles the edited function differently.
void applyProgramConditions(AnalysisManager &Analyses,
                            llvm::MutableArrayRef<Finding> Findings);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_FIXCONDITIONS_H
