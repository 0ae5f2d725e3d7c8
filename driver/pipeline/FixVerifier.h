//===--- FixVerifier.h - Verifying fixes by reanalysis ----------*- C++ -*-===//
//
// Applies fixes in memory and analyzes the build again. A fix is kept only if
// every file still compiles, its finding is gone, and no new finding appears.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_FIXVERIFIER_H
#define SPANNER_TIDY_DRIVER_PIPELINE_FIXVERIFIER_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/diagnostics/RunResult.h"
#include "driver/pipeline/PipelineOptions.h"
#include "llvm/ADT/ArrayRef.h"

namespace spanner_tidy::driver {

/// Removes from \p Findings each fix that fails verification, and returns a
/// warning for it. \p Original is the result of analyzing \p UnitSet with
/// \p Options, and \p Findings are some of its findings. No fix may depend on
/// another. With \p IncludeSuggestions, suggestions count as fixes.
std::vector<Diagnostic> verifyFixes(const TranslationUnitSet &UnitSet,
                                    PipelineOptions Options,
                                    const RunResult &Original,
                                    llvm::MutableArrayRef<Diagnostic> Findings,
                                    bool IncludeSuggestions);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_FIXVERIFIER_H
