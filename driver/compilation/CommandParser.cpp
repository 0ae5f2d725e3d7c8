//===--- CommandParser.cpp - Parsing a build's command line ---------------===//

#include "driver/compilation/CommandParser.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "driver/compilation/ClangDriver.h"
#include "driver/compilation/FlagClassifier.h"
#include "driver/compilation/Launchers.h"
#include "driver/compilation/ModuleCatalog.h"
#include "driver/support/Files.h"
#include "clang/Driver/Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace spanner_tidy::driver {

using llvm::ArrayRef;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace {
enum class LanguageSupport : uint8_t {
  Supported,
  /// The language can call C++ but cannot be analyzed.
  Unsupported,
  /// The language cannot call C++.
  Irrelevant,
};
} // namespace

/// Extracts the flags that -Xclang and -Wp forward, and drops those that load
/// plugins or write a PCH. CMake and Meson use -Xclang for precompiled headers,
/// and distributions use -Wp for macros.
static std::vector<const char *>
unwrapForwardedFlags(ArrayRef<const char *> Flags, llvm::StringSaver &Saver) {
  std::vector<const char *> Result;
  for (size_t I = 0; I < Flags.size(); ++I) {
    const StringRef Flag = Flags[I];
    const StringRef Forwarded =
        Flag == "-Xclang" && I + 1 < Flags.size() ? Flags[I + 1] : "";
    if (Forwarded == "-emit-pch" || Forwarded == "-fno-pch-timestamp") {
      ++I;
    } else if (Forwarded == "-load" || Forwarded == "-add-plugin" ||
               Forwarded.starts_with("-plugin-arg-")) {
      I += 3;
    } else if ((Forwarded == "-include" || Forwarded == "-include-pch") &&
               I + 3 < Flags.size()) {
      llvm::append_values(Result, Flags[I + 1], Flags[I + 3]);
      I += 3;
    } else if (llvm::is_contained({"-Wp,-D", "-Wp,-U", "-Wp,-I"},
                                  Flag.take_front(6))) {
      for (const StringRef Part : llvm::drop_begin(llvm::split(Flag, ',')))
        Result.push_back(Saver.save(Part).data());
    } else {
      Result.push_back(Flags[I]);
    }
  }
  return Result;
}

static void insertFlags(std::vector<const char *> &Flags,
                        std::vector<const char *>::const_iterator Position,
                        ArrayRef<std::string> ExtraFlags) {
  for (const std::string &Flag : ExtraFlags)
    Position = std::next(Flags.insert(Position, Flag.c_str()));
}

/// \p Language is the value of -x, or empty.
static LanguageSupport classifyLanguage(StringRef Compiler, StringRef File,
                                        StringRef Language) {
  namespace types = clang::driver::types;
  types::ID Type =
      Language.empty()
          ? types::lookupTypeForExtension(path::extension(File).substr(1))
          : types::lookupTypeForTypeSpecifier(Language.str().c_str());
  if (Language.empty() && path::filename(Compiler).contains("++"))
    Type = types::lookupCXXTypeForCType(Type);
  if (Type == types::TY_CXX || Type == types::TY_CXXHeader ||
      Type == types::TY_CXXModule ||
      (Language.empty() && hasModuleExtension(File)))
    return LanguageSupport::Supported;
  return Type == types::TY_INVALID || types::isCXX(Type)
             ? LanguageSupport::Unsupported
             : LanguageSupport::Irrelevant;
}

/// Returns the value for Command::UnsupportedLanguage.
static StringRef getLanguageName(StringRef File, StringRef Language) {
  if (!Language.empty())
    return Language;
  return path::has_extension(File) ? path::extension(File)
                                   : path::filename(File);
}

/// Returns the absolute path of \p Name, or \p Name if PATH does not have it.
static std::string resolveCompiler(StringRef Name, StringRef Directory) {
  if (path::has_parent_path(Name))
    return getAbsolutePath(Name, Directory);
  // A database names the same few compilers in all of its entries.
  thread_local llvm::StringMap<std::string> Programs;
  std::string &Program =
      Programs[toBytes(Name, llvm::sys::Process::GetEnv("PATH"))];
  if (Program.empty() || !llvm::sys::fs::can_execute(Program)) {
    const llvm::ErrorOr<std::string> Found = llvm::sys::findProgramByName(Name);
    Program = Found ? *Found : "";
  }
  return Program.empty() ? Name.str() : Program;
}

