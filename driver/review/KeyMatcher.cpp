//===--- KeyMatcher.cpp - One-to-one matching of two lists ----------------===//

#include "driver/review/KeyMatcher.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace spanner_tidy::driver {

void KeyMatcher::matchByKey(KeyFunction GetOldKey, KeyFunction GetNewKey) {
  // Each list is in descending order, so its last index is the lowest.
  llvm::StringMap<std::vector<size_t>> CandidatesByKey;
  for (size_t Index = IsOldMatched.size(); Index-- != 0;)
    if (!IsOldMatched[Index])
      CandidatesByKey[GetOldKey(Index)].push_back(Index);
  CandidatesByKey.erase("");
  for (auto [NewIndex, OldIndex] : llvm::enumerate(OldIndices)) {
    if (OldIndex)
      continue;
    const auto It = CandidatesByKey.find(GetNewKey(NewIndex));
    if (It == CandidatesByKey.end() || It->second.empty())
      continue;
    OldIndex = It->second.back();
    It->second.pop_back();
    IsOldMatched[*OldIndex] = true;
  }
}

std::vector<size_t> KeyMatcher::getUnmatchedIndices() const {
  std::vector<size_t> Indices;
  for (const auto [NewIndex, OldIndex] : llvm::enumerate(OldIndices))
    if (!OldIndex)
      Indices.push_back(NewIndex);
  return Indices;
}

} // namespace spanner_tidy::driver
