//===--- Paths.cpp - Operations on file system paths ----------------------===//

#include "checks/support/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <tuple>

using namespace llvm;

namespace spanner_tidy {

std::string getCanonicalPath(StringRef Path) {
  SmallString<256> Result;
  if (sys::fs::real_path(Path, Result)) {
    Result = Path;
    if (!sys::fs::make_absolute(Result))
      sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  }
  return std::string(Result);
}

std::string getAbsolutePath(StringRef Path, StringRef BaseDirectory) {
  SmallString<256> Result;
  if (sys::path::is_relative(Path))
    Result = BaseDirectory;
  sys::path::append(Result, Path);
  // Without a working directory the path stays relative, and opening it fails.
  std::ignore = sys::fs::make_absolute(Result);
  sys::path::remove_dots(Result);
  return std::string(Result);
}

std::string getRelativePath(StringRef Path) {
  SmallString<256> RealDirectory;
  std::ignore = sys::fs::real_path(".", RealDirectory);
  for (const std::string &Directory :
       {getAbsolutePath("."), std::string(RealDirectory)})
    if (!Directory.empty() && Path != Directory &&
        isWithinDirectory(Path, Directory))
      return Path.drop_front(Directory.size()).ltrim('/').str();
  return Path.str();
}

bool isWithinDirectory(StringRef Path, StringRef Directory) {
  return Path.consume_front(Directory.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

StringRef findAncestorContaining(StringRef StartPath, StringRef EntryName) {
  StringRef Directory = StartPath;
  while (!Directory.empty() && !sys::fs::exists(Directory + "/" + EntryName))
    Directory = sys::path::parent_path(Directory);
  return Directory;
}

} // namespace spanner_tidy
