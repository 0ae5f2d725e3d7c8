//===--- ToolchainResolver.cpp - The build's compiler defaults ------------===//

#include "driver/compilation/ToolchainResolver.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "driver/compilation/ClangDriver.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace spanner_tidy::driver {

using namespace clang_options;
using llvm::StringRef;

/// Returns the flags in \p Arguments that change the defaults and cannot make a
/// compiler execute or load code, as -B, -specs, -wrapper and -fplugin can.
static std::vector<std::string>
selectQueryFlags(const llvm::opt::ArgList &Arguments, StringRef Directory) {
  std::vector<std::string> Flags;
  for (const llvm::opt::Arg *Flag : Arguments) {
    const std::string Name = Flag->getOption().getPrefixedName().str();
    switch (Flag->getOption().getID()) {
    case OPT_m32:
    case OPT_m64:
    case OPT_mx32:
    case OPT_nostdincxx:
    case OPT_nostdlibinc:
      Flags.push_back(Name);
      break;
    case OPT_stdlib_EQ:
      Flags.push_back(Name + Flag->getValue());
      break;
    case OPT__sysroot_EQ:
    case OPT_isysroot:
    case OPT_gcc_toolchain:
    case OPT_gcc_install_dir_EQ:
      Flags.push_back(Name + getAbsolutePath(Flag->getValue(), Directory));
      break;
    default:
      break;
    }
  }
  return Flags;
}

static bool isSamePlatform(StringRef LeftTarget, StringRef RightTarget) {
  const llvm::Triple Left(llvm::Triple::normalize(LeftTarget));
  const llvm::Triple Right(llvm::Triple::normalize(RightTarget));
  return Left.getArch() == Right.getArch() && Left.getOS() == Right.getOS() &&
         Left.getEnvironment() == Right.getEnvironment();
}

/// Replaces the compiler's builtin headers, such as stddef.h and the
/// intrinsics, with those of this Clang, which cannot parse the others.
static std::vector<std::string>
replaceBuiltinDirectory(llvm::ArrayRef<std::string> Directories) {
  std::vector<std::string> Result, GccDirectories;
  std::optional<size_t> BuiltinIndex;
  size_t StandardLibraryEnd = 0;
  for (const std::string &Directory : Directories) {
    const auto HasHeader = [&](StringRef Name) {
      return llvm::sys::fs::exists(Directory + "/" + Name);
    };
    if (HasHeader("stddef.h") && HasHeader("stdarg.h") &&
        !HasHeader("stdio.h")) {
      BuiltinIndex = BuiltinIndex.value_or(Result.size());
      // GCC's directory also has headers that Clang lacks, such as omp.h and
      // quadmath.h.
      if (!HasHeader("__stddef_max_align_t.h"))
        GccDirectories.push_back(Directory);
    } else if (!Directory.ends_with("/include-fixed")) {
      Result.push_back(Directory);
      if (Directory.contains("/c++"))
        StandardLibraryEnd = Result.size();
    }
  }
  Result.insert(Result.begin() + BuiltinIndex.value_or(StandardLibraryEnd),
                getResourceDirectory() + "/include");
  llvm::append_range(Result, GccDirectories);
  return Result;
}

/// Returns the triple in a name such as aarch64-linux-gnu-g++-16, if it is for
/// another architecture than the host's, and otherwise "".
static std::string inferCrossTarget(StringRef Compiler) {
  llvm::SmallVector<StringRef, 2> Groups;
  if (!llvm::Regex(R"(^(.+)-(g\+\+|gcc|c\+\+|cc|clang))")
           .match(llvm::sys::path::filename(Compiler), &Groups))
    return "";
  const llvm::Triple Host(llvm::sys::getDefaultTargetTriple());
  return llvm::Triple(Groups[1]).getArch() == Host.getArch() ? ""
                                                             : Groups[1].str();
}

/// Returns the flags that apply \p Defaults, except for those that the command
/// overrides in \p Arguments.
static std::vector<std::string> makeFlags(const CompilerDefaults &Defaults,
                                          const llvm::opt::ArgList &Arguments) {
  std::vector<std::string> Flags;
  if (!Defaults.Standard.empty() && !Arguments.hasArg(OPT_std_EQ, OPT_ansi))
    Flags.push_back("-std=" + Defaults.Standard);
  if (llvm::Triple(Defaults.Target).getArch() != llvm::Triple::UnknownArch &&
      !Arguments.hasArg(OPT_target))
    Flags.push_back("--target=" + Defaults.Target);
  if (Defaults.IncludeDirectories.empty() ||
      Arguments.hasArg(OPT_nostdinc, OPT_stdlibxx_isystem))
    return Flags;
  // These come after the command's -isystem, and before its -idirafter.
  Flags.emplace_back("-nostdinc");
  for (std::string &Directory :
       replaceBuiltinDirectory(Defaults.IncludeDirectories))
    llvm::append_values(Flags, "-Xclang", "-internal-isystem", "-Xclang",
                        std::move(Directory));
  return Flags;
}

