//===--- Keyword.cpp - Keyword tables and typo correction -----------------===//

#include "checks/rules/Keyword.h"
#include "checks/support/Format.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>
#include <cassert>

using namespace llvm;

namespace spanner_tidy {

StringRef findNearestWord(StringRef Word, ArrayRef<StringRef> Candidates) {
  assert(!Candidates.empty() && "no candidate to suggest");
  return *std::ranges::min_element(Candidates, {}, [&](StringRef Candidate) {
    return Word.edit_distance_insensitive(Candidate);
  });
}

std::string formatUnknownWord(StringRef Category, StringRef Word,
                              ArrayRef<StringRef> Candidates) {
  const size_t MaxDistance = std::min<size_t>(Word.size() / 3 + 1, 5);
  const StringRef Nearest = findNearestWord(Word, Candidates);
  if (Word.edit_distance_insensitive(Nearest) <= MaxDistance)
    return std::format("unknown {} '{}'; did you mean '{}'?", Category, Word,
                       Nearest);
  return std::format("unknown {} '{}'; expected one of: {}", Category, Word,
                     join(Candidates, ", "));
}

} // namespace spanner_tidy
