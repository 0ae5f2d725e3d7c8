//===--- TranslationUnit.cpp - The translation units of a run -------------===//

#include "driver/compilation/TranslationUnit.h"
#include "checks/support/Serialization.h"
#include "driver/compilation/ModuleCatalog.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

uint64_t TranslationUnit::computeDigest() const {
  const ModuleCatalog *Modules = CompileCommand.Modules.get();
  return spanner_tidy::computeDigest(CompileCommand, Settings->ModuleDigest,
                                     Modules ? Modules->getDigest() : 0);
}

bool TranslationUnitSet::isSelected(llvm::StringRef File) const {
  while (!File.empty() && !SelectedPaths.contains(File))
    File = llvm::sys::path::parent_path(File);
  return SelectedPaths.empty() || !File.empty();
}

} // namespace spanner_tidy::driver
