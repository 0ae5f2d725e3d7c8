//===--- BaseOverlay.h - The base commit in the working tree ----*- C++ -*-===//
//
// Paths are part of the cache keys. If the base commit is analyzed at the paths
// of the working tree, every file that a diff does not affect is already
// cached.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_BASEOVERLAY_H
#define SPANNER_TIDY_DRIVER_REVIEW_BASEOVERLAY_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/review/GitDiff.h"
#include "driver/support/Files.h"
#include <optional>

namespace spanner_tidy::driver {

/// Returns the overrides that turn the working tree at \p Root into the base
/// commit of \p Diff, which is checked out at \p BaseRoot.
///
/// Configuration files, symbolic links and git's index are read from disk. So
/// this returns std::nullopt if the diff changes one of the first two, or
/// removes a system header of \p UnitSet, which is user code only while git
/// tracks it.
std::optional<FileOverrides>
createBaseOverlay(const TranslationUnitSet &UnitSet, const GitDiff &Diff,
                  llvm::StringRef Root, llvm::StringRef BaseRoot);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_BASEOVERLAY_H
