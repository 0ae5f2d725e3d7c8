//===--- Baseline.h - A file of suppressed findings -------------*- C++ -*-===//
//
// After a header with the format version, each line of a baseline is one
// FindingIdentity with tabs between its fields, so that version control can
// merge changes to the file. A line suppresses one finding. For a leak, version
// 2 appends the leaking exits, and the line suppresses no other exit.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_BASELINE_H
#define SPANNER_TIDY_DRIVER_REVIEW_BASELINE_H

#include "driver/review/Checkout.h"
#include "driver/review/ReviewComment.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace spanner_tidy::driver {

struct BaselineEntry : FindingIdentity {
  /// The line of the baseline file.
  uint32_t LineNumber = 0;
};

/// Returns the text of a baseline that suppresses \p Comments.
std::string formatBaseline(llvm::ArrayRef<ReviewComment> Comments);

/// Parses \p Text, the contents of \p File. An error names the file and line.
llvm::Expected<std::vector<BaselineEntry>> parseBaseline(llvm::StringRef File,
                                                         llvm::StringRef Text);

/// Removes the \p Comments that \p Baseline suppresses. A leak with an exit
/// that its entry does not list is kept, and gets a note at that exit.
/// \returns the entries that match no finding.
std::vector<BaselineEntry> applyBaseline(std::vector<ReviewComment> &Comments,
                                         llvm::ArrayRef<BaselineEntry> Baseline,
                                         const Checkout &WorkingTree);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_BASELINE_H
