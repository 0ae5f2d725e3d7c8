//===--- Review.h - Selecting the findings to report ------------*- C++ -*-===//
//
// Analyzes a build and decides which of its findings to report:
//
//   ReviewComment.h     gives each finding an identity and a suggested edit.
//   Baseline.h          removes the findings that a baseline file lists.
//   BaseRevision.h      analyzes the base commit for --since.
//   NewFindingFilter.h  removes the findings that the base commit has too.
//   UnusedSuppressions.h  reports the suppressions that have no finding.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_REVIEW_H
#define SPANNER_TIDY_DRIVER_REVIEW_REVIEW_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/diagnostics/RunResult.h"
#include "driver/pipeline/PipelineOptions.h"
#include "driver/review/Checkout.h"
#include "driver/review/ReviewComment.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace spanner_tidy::driver {

struct ReviewOptions {
  /// The values of --since, --baseline, --write-baseline and --checks.
  std::string BaseRevision;
  std::string BaselinePath;
  std::string BaselineOutputPath;
  std::string CheckGlobs;
  /// True if the caller applies, prints or exports the fixes.
  bool ShouldVerifyFixes = false;
  /// True if those fixes include the suggestions on notes.
  bool IncludeSuggestions = false;
  /// True if a report shows ReviewComment::Suggestion.
  bool NeedsSuggestedEdits = false;
  bool ReportUnusedSuppressions = false;
};

struct ReviewResult {
  /// Its findings are those of Comments, without any fix that failed
  /// verification.
  RunResult Run;
  std::vector<ReviewComment> Comments;
  /// The number of findings that the baseline or the base commit has.
  size_t KnownFindingCount = 0;
  Checkout WorkingTree;
};

/// Analyzes \p UnitSet, and writes the baseline if \p Options ask for one. A
/// baseline that cannot be written adds an error to the run diagnostics.
llvm::Expected<ReviewResult> reviewBuild(const TranslationUnitSet &UnitSet,
                                         PipelineOptions Pipeline,
                                         const ReviewOptions &Options);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_REVIEW_H
