//===--- TidyCommandLine.cpp - The command line of clang-tidy -------------===//

#include "checks/tidy/TidyCommandLine.h"
#include "checks/support/Paths.h"
#include "llvm/Support/CommandLine.h"

namespace spanner_tidy {

namespace cl = llvm::cl;

/// clang-tidy later changes to the directory of each compile command.
static const std::string InitialDirectory = getAbsolutePath(".");

std::string getBuildPathArgument() {
  const auto *Option = static_cast<const cl::opt<std::string> *>(
      cl::getRegisteredOptions().lookup("p"));
  return Option && !Option->empty() ? getAbsolutePath(*Option, InitialDirectory)
                                    : "";
}

std::string getFirstSourceArgument() {
  for (const cl::Option *Option : cl::SubCommand::getTopLevel().PositionalOpts)
    if (Option->getNumOccurrences() != 0)
      return getAbsolutePath(
          *static_cast<const cl::list<std::string> *>(Option)->begin(),
          InitialDirectory);
  return getAbsolutePath("any.cc", InitialDirectory);
}

} // namespace spanner_tidy
