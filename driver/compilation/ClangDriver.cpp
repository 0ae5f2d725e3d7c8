//===--- ClangDriver.cpp - The linked Clang's driver ----------------------===//

#include "driver/compilation/ClangDriver.h"

namespace spanner_tidy::driver {

static const llvm::opt::OptTable &getOptionTable() {
#if LLVM_VERSION_MAJOR >= 22
  return clang::getDriverOptTable();
#else
  return clang::driver::getDriverOptTable();
#endif
}

std::string getResourceDirectory() { return SPANNER_TIDY_RESOURCE_DIR; }

llvm::opt::InputArgList parseDriverFlags(llvm::ArrayRef<const char *> Flags,
                                         llvm::StringRef *IncompleteOption) {
  unsigned MissingIndex = 0, MissingCount = 0;
  llvm::opt::InputArgList Arguments = getOptionTable().ParseArgs(
      Flags, MissingIndex, MissingCount,
      llvm::opt::Visibility(clang_options::ClangOption));
  if (MissingCount && IncompleteOption)
    *IncompleteOption = Flags[MissingIndex];
  return Arguments;
}

} // namespace spanner_tidy::driver
