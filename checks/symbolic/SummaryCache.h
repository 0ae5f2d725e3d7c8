//===--- SummaryCache.h - The summaries of functions ------------*- C++ -*-===//
//
// A summary describes what a function does with one input state. It refers to
// nothing in the caller, so every call with an equal input reuses it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_SUMMARYCACHE_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_SUMMARYCACHE_H

#include "checks/analysis/ProgramPoint.h"
#include "checks/symbolic/ProgramState.h"
#include "checks/symbolic/StateSet.h"
#include "llvm/ADT/BitVector.h"
#include <memory>
#include <unordered_map>
#include <utility>

namespace spanner_tidy {

/// The base class of the data that a model adds to a summary.
class ModelSummary {
public:
  virtual ~ModelSummary() = default;
};

/// What one execution of a function yields.
struct Summary {
  /// The states in which the function returns or throws. The first nodes of
  /// each correspond to the nodes of the input.
  StateList Outcomes;
  /// The blocks that some feasible path reaches.
  llvm::BitVector ReachedBlocks;
  /// This is null until the model creates it.
  std::unique_ptr<ModelSummary> ModelData;
  /// All paths have been explored. Only a complete summary may be applied.
  bool IsComplete = true;
  /// Because of a limit, some path here or in a callee lost track of an object.
  bool IsWidened = false;
  /// The function is part of a cycle of calls.
  bool IsRecursive = false;
};

/// The summary of one function for one input.
struct SummaryEntry {
  enum class Status : uint8_t {
    /// The summary must be computed, or computed again.
    Stale,
    /// The summary belongs to a recursion that has not reached its fixed point.
    /// It has the outcomes that are known so far.
    Provisional,
    Final,
  };

  ProgramState Input;
  Summary Result;
  Status CurrentStatus = Status::Stale;
  /// While it is provisional, the lowest index in the executor's stack of such
  /// entries on which it depends.
  size_t LowLink = 0;
  /// For a recursive function, the outcomes of all iterations.
  std::unique_ptr<StateSet> AllOutcomes;
};

class SummaryCache {
public:
  /// The total number of nodes above which evictIfFull empties the cache.
  static constexpr size_t MaxNodes = size_t(1) << 20;

  /// Returns the entry of \p Function for \p Input, or null.
  SummaryEntry *findEntry(const LinkedFunction &Function,
                          const ProgramState &Input);
  /// Adds a stale entry. Its address stays valid until evictIfFull is called.
  SummaryEntry &addEntry(const LinkedFunction &Function, ProgramState Input);
  /// Counts the nodes of \p Computed toward MaxNodes, once it is filled in.
  void recordSize(const SummaryEntry &Computed);
  /// Destroys all summaries if they exceed MaxNodes. None may be in use.
  void evictIfFull();

private:
  /// The entries by a hash of their function and input.
  std::unordered_multimap<size_t,
                          std::pair<const LinkedFunction *, SummaryEntry>>
      Entries;
  size_t NodeCount = 0;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_SUMMARYCACHE_H
