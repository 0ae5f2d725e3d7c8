//===--- ApplyFixes.h - Writing fixes to disk -------------------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_APPLYFIXES_H
#define SPANNER_TIDY_DRIVER_OUTPUT_APPLYFIXES_H

#include "driver/diagnostics/Diagnostic.h"
#include "driver/diagnostics/FixPlan.h"
#include "llvm/ADT/ArrayRef.h"

namespace spanner_tidy::driver {

/// Plans the fixes of \p Findings as planFixes does, writes the changed files,
/// and returns the plan. No file is replaced until the new contents of every
/// file are on disk. A fix that edits an unwritable file is left out.
FixPlan applyFixes(llvm::ArrayRef<Diagnostic> Findings,
                   bool IncludeSuggestions);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_APPLYFIXES_H
