//===--- SourceTree.h - Repositories and dependencies on disk ---*- C++ -*-===//
//
// Classifies files by the layout of the file system and by what git tracks,
// without any configuration. ProjectConfig adds the rules of a source file.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_RULES_SOURCETREE_H
#define SPANNER_TIDY_CHECKS_RULES_SOURCETREE_H

#include "checks/rules/GitIndex.h"
#include "llvm/ADT/StringMap.h"
#include <string>

namespace spanner_tidy {

enum class FileOrigin : uint8_t {
  /// A build system or a package manager put the file there.
  Dependency,
  /// The nearest repository tracks the file, or is about to.
  Repository,
  /// Neither: the file is generated, installed, or in no repository.
  Unknown,
};

/// Caches its file system queries for its lifetime, and is not thread-safe. The
/// StringRefs that it returns point into the arguments.
class SourceTree {
public:
  /// \p Path is absolute, as the build spells it. \p RealPath is canonical.
  FileOrigin classifyFile(llvm::StringRef Path, llvm::StringRef RealPath);

  /// Returns the root of the nearest repository at or above \p Directory, or
  /// "".
  llvm::StringRef findRepository(llvm::StringRef Directory);
  /// Like findRepository, but for a submodule returns its outermost
  /// superproject.
  llvm::StringRef findSuperproject(llvm::StringRef Directory);

private:
  /// Each member is the length of the path of the nearest such directory at or
  /// above this one, or 0.
  struct DirectoryInfo {
    size_t RepositoryLength = 0;
    size_t DependencyLength = 0;
    /// The `include` directory of an installed SDK or standard library.
    size_t InstallationLength = 0;
    /// A build directory, or the `include` directory of any other prefix.
    size_t OutputLength = 0;
  };

  DirectoryInfo getDirectoryInfo(llvm::StringRef Directory);
  const GitIndex &getIndex(llvm::StringRef Root);
  bool isTracked(llvm::StringRef Root, llvm::StringRef Path);

  llvm::StringMap<DirectoryInfo> Directories;
  llvm::StringMap<std::shared_ptr<const GitIndex>> Indexes;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_SOURCETREE_H
