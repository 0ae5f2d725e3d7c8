//===--- BuildFiles.h - The sources that build files name -------*- C++ -*-===//
//
// The base commit has no compilation database, and configuring it would run its
// code. The tokens of its CMake, Bazel, Meson, GN and Make files show whether a
// source was part of its build. Conditions are not evaluated.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_BUILDFILES_H
#define SPANNER_TIDY_DRIVER_REVIEW_BUILDFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/GlobPattern.h"
#include <map>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

/// An index of the sources that the build files of one checkout name. All paths
/// are relative to the root of that checkout.
class BuildFiles {
public:
  /// Reads the build files among \p Paths, in the checkout at \p Root.
  BuildFiles(llvm::StringRef Root, llvm::ArrayRef<std::string> Paths);

  /// Returns the paths of the build files that name \p Source or its object
  /// file, or have a glob that matches it.
  std::vector<std::string> findListings(llvm::StringRef Source) const;

  /// Returns true if another build file adds the one at \p Path, as CMake does
  /// with add_subdirectory.
  bool isAddedAsSubdirectory(llvm::StringRef Path) const {
    return SubdirectoryFiles.contains(Path);
  }

private:
  void readBuildFile(llvm::StringRef Root, llvm::StringRef Path);
  void addSource(llvm::StringRef Root, llvm::StringRef BuildFile,
                 llvm::StringRef Token);

  /// The build files for each source path, or for its last components if the
  /// rest is unknown. The latter have no leading separator.
  llvm::StringMap<std::vector<std::string>> ListingsBySuffix;
  /// Each glob and its build file. A GlobPattern refers to its text, so the
  /// text is the key.
  std::map<std::string, std::pair<llvm::GlobPattern, std::string>> Globs;
  llvm::StringSet<> SubdirectoryFiles;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_BUILDFILES_H
