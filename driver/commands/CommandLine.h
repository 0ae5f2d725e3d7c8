//===--- CommandLine.h - Parsing the command line ---------------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_COMMANDS_COMMANDLINE_H
#define SPANNER_TIDY_DRIVER_COMMANDS_COMMANDLINE_H

#include "driver/commands/CommandOptions.h"
#include "driver/commands/Commands.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace spanner_tidy::driver {

struct CommandInvocation {
  CommandFunction Run = nullptr;
  CommandOptions Options;
};

/// Parses \p Arguments, which start with the program name. If they are invalid,
/// prints an error and returns std::nullopt. Exits after --help and --version.
std::optional<CommandInvocation>
parseCommandLine(llvm::ArrayRef<const char *> Arguments);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMMANDS_COMMANDLINE_H