static void addFlag(const llvm::opt::Arg &Flag,
                    const llvm::opt::ArgList &Arguments, Command &Result) {
  const std::string Name = Flag.getOption().getPrefixedName().str();
  const auto RenderTo = [&](std::vector<std::string> &Flags) {
    llvm::opt::ArgStringList Rendered;
    Flag.render(Arguments, Rendered);
    llvm::append_range(Flags, Rendered);
  };
  switch (classifyFlag(Flag)) {
  case FlagKind::Macro:
    Result.Macros.push_back(Name + Flag.getValue());
    break;
  case FlagKind::SearchPath: {
    const StringRef Directory = Flag.getValue();
    const bool IsInSysroot = Directory.starts_with("=");
    Result.SearchPath.emplace_back(
        Name, IsInSysroot ? Directory.str()
                          : getAbsolutePath(Directory, Result.Directory));
    break;
  }
  case FlagKind::ForcedInclude:
    // Without -Xclang, the driver would use a .gch or .pch beside the header.
    llvm::append_values(Result.ForcedIncludes, "-Xclang", Name, "-Xclang",
                        Flag.getValue());
    break;
  case FlagKind::ToolchainPath:
    Result.LanguageFlags.push_back(
        Name + getAbsolutePath(Flag.getValue(), Result.Directory));
    break;
  case FlagKind::CodeGen:
    RenderTo(Result.CodeGenFlags);
    break;
  case FlagKind::Language:
    RenderTo(Result.LanguageFlags);
    break;
  case FlagKind::Irrelevant:
    break;
  }
}

/// Fills in Command::Inputs. An input that starts with '@' is a response file
/// that could not be expanded.
static llvm::Error addInputs(const llvm::opt::ArgList &Arguments,
                             LanguageSupport Support, Command &Result) {
  for (const std::string &Input :
       Arguments.getAllArgValues(clang_options::OPT_INPUT)) {
    if (!Input.starts_with("@")) {
      Result.Inputs.push_back(getAbsolutePath(Input, Result.Directory));
      continue;
    }
    // CMake writes its module maps during the build. They have only flags
    // that would be dropped.
    if (Support == LanguageSupport::Supported && !Input.ends_with(".modmap"))
      return makeFileError(Result.File,
                           "its response file '" + Input.substr(1) +
                               "' cannot be read; build the project first");
  }
  return llvm::Error::success();
}

/// Completes \p Result from \p Compiler and its \p Flags.
static llvm::Expected<std::optional<Command>>
parseFlags(StringRef Compiler, ArrayRef<const char *> Flags, Command Result) {
  StringRef IncompleteOption;
  const llvm::opt::InputArgList Arguments =
      parseDriverFlags(Flags, &IncompleteOption);
  StringRef Language = Arguments.getLastArgValue(clang_options::OPT_x);
  if (Language == "none")
    Language = "";
  const LanguageSupport Support =
      classifyLanguage(Compiler, Result.File, Language);
  if (Support == LanguageSupport::Irrelevant)
    return std::nullopt;
  if (Support == LanguageSupport::Unsupported)
    Result.UnsupportedLanguage = getLanguageName(Result.File, Language);
  else if (!IncompleteOption.empty())
    return makeFileError(Result.File, "in its compile command, '" +
                                          IncompleteOption +
                                          "' lacks its argument");
  if (llvm::Error Error = addInputs(Arguments, Support, Result))
    return Error;

  Result.LanguageFlags = {resolveCompiler(Compiler, Result.Directory)};
  for (const llvm::opt::Arg *Flag : Arguments)
    addFlag(*Flag, Arguments, Result);
  // The flags of another language would prevent scanning the file as C++.
  if (Support == LanguageSupport::Unsupported)
    Result.LanguageFlags.resize(1);
  return Result;
}

llvm::Expected<std::optional<Command>> parseCommand(
    StringRef Directory, StringRef File, ArrayRef<std::string> CommandLine,
    ArrayRef<std::string> ExtraArgsBefore, ArrayRef<std::string> ExtraArgs) {
  Command Result;
  Result.Directory = getAbsolutePath(Directory);
  Result.File = getAbsolutePath(File, Result.Directory);

  llvm::BumpPtrAllocator Allocator;
  llvm::StringSaver Saver(Allocator);
  llvm::SmallVector<const char *, 64> Expanded;
  for (const std::string &Argument : CommandLine)
    Expanded.push_back(Argument.c_str());
  if (llvm::Error Error = llvm::cl::ExpansionContext(
                              Allocator, llvm::cl::TokenizeGNUCommandLine)
                              .setCurrentDir(Result.Directory)
                              .expandResponseFiles(Expanded))
    return makeFileError(Result.File, toString(std::move(Error)));
  if (Expanded.empty())
    return makeFileError(Result.File, "its compile command is empty");

  const size_t CompilerIndex =
      countLauncherArguments(llvm::to_vector_of<StringRef>(Expanded));
  std::vector<const char *> Flags = unwrapForwardedFlags(
      ArrayRef(Expanded).drop_front(CompilerIndex + 1), Saver);
  insertFlags(Flags, Flags.begin(), ExtraArgsBefore);
  insertFlags(Flags, llvm::find(Flags, StringRef("--")), ExtraArgs);
  return parseFlags(Expanded[CompilerIndex], Flags, std::move(Result));
}

} // namespace spanner_tidy::driver
