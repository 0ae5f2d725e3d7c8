//===--- Commands.h - The commands of spanner-tidy --------------*- C++ -*-===//
//
// CommandLine.cpp selects one of these functions. Each prints its results and
// returns the exit status, or returns the error that prevented it from running.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMMANDS_COMMANDS_H
#define SPANNER_TIDY_DRIVER_COMMANDS_COMMANDS_H

#include "driver/commands/CommandOptions.h"
#include "driver/diagnostics/RunResult.h"
#include "llvm/Support/Error.h"

namespace spanner_tidy::driver {

using CommandResult = llvm::Expected<ExitStatus>;
using CommandFunction = CommandResult (*)(const CommandOptions &);

// Analyze.cpp
CommandResult runLint(const CommandOptions &Options);
CommandResult runIndex(const CommandOptions &Options);
CommandResult runInventory(const CommandOptions &Options);
CommandResult runDumpIR(const CommandOptions &Options);
CommandResult runDumpReachedLines(const CommandOptions &Options);

// BuildSteps.cpp
CommandResult runExtract(const CommandOptions &Options);
CommandResult runLink(const CommandOptions &Options);
CommandResult runCheck(const CommandOptions &Options);

// Describe.cpp
CommandResult runListChecks(const CommandOptions &Options);
CommandResult runExplain(const CommandOptions &Options);
CommandResult runDumpConfig(const CommandOptions &Options);
CommandResult runDumpRemovedArgs(const CommandOptions &Options);

// Size.cpp
CommandResult runSize(const CommandOptions &Options);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMMANDS_COMMANDS_H
