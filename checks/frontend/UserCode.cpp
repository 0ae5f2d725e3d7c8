//===--- UserCode.cpp - Classification of files as user code --------------===//

#include "checks/frontend/UserCode.h"
#include "clang/Basic/FileManager.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace spanner_tidy {

std::string getAbsolutePath(FileID File, const SourceManager &Sources) {
  SmallString<256> Path;
  if (const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
    Path = Entry->getName();
  Sources.getFileManager().makeAbsolutePath(Path);
  return std::string(Path);
}

std::string getCanonicalPath(FileID File, const SourceManager &Sources) {
  SmallString<256> Path;
  if (const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
    Path = Sources.getFileManager().getCanonicalName(*Entry);
  // A file that exists only in memory keeps the name as it is spelled.
  Sources.getFileManager().makeAbsolutePath(Path);
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

bool UserCodeFilter::isUserFile(FileID File) const {
  return Sources.getFileEntryRefForID(File) &&
         Config->isUserCode(
             getAbsolutePath(File, Sources), getCanonicalPath(File, Sources),
             Sources.isInSystemHeader(Sources.getLocForStartOfFile(File)));
}

bool UserCodeFilter::contains(SourceLocation Loc) {
  if (!Config || Loc.isInvalid())
    return false;
  Loc = Sources.getExpansionLoc(Loc);
  if (Policy == PCHPolicy::AssumeThirdParty &&
      Sources.isLoadedSourceLocation(Loc))
    return false;
  const auto [Entry, IsNew] =
      IsUserFileCache.try_emplace(Sources.getFileID(Loc));
  if (IsNew)
    Entry->second = isUserFile(Entry->first);
  return Entry->second;
}

} // namespace spanner_tidy
