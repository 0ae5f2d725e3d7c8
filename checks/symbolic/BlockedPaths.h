//===--- BlockedPaths.h - Paths that appear to be infeasible ----*- C++ -*-===//
//
// If a rule or the engine is wrong about a value, the code behind a branch is
// never executed, and would be reported as clean. The execution of an entry
// function therefore keeps one state for each point at which all paths stop.
// Those that lead to a relevant call which nothing else reaches are continued
// regardless.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_BLOCKEDPATHS_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_BLOCKEDPATHS_H

#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"
#include <compare>
#include <map>

namespace spanner_tidy {

/// The point before an instruction of a block, or before its terminator.
struct BlockPosition {
  uint32_t BlockIndex;
  uint32_t InstIndex;

  auto operator<=>(const BlockPosition &) const = default;
};

class BlockedPaths {
public:
  using PathMap = std::map<BlockPosition, ProgramState>;

  /// Keeps a copy of \p State, which did not get to \p Position, unless there
  /// is one for that position.
  void add(BlockPosition Position, const ProgramState &State) {
    Paths.try_emplace(Position, State);
  }
  /// Records that some state has got to \p Position.
  void remove(BlockPosition Position) { Paths.erase(Position); }

  /// Removes all paths, and returns those that lead to a relevant call without
  /// entering one of \p ReachedBlocks.
  PathMap takePathsToRelevantCalls(const ExecutionContext &Context,
                                   llvm::BitVector ReachedBlocks);

private:
  PathMap Paths;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_BLOCKEDPATHS_H
