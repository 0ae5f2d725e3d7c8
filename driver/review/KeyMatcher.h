//===--- KeyMatcher.h - One-to-one matching of two lists --------*- C++ -*-===//
//
// Baselines and --since both match old findings, or their exits, with new ones.
// They do so in several passes, from the strictest key to the loosest.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_KEYMATCHER_H
#define SPANNER_TIDY_DRIVER_REVIEW_KEYMATCHER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

/// Matches each element of an old list with at most one element of a new list.
/// Elements are identified by their indices.
class KeyMatcher {
public:
  /// Returns the key of an element, or "" to exclude it from the pass.
  using KeyFunction = llvm::function_ref<std::string(size_t Index)>;

  KeyMatcher(size_t OldCount, size_t NewCount)
      : IsOldMatched(OldCount), OldIndices(NewCount) {}

  /// Matches the elements that are still unmatched and have equal keys, in the
  /// order of their indices.
  void matchByKey(KeyFunction GetOldKey, KeyFunction GetNewKey);

  /// Returns the index of the old element that matches \p NewIndex.
  std::optional<size_t> getMatch(size_t NewIndex) const {
    return OldIndices[NewIndex];
  }

  bool hasOldMatch(size_t OldIndex) const { return IsOldMatched[OldIndex]; }

  /// Returns the indices of the new elements that have no match.
  std::vector<size_t> getUnmatchedIndices() const;

private:
  std::vector<bool> IsOldMatched;
  std::vector<std::optional<size_t>> OldIndices;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_KEYMATCHER_H
