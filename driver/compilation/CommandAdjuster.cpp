//===--- CommandAdjuster.cpp - Commands for clang-tidy and clangd ---------===//

#include "driver/compilation/CommandAdjuster.h"
#include "checks/rules/UnityFile.h"
#include "checks/support/Paths.h"
#include "driver/compilation/CommandParser.h"
#include "driver/compilation/Launchers.h"
#include "llvm/Support/FileSystem.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

bool isGccModuleFlag(StringRef Flag) {
  return Flag.starts_with("-fmodule-mapper=") || Flag.starts_with("-fdeps-") ||
         llvm::is_contained({"-fmodules-ts", "-fmodule-only", "-fmodule-lazy",
                             "-fno-module-lazy", "-fmodule-implicit-inline",
                             "-Mmodules", "-Mno-modules"},
                            Flag);
}

static bool isMissingModuleMap(StringRef Argument, StringRef Directory) {
  return Argument.consume_front("@") && Argument.ends_with(".modmap") &&
         !llvm::sys::fs::exists(getAbsolutePath(Argument, Directory));
}

void removeUnsupportedArguments(clang::tooling::CompileCommand &Entry) {
  std::vector<std::string> &Arguments = Entry.CommandLine;
  const size_t LauncherCount =
      countLauncherArguments(llvm::to_vector_of<StringRef>(Arguments));
  Arguments.erase(Arguments.begin(), Arguments.begin() + LauncherCount);
  // In GCC 15 and later, -fmodules replaces -fmodules-ts. In Clang it enables
  // header modules.
  const bool IsGccCommand = llvm::any_of(Arguments, isGccModuleFlag);
  llvm::erase_if(Arguments, [&](StringRef Argument) {
    return isGccModuleFlag(Argument) ||
           (IsGccCommand && Argument == "-fmodules") ||
           isMissingModuleMap(Argument, Entry.Directory);
  });
}

std::string addToolchainFlags(clang::tooling::CompileCommand &Entry,
                              ToolchainResolver &Toolchains) {
  // The tool itself reports a malformed command.
  const std::optional<Command> Parsed =
      llvm::expectedToOptional(
          parseCommand(Entry.Directory, Entry.Filename, Entry.CommandLine))
          .value_or(std::nullopt);
  if (!Parsed || !Parsed->UnsupportedLanguage.empty())
    return "";
  const std::vector<std::string> UnitySources = readUnitySources(Parsed->File);
  ToolchainFlags Result = Toolchains.getFlags(
      *Parsed, UnitySources.empty() ? getCanonicalPath(Parsed->File)
                                    : UnitySources.front());
  // With -nostdinc, flags such as -stdlib= are unused.
  if (!Result.Flags.empty())
    Result.Flags.emplace_back("-Wno-unused-command-line-argument");
  Entry.CommandLine.insert(Entry.CommandLine.begin() + 1, Result.Flags.begin(),
                           Result.Flags.end());
  return std::move(Result.Failure);
}

} // namespace spanner_tidy::driver
