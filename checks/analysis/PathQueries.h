//===--- PathQueries.h - Paths through one function -------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_PATHQUERIES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_PATHQUERIES_H

#include "checks/analysis/Program.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace spanner_tidy {

/// Follows \p Path backward through the local variables that only one copy or
/// move assigns. Returns the last location, and its only assignment or null.
std::pair<ir::AccessPath, const ir::Instruction *>
findOriginalValue(const ir::Function &Body, ir::AccessPath Path);

/// The value that a branch tests, before copies and negations.
struct TestedValue {
  /// The variable that holds it, or a location that is not a variable.
  ir::AccessPath Path;
  /// The only instruction that assigns Path, or null.
  const ir::Instruction *Definition = nullptr;
  /// The successors of the branch if the value is 0, and if it is not.
  uint32_t IfZero = ir::NoIndex;
  uint32_t IfNonZero = ir::NoIndex;
};

/// Returns what \p Block tests. The path is absent if it has no condition.
TestedValue findTestedValue(const ir::Function &Body,
                            const ir::BasicBlock &Block);

/// Like findTestedValue, but returns each operand of `a && b` or `a || b`.
llvm::SmallVector<TestedValue, 2>
findTestedOperands(const ir::Function &Body, const ir::BasicBlock &Block);

/// Returns the blocks that are reachable from the block \p Start, inclusive,
/// along the edges that satisfy \p IsFollowed. A block that throws or aborts
/// has no successors.
llvm::BitVector findReachableBlocks(
    const ir::Function &Body, uint32_t Start,
    llvm::function_ref<bool(uint32_t Source, uint32_t Target)> IsFollowed);

/// What a function returns, if it returns a status or a wrapper of one.
enum class ReturnKind : uint8_t {
  /// The block does not return.
  None,
  Success,
  Failure,
  /// It returns nothing, or the result of a call.
  Independent,
  /// It returns a variable, which may hold either outcome.
  Variable,
};

/// Classifies the `return` statement, or the end of the body, in a block.
ReturnKind classifyReturn(const ir::Function &Body, uint32_t BlockIndex);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_PATHQUERIES_H
