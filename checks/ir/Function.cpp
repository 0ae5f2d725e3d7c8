//===--- Function.cpp - The control-flow graph of a function --------------===//

#include "checks/ir/Function.h"
#include "llvm/ADT/STLExtras.h"

namespace spanner_tidy::ir {

/// Returns true if \p CatchType is one of \p Types. A rule names a template
/// without its arguments, and then every specialization matches.
static bool catchesAny(llvm::StringRef CatchType,
                       llvm::ArrayRef<std::string> Types) {
  return CatchType.empty() || llvm::is_contained(Types, CatchType) ||
         (CatchType.ends_with(">") &&
          llvm::is_contained(Types, CatchType.split('<').first));
}

ExceptionHandler Function::findExceptionHandler(uint32_t TryIndex,
                                                const ThrowInst &Throw) const {
  for (; TryIndex != NoIndex; TryIndex = TryBlocks[TryIndex].Parent) {
    const TryBlock &Try = TryBlocks[TryIndex];
    for (const auto [Clause, CatchType] : llvm::enumerate(Try.CatchTypes)) {
      if (Throw.Types.empty())
        return {.Try = &Try};
      if (catchesAny(CatchType, Throw.Types))
        return {.Try = &Try, .Clause = static_cast<uint32_t>(Clause)};
    }
  }
  return {};
}

ExceptionHandler
Function::findExceptionHandler(uint32_t TryIndex,
                               const Instruction &Thrower) const {
  if (const auto *ThrowIf = Thrower.getIf<ThrowIfInst>())
    return findExceptionHandler(TryIndex, ThrowInst{.Types = ThrowIf->Types});
  return findExceptionHandler(TryIndex, Thrower.get<ThrowInst>());
}

} // namespace spanner_tidy::ir