const CompilerDefaults &
ToolchainResolver::getDefaults(const CompilerQuery &Query) {
  const uint64_t Key = Query.computeDigest();
  const auto [It, IsNew] = DefaultsByQuery.try_emplace(Key);
  CompilerDefaults &Defaults = It->second;
  const bool IsCached =
      !IsNew ||
      (Cache.Load && fromBytes(Cache.Load(Key).value_or(""), Defaults));
  if (IsCached && Defaults.isUpToDate())
    return Defaults;
  Defaults = runCompilerQuery(Query);
  // A failure may be transient, so the next run tries again.
  if (Cache.Store && Defaults.Failure.empty())
    Cache.Store(Key, toBytes(Defaults));
  return Defaults;
}

ToolchainFlags
ToolchainResolver::computeFlags(const Command &CompileCommand,
                                llvm::ArrayRef<std::string> UntrustedRoots) {
  const StringRef Compiler = CompileCommand.LanguageFlags.front();
  std::vector<const char *> LanguageFlags;
  for (const std::string &Flag : llvm::drop_begin(CompileCommand.LanguageFlags))
    LanguageFlags.push_back(Flag.c_str());
  const llvm::opt::InputArgList Arguments = parseDriverFlags(LanguageFlags);
  // Flags after `--` and compile_flags.txt name no compiler. A configuration
  // file may hold any flag, so it is unsafe for a query. Clang reads it anyway.
  if (llvm::sys::path::filename(Compiler) == "clang-tool" ||
      Arguments.hasArg(OPT_config))
    return {};

  CompilerDefaults Defaults;
  if (llvm::Expected<CompilerQuery> Query =
          Policy.makeQuery(Compiler, UntrustedRoots)) {
    llvm::append_range(Query->Arguments,
                       selectQueryFlags(Arguments, CompileCommand.Directory));
    Defaults = getDefaults(*Query);
    // GCC rejects --target, which clangd adds to its commands, so pass it only
    // if it matters. Clang finds configuration files by the target's name.
    if (const StringRef Target = Arguments.getLastArgValue(OPT_target);
        Defaults.Failure.empty() && !Target.empty() && !Target.contains('/') &&
        !isSamePlatform(Target, Defaults.Target)) {
      Query->Arguments.push_back(("--target=" + Target).str());
      Defaults = getDefaults(*Query);
    }
  } else {
    Defaults.Failure = toString(Query.takeError());
  }
  if (Defaults.Target.empty())
    Defaults.Target = inferCrossTarget(Compiler);
  ToolchainFlags Result{.Flags = makeFlags(Defaults, Arguments)};
  if (!Defaults.Failure.empty())
    Result.Failure = ("Clang's default language standard and standard library "
                      "were used in place of those of the compiler '" +
                      Compiler + "', because " + Defaults.Failure)
                         .str();
  return Result;
}

ToolchainFlags ToolchainResolver::getFlags(const Command &CompileCommand,
                                           StringRef SourceFile,
                                           StringRef DatabaseFile) {
  const auto [Entry, IsNewDirectory] = RootsByDirectory.try_emplace(
      computeDigest(llvm::sys::path::parent_path(SourceFile),
                    CompileCommand.Directory, DatabaseFile));
  std::vector<std::string> &Roots = Entry->second;
  if (IsNewDirectory)
    Roots = Policy.findUntrustedRoots(CompileCommand, SourceFile, DatabaseFile);
  const auto [It, IsNew] = FlagsByCommand.try_emplace(computeDigest(
      CompileCommand.LanguageFlags, CompileCommand.Directory, Roots));
  if (IsNew)
    It->second = computeFlags(CompileCommand, Roots);
  return It->second;
}

void ToolchainResolver::revalidate() {
  Policy = QueryPolicy(DriverGlobs);
  RootsByDirectory.clear();
  FlagsByCommand.clear();
}

} // namespace spanner_tidy::driver
