//===--- ModuleComponents.h - Independent parts of a program ----*- C++ -*-===//
//
// Modules can affect each other's findings only through the functions, fields
// and globals that they have in common. A repository often consists of parts
// that have none, and an edit needs only its own part to be analyzed again.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_INDEX_MODULECOMPONENTS_H
#define SPANNER_TIDY_CHECKS_INDEX_MODULECOMPONENTS_H

#include "checks/ir/Module.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntEqClasses.h"

namespace spanner_tidy {

class ModuleComponents {
public:
  /// Adds \p Module, whose index is the number of earlier calls.
  void addModule(const ir::Module &Module);

  /// Returns the indices of the modules that can affect the findings of
  /// \p Module, which need not have been added.
  llvm::BitVector findRelatedModules(const ir::Module &Module) const;

private:
  /// For each symbol, the first module that has it.
  llvm::DenseMap<uint64_t, unsigned> FirstModules;
  llvm::IntEqClasses Components;
  /// The modules that affect all others, without any symbol in common.
  llvm::BitVector AffectsAll;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_INDEX_MODULECOMPONENTS_H
