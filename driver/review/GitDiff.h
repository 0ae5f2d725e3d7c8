//===--- GitDiff.h - The working tree against a base commit -----*- C++ -*-===//
//
// Lists the files and lines in which a working tree differs from a base commit.
// Paths are relative to the root of the repository, which is never modified.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_GITDIFF_H
#define SPANNER_TIDY_DRIVER_REVIEW_GITDIFF_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

/// The half-open range of lines [Begin, End). An empty range is located just
/// before the line Begin.
struct LineRange {
  uint32_t Begin = 0, End = 0;

  bool contains(uint32_t Line) const { return Begin <= Line && Line < End; }
};

struct Hunk {
  LineRange Old, New;
};

class GitDiff {
public:
  /// Compares the working tree at \p Root with the merge base of HEAD and
  /// \p Revision.
  static llvm::Expected<GitDiff> create(llvm::StringRef Revision,
                                        llvm::StringRef Root);

  bool empty() const { return ChangedFiles.empty() && DeletedPaths.empty(); }
  llvm::ArrayRef<std::string> getDeletedPaths() const { return DeletedPaths; }

  /// Returns each path whose file was added, modified or deleted, and both
  /// paths of a renamed file.
  std::vector<std::string> listChangedPaths() const;

  /// Returns the path that the file at \p Path has in the base commit, or an
  /// empty string if the file is new.
  std::string getOldPath(llvm::StringRef Path) const;

  /// Returns the files of the working tree that git does not ignore, and the
  /// old paths of deleted and renamed files.
  llvm::Expected<std::vector<std::string>> listAllPaths() const;

  /// Runs `git diff` on \p Path, unless that has been done or it is unchanged.
  llvm::Error loadHunks(llvm::StringRef Path);
  /// Returns the hunks that loadHunks found, in order and without context.
  llvm::ArrayRef<Hunk> getHunks(llvm::StringRef Path) const;

  /// Writes the files of the base commit into \p Directory. Submodules and
  /// ignored files, such as generated headers, become symbolic links into the
  /// working tree.
  llvm::Error checkOutBase(llvm::StringRef Directory) const;

private:
  struct ChangedFile {
    std::string OldPath;
    std::optional<std::vector<Hunk>> Hunks;
  };

  llvm::Error loadChangedFiles();

  std::string Root;
  std::string BaseCommit;
  llvm::StringMap<ChangedFile> ChangedFiles;
  std::vector<std::string> DeletedPaths;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_GITDIFF_H
