//===--- IndexLocation.cpp - Where the index is stored --------------------===//

#include "checks/index/IndexLocation.h"
#include "checks/support/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace spanner_tidy {

std::string getDefaultCacheDirectory(StringRef DatabaseDirectory) {
  SmallString<128> Parent(DatabaseDirectory);
  if (!Parent.empty() || !sys::path::cache_directory(Parent))
    sys::path::append(Parent, ".cache");
  return getAbsolutePath("spanner-tidy", Parent);
}

std::string getDefaultIndexPath(StringRef CacheDirectory) {
  return getAbsolutePath("index", CacheDirectory);
}

static IndexLocation getIndexLocation(const std::string &DatabasePath) {
  return {.DatabasePath = DatabasePath,
          .IndexPath = getDefaultIndexPath(
              getDefaultCacheDirectory(sys::path::parent_path(DatabasePath)))};
}

std::optional<IndexLocation> findIndexLocation(StringRef StartPath) {
  for (StringRef Ancestor = StartPath; !Ancestor.empty();
       Ancestor = sys::path::parent_path(Ancestor))
    for (const StringRef Name :
         {"compile_commands.json", "build/compile_commands.json"}) {
      const std::string Path = getAbsolutePath(Name, Ancestor);
      if (!sys::fs::exists(Path))
        continue;
      const IndexLocation Link = getIndexLocation(Path);
      const IndexLocation Target = getIndexLocation(getCanonicalPath(Path));
      return !sys::fs::exists(Link.IndexPath) &&
                     sys::fs::exists(Target.IndexPath)
                 ? Target
                 : Link;
    }
  return std::nullopt;
}

} // namespace spanner_tidy
