//===--- CommandInputs.h - Loading what the options name --------*- C++ -*-===//
//
// Loads the compilation database, the translation units and the settings that a
// command line selects.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMMANDS_COMMANDINPUTS_H
#define SPANNER_TIDY_DRIVER_COMMANDS_COMMANDINPUTS_H

#include "driver/commands/CommandOptions.h"
#include "driver/compilation/CompilationDatabase.h"
#include "driver/compilation/FileSettings.h"
#include "driver/compilation/TranslationUnit.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>

namespace spanner_tidy::driver {

/// Returns the database that \p Options name or imply.
llvm::Expected<LoadedDatabase> selectDatabase(const CommandOptions &Options);

/// Returns the translation units of that database. With \p UseCache, the
/// defaults of each compiler are cached between runs.
llvm::Expected<TranslationUnitSet> loadBuild(const CommandOptions &Options,
                                             bool UseCache);

/// Returns the settings for the first file or directory in \p Options, or else
/// for the working directory.
llvm::Expected<std::shared_ptr<const FileSettings>>
loadSelectedSettings(const CommandOptions &Options);

/// Returns the value of --cache-dir, or its default for the database at
/// \p DatabasePath, which may be empty.
std::string getCacheDirectory(const CommandOptions &Options,
                              llvm::StringRef DatabasePath);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMMANDS_COMMANDINPUTS_H
