//===--- UnityFile.h - Files that only include other files ------*- C++ -*-===//
//
// Build systems generate such files for unity builds and precompiled headers.
// They name the project's files by path, and may lie outside its repository.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_RULES_UNITYFILE_H
#define SPANNER_TIDY_CHECKS_RULES_UNITYFILE_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace spanner_tidy {

struct IncludeByPath {
  /// The directive, up to the closing quote or bracket. It points into the text
  /// of the file.
  llvm::StringRef Directive;
  /// The canonical path of the included file.
  std::string File;
};

/// Returns the #include directives in \p Text, the content of \p File, that
/// name an existing file absolutely or relative to the directory of \p File.
std::vector<IncludeByPath> findIncludesByPath(llvm::StringRef File,
                                              llvm::StringRef Text);

/// Returns true if \p File has the extension of a C or C++ source, not of a
/// header.
bool hasSourceExtension(llvm::StringRef File);

/// Returns the canonical paths of the sources that \p File includes if it is a
/// unity file: one that has no code of its own, or that CMake generated.
std::vector<std::string> readUnitySources(llvm::StringRef File);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_UNITYFILE_H
