//===--- SummaryCache.cpp - The summaries of functions --------------------===//

#include "checks/symbolic/SummaryCache.h"
#include "llvm/ADT/iterator_range.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

static size_t hashCall(const LinkedFunction &Function,
                       const ProgramState &Input) {
  return hash_combine(Function.Index, Input.computeHash());
}

SummaryEntry *SummaryCache::findEntry(const LinkedFunction &Function,
                                      const ProgramState &Input) {
  for (auto &[Hash, Candidate] :
       make_range(Entries.equal_range(hashCall(Function, Input))))
    if (Candidate.first == &Function && Candidate.second.Input == Input)
      return &Candidate.second;
  return nullptr;
}

SummaryEntry &SummaryCache::addEntry(const LinkedFunction &Function,
                                     ProgramState Input) {
  const size_t Hash = hashCall(Function, Input);
  return Entries
      .emplace(Hash,
               std::pair(&Function, SummaryEntry{.Input = std::move(Input)}))
      ->second.second;
}

void SummaryCache::recordSize(const SummaryEntry &Computed) {
  NodeCount += Computed.Input.Nodes.size();
  for (const ProgramState &Outcome : Computed.Result.Outcomes)
    NodeCount += Outcome.Nodes.size();
}

void SummaryCache::evictIfFull() {
  if (NodeCount <= MaxNodes)
    return;
  NodeCount = 0;
  Entries.clear();
}

} // namespace spanner_tidy
