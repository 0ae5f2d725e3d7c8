//===--- GitIndex.h - The paths that a repository tracks --------*- C++ -*-===//
//
// Reads the index file directly: the plugin and the editor need it for every
// translation unit, also where git is not installed or refuses a checkout that
// belongs to another user.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_RULES_GITINDEX_H
#define SPANNER_TIDY_CHECKS_RULES_GITINDEX_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <string>

namespace spanner_tidy {

/// Returns git's directory for the repository at \p Root. In a worktree or a
/// submodule, .git is a file that names it.
std::string findGitDirectory(llvm::StringRef Root);

/// Every \p Path parameter is relative to the root of the repository.
class GitIndex {
public:
  /// Returns the index of the repository at \p Root, which tracks nothing if it
  /// is unreadable. This function is thread-safe, and parses the file again
  /// only after it changes.
  static std::shared_ptr<const GitIndex> load(llvm::StringRef Root);

  /// Adds the entries of an index file of version 2, 3 or 4. Returns false and
  /// adds nothing if \p Bytes is malformed.
  bool addEntries(llvm::StringRef Bytes);

  /// Returns true if \p Path is a tracked file or a submodule.
  bool isTracked(llvm::StringRef Path) const;
  /// Returns true if the directory of \p Path has a tracked file with the same
  /// extension.
  bool hasTrackedSibling(llvm::StringRef Path) const;
  /// Returns true if the repository is valid, but no file has been added to it
  /// yet.
  bool isNewRepository() const { return IsNewRepository; }

private:
  llvm::DenseSet<uint64_t> PathHashes;
  llvm::DenseSet<uint64_t> SiblingHashes;
  bool IsNewRepository = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_GITINDEX_H
