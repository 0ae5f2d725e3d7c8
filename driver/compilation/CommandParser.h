//===--- CommandParser.h - Parsing a build's command line -------*- C++ -*-===//
//
// Converts a command line that a build system wrote for GCC or any version of
// Clang into a Command.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_COMMANDPARSER_H
#define SPANNER_TIDY_DRIVER_COMPILATION_COMMANDPARSER_H

#include "driver/compilation/Command.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace spanner_tidy::driver {

/// Parses \p CommandLine, which compiles \p File in \p Directory. Expands
/// response files, and drops launchers, flags that only GCC accepts, warning
/// flags, outputs and precompiled headers. \p ExtraArgsBefore and \p ExtraArgs
/// are added before and after the command's own flags.
/// \returns std::nullopt if \p File is in a language that cannot call C++.
llvm::Expected<std::optional<Command>>
parseCommand(llvm::StringRef Directory, llvm::StringRef File,
             llvm::ArrayRef<std::string> CommandLine,
             llvm::ArrayRef<std::string> ExtraArgsBefore = {},
             llvm::ArrayRef<std::string> ExtraArgs = {});

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_COMMANDPARSER_H
