//===--- BlockedPaths.cpp - Paths that appear to be infeasible ------------===//

#include "checks/symbolic/BlockedPaths.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

BlockedPaths::PathMap
BlockedPaths::takePathsToRelevantCalls(const ExecutionContext &Context,
                                       BitVector ReachedBlocks) {
  const LinkedFunction &Function = Context.getFunction();
  const auto IsRelevantCall = [&](uint32_t Index) {
    return Context.getExecutor().getCallGraph().isRelevantCall(
        Context.getProgram(), {&Function, Index});
  };
  PathMap Result;
  for (auto &[Position, State] : std::exchange(Paths, {}))
    if (Context.getProgram().getCFG(Function).anyInstructionFrom(
            Position.BlockIndex, Position.InstIndex, ReachedBlocks,
            IsRelevantCall))
      Result.emplace(Position, std::move(State));
  return Result;
}

} // namespace spanner_tidy
