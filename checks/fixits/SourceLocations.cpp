//===--- SourceLocations.cpp - Source positions in one AST ----------------===//

#include "checks/fixits/SourceLocations.h"
#include "checks/frontend/UserCode.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace spanner_tidy {

std::string getMainFilePath(const SourceManager &Sources) {
  return getCanonicalPath(Sources.getMainFileID(), Sources);
}

SourceLocation getSourceLocation(const SourcePosition &Position,
                                 ASTContext &AST) {
  SourceManager &Sources = AST.getSourceManager();
  FileID File = Sources.getMainFileID();
  if (Position.File != getMainFilePath(Sources)) {
    const OptionalFileEntryRef Entry =
        Sources.getFileManager().getOptionalFileRef(Position.File);
    if (!Entry)
      return {};
    // An unsuccessful search for a FileID would deserialize every source
    // location entry of a precompiled header.
    File = Sources.hasFileInfo(*Entry)
               ? Sources.getOrCreateFileID(*Entry, SrcMgr::C_User)
               : Sources.createFileID(*Entry, SourceLocation(), SrcMgr::C_User);
  }
  if (File.isInvalid() || Position.Line == 0 || Position.Column == 0)
    return {};
  return Sources.translateLineCol(File, Position.Line, Position.Column);
}

bool isWrittenInFile(SourceLocation Loc, const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  return Sources.getSpellingLoc(Loc) == Sources.getFileLoc(Loc);
}

} // namespace spanner_tidy
