//===--- Launchers.cpp - Programs that wrap a compiler --------------------===//

#include "driver/compilation/Launchers.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace spanner_tidy::driver {

using llvm::StringRef;
namespace path = llvm::sys::path;

static bool isEnvironmentAssignment(StringRef Argument) {
  return Argument.contains('=') && !Argument.split('=').first.contains('/');
}

static bool isCompilerName(StringRef Argument) {
  static const llvm::Regex Pattern(
      R"((^|-)(g\+\+|gcc|c\+\+|cc|clang|clang\+\+)(-[0-9.]+)?$)");
  return !Argument.starts_with("-") && Pattern.match(path::filename(Argument));
}

/// Returns true if \p Program runs \p NextArgument instead of compiling.
static bool isLauncher(StringRef Program, StringRef NextArgument) {
  const bool IsKnownLauncher = llvm::is_contained(
      {"ccache", "sccache", "distcc", "icecc", "gomacc", "buildcache"},
      path::stem(Program));
  return (IsKnownLauncher && !NextArgument.starts_with("-")) ||
         (!isCompilerName(Program) && isCompilerName(NextArgument));
}

size_t countLauncherArguments(llvm::ArrayRef<StringRef> CommandLine) {
  size_t Index = 0;
  bool IsAfterEnv = false;
  for (; Index + 1 < CommandLine.size(); ++Index) {
    const StringRef Argument = CommandLine[Index];
    const StringRef NextArgument = CommandLine[Index + 1];
    if (path::filename(Argument) == "env")
      IsAfterEnv = true;
    else if (path::filename(Argument) == "cmake" && NextArgument == "-E")
      ++Index;
    else if (IsAfterEnv && Argument.starts_with("-"))
      Index += llvm::is_contained({"-u", "--unset", "-C", "--chdir"}, Argument);
    else if (!isEnvironmentAssignment(Argument) &&
             !isLauncher(Argument, NextArgument))
      break;
  }
  return Index < CommandLine.size() ? Index : 0;
}

} // namespace spanner_tidy::driver
