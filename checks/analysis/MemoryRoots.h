//===--- MemoryRoots.h - Non-local memory behind a value --------*- C++ -*-===//
//
// A flow-insensitive analysis that maps an access path to the members, globals
// and parameters that it aliases or from which its value is derived.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_MEMORYROOTS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_MEMORYROOTS_H

#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/DenseMapInfoVariant.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>
#include <variant>
#include <vector>

namespace spanner_tidy {

/// Memory that outlives a call.
struct MemoryRoot {
  /// A parameter, or else a field or a global variable.
  using Key = std::variant<ir::VariableId, ir::PathElement>;

  Key Name;
  /// A write may initialize only a part of it, as for a container.
  bool IsPartial;

  bool isMember() const {
    return std::holds_alternative<ir::PathElement>(Name);
  }
};

class MemoryRootAnalysis {
public:
  /// Selects the data flow to follow. Each kind includes the previous ones.
  enum class FlowKind : uint8_t {
    Aliases,    ///< References and pointers.
    Copies,     ///< Everything but arithmetic.
    Arithmetic, ///< Everything.
  };

  /// \p CallDepth is the number of calls that were followed to \p Function.
  MemoryRootAnalysis(const Program &Prog, DependencyRecorder &Dependencies,
                     const LinkedFunction &Function, unsigned CallDepth = 0);

  /// Returns the roots that flow into \p Path.
  llvm::SmallVector<MemoryRoot> findRoots(const ir::AccessPath &Path,
                                          FlowKind Flow) const;
  /// Returns the roots that \p Inst, an instruction of the function, may write.
  llvm::SmallVector<MemoryRoot>
  findModifiedRoots(const ir::Instruction &Inst) const;

private:
  std::optional<MemoryRoot> getRoot(const ir::AccessPath &Path,
                                    bool IsInContainer) const;
  /// Returns the analysis of the callee if \p Inst calls a short helper, such
  /// as those in `if (!IsConnected()) Connect();`.
  std::optional<MemoryRootAnalysis>
  analyzeCallee(const ir::Instruction &Inst) const;

  const Program &Prog;
  DependencyRecorder &Dependencies;
  const LinkedFunction &Function;
  unsigned CallDepth;
  /// For each variable, the instructions that assign it.
  std::vector<llvm::SmallVector<const ir::Instruction *, 1>> Definitions;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_MEMORYROOTS_H
