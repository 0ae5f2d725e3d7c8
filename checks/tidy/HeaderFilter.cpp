//===--- HeaderFilter.cpp - Diagnostics outside the main file -------------===//

#include "checks/tidy/HeaderFilter.h"
#include "checks/frontend/UserCode.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace spanner_tidy {

void markAsUserHeader(SourceLocation Loc, SourceManager &Sources) {
  if (Loc.isInvalid() || !Sources.isInSystemHeader(Loc))
    return;
  const FileID File = Sources.getFileID(Sources.getExpansionLoc(Loc));
  // This acts as a line marker on line 1, which gives the number of line 2.
  if (!Sources.getSLocEntry(File).getFile().hasLineDirectives())
    Sources.AddLineNote(Sources.getLocForStartOfFile(File), /*LineNo=*/2,
                        /*FilenameID=*/-1, /*IsFileEntry=*/false,
                        /*IsFileExit=*/false, SrcMgr::C_User);
}

static bool matchesRegex(const std::optional<std::string> &Regex,
                         StringRef Text) {
  return Regex && !Regex->empty() && llvm::Regex(*Regex).match(Text);
}

SourceLocation findIncludeNoteLocation(SourceLocation Loc,
                                       const SourceManager &Sources,
                                       const ProjectConfig &Config,
                                       const tidy::ClangTidyOptions &Options) {
  if (Loc.isInvalid() || Sources.isInMainFile(Loc))
    return {};
  const FileID File = Sources.getFileID(Sources.getExpansionLoc(Loc));
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  const bool PassesHeaderFilter =
      matchesRegex(Options.HeaderFilterRegex, Entry->getName()) &&
      !matchesRegex(Options.ExcludeHeaderFilterRegex, Entry->getName());
  const bool NeedsNote =
      PassesHeaderFilter ? Sources.isInSystemHeader(Loc) &&
                               !Options.SystemHeaders.value_or(false)
                         : llvm::is_contained(Config.getUnitySources(),
                                              getCanonicalPath(File, Sources));
  if (!NeedsNote)
    return {};
  while (Loc.isValid() && !Sources.isInMainFile(Loc))
    Loc =
        Sources.getIncludeLoc(Sources.getFileID(Sources.getExpansionLoc(Loc)));
  // A file from -include has no directive in the main file.
  return Loc.isValid() ? Loc
                       : Sources.getLocForStartOfFile(Sources.getMainFileID());
}

} // namespace spanner_tidy
