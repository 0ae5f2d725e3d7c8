//===--- TidyCommandLine.h - The command line of clang-tidy -----*- C++ -*-===//
//
// clang-tidy tells a check neither where the compilation database is nor, for
// --dump-config, which file the options are for. Both are in LLVM's registry of
// command-line options, which a plugin shares with its host.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_TIDY_TIDYCOMMANDLINE_H
#define SPANNER_TIDY_CHECKS_TIDY_TIDYCOMMANDLINE_H

#include <string>

namespace spanner_tidy {

/// Returns the value of -p as an absolute path, or "" if there is none.
std::string getBuildPathArgument();

/// Returns the first source file as an absolute path. Without one, returns a
/// path in the working directory, whose options clang-tidy then uses.
std::string getFirstSourceArgument();

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_TIDY_TIDYCOMMANDLINE_H
