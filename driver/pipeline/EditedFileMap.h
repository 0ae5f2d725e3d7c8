//===--- EditedFileMap.h - Positions before and after fixes -----*- C++ -*-===//
//
// Fixes move the code that follows them. This class measures how far a position
// in the edited files is from a position or an edit in the original files.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_EDITEDFILEMAP_H
#define SPANNER_TIDY_DRIVER_PIPELINE_EDITEDFILEMAP_H

#include "driver/diagnostics/FixPlan.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

namespace spanner_tidy::driver {

class EditedFileMap {
public:
  /// The distance between positions in different files.
  static constexpr uint64_t InfiniteDistance = UINT64_MAX;

  /// \p Changes must outlive the map.
  explicit EditedFileMap(llvm::ArrayRef<FileChange> Changes);

  /// Returns the distance between \p OldPosition, which is from before the
  /// fixes, and \p NewPosition, which is from after them. It is in bytes for an
  /// edited file, and in lines for any other.
  uint64_t computeDistance(const SourcePosition &OldPosition,
                           const SourcePosition &NewPosition);

  /// Returns the bytes between \p NewPosition and the nearest edit of \p Fix,
  /// which must be part of the changes.
  uint64_t computeDistance(llvm::ArrayRef<TextEdit> Fix,
                           const SourcePosition &NewPosition);

private:
  struct EditedFile {
    const FileChange *Change = nullptr;
    unsigned OldBufferId = 0;
    unsigned NewBufferId = 0;
  };

  unsigned addBuffer(llvm::StringRef Contents);
  unsigned getOffset(unsigned BufferId, const SourcePosition &Position);
  uint64_t computeDistance(const EditedFile &File, unsigned OldOffset,
                           const SourcePosition &NewPosition);

  llvm::SourceMgr Buffers;
  llvm::StringMap<EditedFile> Files;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_EDITEDFILEMAP_H
