//===--- UnusedSuppressions.h - Suppressions without a finding --*- C++ -*-===//
//
// A NOLINT comment or a baseline entry that outlives its finding would hide the
// next defect in that place. Both functions need a run in which the whole
// program was analyzed without errors.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_UNUSEDSUPPRESSIONS_H
#define SPANNER_TIDY_DRIVER_REVIEW_UNUSEDSUPPRESSIONS_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/diagnostics/RunResult.h"
#include "driver/review/Baseline.h"
#include "driver/review/Checkout.h"

namespace spanner_tidy::driver {

/// Returns a warning for each Spanner glob of a NOLINT comment, in the reported
/// files of \p Run, that applies to no finding of any check, enabled or not.
std::vector<Diagnostic> diagnoseUnusedNoLints(const RunResult &Run,
                                              Checkout &WorkingTree);

/// Returns a warning for each of \p UnmatchedEntries, from the baseline at
/// \p BaselinePath, unless the run omitted its file or its check.
std::vector<Diagnostic>
diagnoseUnusedEntries(llvm::ArrayRef<BaselineEntry> UnmatchedEntries,
                      llvm::StringRef BaselinePath,
                      const TranslationUnitSet &UnitSet,
                      const Checkout &WorkingTree);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_UNUSEDSUPPRESSIONS_H
