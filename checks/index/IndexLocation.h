//===--- IndexLocation.h - Where the index is stored ------------*- C++ -*-===//
//
// The spanner-tidy command writes the index into its cache directory beside the
// compilation database. The plugin and spanner-clangd look for it there.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_INDEX_INDEXLOCATION_H
#define SPANNER_TIDY_CHECKS_INDEX_INDEXLOCATION_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace spanner_tidy {

/// Returns the cache directory for the compilation database in
/// \p DatabaseDirectory. If that is empty, there is no database, and the result
/// is inside the user's cache directory.
std::string getDefaultCacheDirectory(llvm::StringRef DatabaseDirectory);

/// Returns the path of the index inside \p CacheDirectory.
std::string getDefaultIndexPath(llvm::StringRef CacheDirectory);

struct IndexLocation {
  /// The path of a compile_commands.json.
  std::string DatabasePath;
  /// The default path of its index, which need not exist.
  std::string IndexPath;
};

/// Finds the nearest compile_commands.json in the absolute \p StartPath, its
/// ancestors, and the `build` subdirectory of each. A symbolic link is followed
/// if only its target has an index.
std::optional<IndexLocation> findIndexLocation(llvm::StringRef StartPath);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_INDEX_INDEXLOCATION_H
