//===--- TranslationUnitLoader.h - From a database to units -----*- C++ -*-===//
//
// Builds the translation units of a run from a compilation database and the
// paths on the command line.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_TRANSLATIONUNITLOADER_H
#define SPANNER_TIDY_DRIVER_COMPILATION_TRANSLATIONUNITLOADER_H

#include "driver/compilation/CompilationDatabase.h"
#include "driver/compilation/ToolchainResolver.h"
#include "driver/compilation/TranslationUnit.h"

namespace spanner_tidy::driver {

struct UnitLoadOptions {
  /// The files and directories on the command line.
  std::vector<std::string> Files;
  /// The value of --checks.
  std::string CheckGlobs;
  /// Flags to add before those of .clang-tidy and of each command.
  std::vector<std::string> ExtraArgsBefore;
  /// Flags to add after them.
  std::vector<std::string> ExtraArgs;
  /// The directory for compiled module interfaces. If it is empty, no unit can
  /// import a module.
  std::string CacheDirectory;
};

/// Returns the units of \p Database. A selected source file that has no entry
/// gets the flags of the most similar file that has one.
llvm::Expected<TranslationUnitSet>
loadTranslationUnits(LoadedDatabase Database, const UnitLoadOptions &Options,
                     ToolchainResolver &Toolchains);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_TRANSLATIONUNITLOADER_H
