//===--- RecordingFileSystem.h - Recording dependencies ---------*- C++ -*-===//
//
// A virtual file system that serves one compilation from a FileCache, and
// records each path that Clang accesses.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_RECORDINGFILESYSTEM_H
#define SPANNER_TIDY_DRIVER_SCAN_RECORDINGFILESYSTEM_H

#include "driver/scan/FileCache.h"
#include "llvm/ADT/MapVector.h"

namespace spanner_tidy::driver {

class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  /// \p Files must outlive this object.
  explicit RecordingFileSystem(FileCache &Files);

  /// Returns the entry for \p Path, and records a dependency on its status.
  CachedFile &accessFile(const llvm::Twine &Path);

  /// Records that Clang has used \p File as \p Kind. A file that is read
  /// without such a call counts as a third-party file.
  void recordAccess(CachedFile &File, DependencyKind Kind,
                    llvm::StringRef IncludeName = "");

  /// Adds every access so far to \p Dependencies, and returns the IDs.
  std::vector<DependencyId> internDependencies(DependencyTable &Dependencies);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Directory,
                                          std::error_code &EC) override;

private:
  class RecordingFile;

  struct FileAccess {
    DependencyKind Kind = DependencyKind::Status;
    std::string IncludeName;
  };

  FileCache &Files;
  llvm::MapVector<CachedFile *, FileAccess> Accesses;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_RECORDINGFILESYSTEM_H
