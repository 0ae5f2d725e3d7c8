//===--- CompilationDatabase.h - Loading compile commands -------*- C++ -*-===//
//
// Reads compile_commands.json, compile_flags.txt or flags from the command line
// into a clang::tooling::CompilationDatabase.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_COMPILATIONDATABASE_H
#define SPANNER_TIDY_DRIVER_COMPILATION_COMPILATIONDATABASE_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

struct LoadedDatabase {
  /// The file that was read. It is empty for flags from the command line.
  std::string Path;
  std::unique_ptr<clang::tooling::CompilationDatabase> Commands;
  /// An error message for each malformed entry, which Commands omits.
  std::vector<std::string> EntryErrors;
};

/// Parses \p Text, the content of \p File, whose extension selects the format.
llvm::Expected<LoadedDatabase> parseDatabase(llvm::StringRef File,
                                             llvm::StringRef Text);

/// Loads \p Path, which is a database or a directory that contains one.
llvm::Expected<LoadedDatabase> loadDatabase(llvm::StringRef Path);

/// Loads the nearest database in \p StartPath, its ancestors, and the `build`
/// subdirectory of each.
llvm::Expected<LoadedDatabase> findDatabase(llvm::StringRef StartPath);

/// Returns a database that lists no file and compiles any file with \p Flags.
LoadedDatabase createFixedDatabase(llvm::ArrayRef<std::string> Flags);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_COMPILATIONDATABASE_H
