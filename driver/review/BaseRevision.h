//===--- BaseRevision.h - Analyzing the base commit -------------*- C++ -*-===//
//
// The base commit has no compilation database, so its files are checked out
// into a temporary directory and compiled with the flags of the current build.
// Where possible, they are overlaid on the working tree; see BaseOverlay.h.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_BASEREVISION_H
#define SPANNER_TIDY_DRIVER_REVIEW_BASEREVISION_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/diagnostics/RunResult.h"
#include "driver/pipeline/PipelineOptions.h"
#include "driver/review/Checkout.h"
#include "driver/review/GitDiff.h"
#include "driver/review/ReviewComment.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace spanner_tidy::driver {

/// Returns the findings of the base commit of \p Diff. \p CheckGlobs is the
/// value of --checks. A file that cannot be analyzed adds a warning to
/// \p Run and has no findings, so all its current findings are new.
llvm::Expected<std::vector<ReviewComment>>
analyzeBaseRevision(const TranslationUnitSet &UnitSet,
                    llvm::StringRef CheckGlobs, PipelineOptions Options,
                    const GitDiff &Diff, const Checkout &WorkingTree,
                    RunResult &Run);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_BASEREVISION_H
