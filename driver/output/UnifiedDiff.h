//===--- UnifiedDiff.h - A file change as a patch ---------------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_UNIFIEDDIFF_H
#define SPANNER_TIDY_DRIVER_OUTPUT_UNIFIEDDIFF_H

#include "driver/diagnostics/FixPlan.h"
#include "llvm/Support/raw_ostream.h"

namespace spanner_tidy::driver {

/// Prints \p Change as a patch that `git apply` and `patch -p1` accept.
void printUnifiedDiff(const FileChange &Change, llvm::raw_ostream &OS);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_UNIFIEDDIFF_H
