//===--- Paths.h - Operations on file system paths --------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_PATHS_H
#define SPANNER_TIDY_CHECKS_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace spanner_tidy {

/// Returns the name that the IR and the findings use for \p Path. It is
/// absolute, and has its symbolic links resolved if the file exists.
std::string getCanonicalPath(llvm::StringRef Path);

/// Returns \p Path as an absolute path without `.` components. A relative path
/// starts at \p BaseDirectory, or else at the working directory. Symbolic links
/// are not resolved.
std::string getAbsolutePath(llvm::StringRef Path,
                            llvm::StringRef BaseDirectory = "");

/// Returns \p Path relative to the working directory if it is below that
/// directory, and otherwise unchanged.
std::string getRelativePath(llvm::StringRef Path);

/// Returns true if \p Path is \p Directory or is below it.
bool isWithinDirectory(llvm::StringRef Path, llvm::StringRef Directory);

/// Returns the nearest directory at or above \p StartPath that has an entry
/// named \p EntryName, or "". The result is a prefix of \p StartPath.
llvm::StringRef findAncestorContaining(llvm::StringRef StartPath,
                                       llvm::StringRef EntryName);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SUPPORT_PATHS_H
