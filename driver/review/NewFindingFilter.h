//===--- NewFindingFilter.h - The findings that a diff adds -----*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_NEWFINDINGFILTER_H
#define SPANNER_TIDY_DRIVER_REVIEW_NEWFINDINGFILTER_H

#include "driver/review/Checkout.h"
#include "driver/review/GitDiff.h"
#include "driver/review/ReviewComment.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace spanner_tidy::driver {

/// Removes the \p Comments that match one of \p BaseComments, the findings of
/// the base commit of \p Diff, unless they have a new leaking exit. Moves each
/// remaining comment to the changed line that caused it.
/// \p AddSuggestions is called once the old findings are removed, and before
/// any finding is moved.
llvm::Error keepNewFindings(std::vector<ReviewComment> &Comments,
                            llvm::ArrayRef<ReviewComment> BaseComments,
                            GitDiff &Diff, const Checkout &WorkingTree,
                            llvm::function_ref<void()> AddSuggestions);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_NEWFINDINGFILTER_H
