//===--- Command.h - A normalized compile command ---------------*- C++ -*-===//
//
// Declares the flags that determine the meaning of a source file, grouped by
// what they affect. CommandParser.h builds them from a build's command line.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_COMMAND_H
#define SPANNER_TIDY_DRIVER_COMPILATION_COMMAND_H

#include "llvm/ADT/StringRef.h"
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace spanner_tidy::driver {

class ModuleCatalog;

/// A flag such as -I or -isystem, and an absolute directory.
using SearchPathEntry = std::pair<std::string, std::string>;

struct Command {
  std::string Directory;
  /// The absolute path, with symbolic links as the build spells them.
  std::string File;
  /// The compiler, followed by the flags that select the language and target.
  std::vector<std::string> LanguageFlags;
  /// Flags that affect the source only through predefined macros, such as -O2.
  std::vector<std::string> CodeGenFlags;
  /// Each -DNAME=VALUE or -UNAME.
  std::vector<std::string> Macros;
  std::vector<SearchPathEntry> SearchPath;
  /// The -include and -imacros flags, with their arguments.
  std::vector<std::string> ForcedIncludes;

  // The remaining members are not serialized.

  /// The C++20 modules that File may import, or null if it can import none.
  std::shared_ptr<const ModuleCatalog> Modules;
  /// The -x language or the extension, if File is in a language that can call
  /// C++ but cannot be analyzed, such as CUDA.
  std::string UnsupportedLanguage;
  /// The absolute paths of the input files on the command line.
  std::vector<std::string> Inputs;
  /// The reason that LanguageFlags lacks the compiler's defaults, or empty.
  std::string QueryFailure;

  /// Returns a command line for Clang's driver that parses File with warnings
  /// disabled.
  std::vector<std::string> getArguments() const;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Directory, Self.File, Self.LanguageFlags, Self.CodeGenFlags,
            Self.Macros, Self.SearchPath, Self.ForcedIncludes);
  }
};

/// Returns the NAME in \p Flag, which is an element of Command::Macros.
llvm::StringRef getMacroName(llvm::StringRef Flag);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_COMMAND_H
