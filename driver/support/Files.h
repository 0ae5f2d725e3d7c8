//===--- Files.h - Reading and replacing whole files ------------*- C++ -*-===//
//
// Every error names the file. A file is replaced atomically, so a reader never
// sees partial contents.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SUPPORT_FILES_H
#define SPANNER_TIDY_DRIVER_SUPPORT_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace spanner_tidy::driver {

/// Maps a canonical path to in-memory contents that replace those on disk. The
/// file need not exist on disk, and std::nullopt hides it.
using FileOverrides = std::map<std::string, std::optional<std::string>>;

/// Returns an error with the message "File: Cause".
llvm::Error makeFileError(const llvm::Twine &File, const llvm::Twine &Cause);

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(const llvm::Twine &Path);

/// Replaces the file at \p Path atomically.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Writes to a \p Path that the user named. A symbolic link is followed, a
/// device or a pipe is written in place, and "-" is standard output.
llvm::Error writeOutputFile(llvm::StringRef Path, llvm::StringRef Contents);

/// A temporary file that holds the new contents of a file in the same
/// directory. It is removed unless it is committed.
class StagedFile {
public:
  /// Writes \p Contents to a temporary file with the mode and the owner of the
  /// file at \p Path, if that exists. With \p ShouldSync, it calls fsync(), so
  /// that a power failure cannot leave the file empty.
  static llvm::Expected<StagedFile>
  create(llvm::StringRef Path, llvm::StringRef Contents, bool ShouldSync);
  StagedFile(StagedFile &&Other) noexcept;
  ~StagedFile();

  /// Renames the temporary file to its destination.
  llvm::Error commit();

private:
  StagedFile(llvm::StringRef Path, llvm::StringRef TemporaryPath)
      : Path(Path), TemporaryPath(TemporaryPath) {}

  std::string Path;
  std::string TemporaryPath;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SUPPORT_FILES_H
