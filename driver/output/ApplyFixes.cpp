//===--- ApplyFixes.cpp - Writing fixes to disk ---------------------------===//

#include "driver/output/ApplyFixes.h"
#include "driver/support/Files.h"
#include "llvm/Support/FileSystem.h"

namespace spanner_tidy::driver {

namespace fs = llvm::sys::fs;

static llvm::Expected<StagedFile> stageChange(const FileChange &Change) {
  // Renaming would replace even a read-only file. The mode is tested as well as
  // the access, since root may write to any file.
  const llvm::ErrorOr<fs::perms> Mode = fs::getPermissions(Change.File);
  if (Mode && (!(*Mode & fs::all_write) || !fs::can_write(Change.File)))
    return makeFileError(Change.File, "it is read-only");
  llvm::Expected<StagedFile> Staged =
      StagedFile::create(Change.File, Change.NewContents, /*ShouldSync=*/true);
  const auto Buffer = llvm::expectedToOptional(readFile(Change.File));
  if (Staged && (!Buffer || (*Buffer)->getBuffer() != Change.OldContents))
    return makeStaleFileError(Change.File);
  return Staged;
}

FixPlan applyFixes(llvm::ArrayRef<Diagnostic> Findings,
                   bool IncludeSuggestions) {
  // Each iteration but the last adds a file to Errors, so the loop terminates.
  FileErrors Errors;
  while (true) {
    FixPlan Plan = planFixes(Findings, IncludeSuggestions, Errors);
    std::vector<StagedFile> StagedFiles;
    for (const FileChange &Change : Plan.Changes)
      if (llvm::Expected<StagedFile> Staged = stageChange(Change))
        StagedFiles.push_back(std::move(*Staged));
      else
        Errors[Change.File] = toString(Staged.takeError());
    if (StagedFiles.size() < Plan.Changes.size())
      continue;
    for (StagedFile &Staged : StagedFiles)
      if (llvm::Error Err = Staged.commit())
        Plan.RunDiagnostics.push_back(
            makeError("a file was left unfixed: " + toString(std::move(Err))));
    return Plan;
  }
}

} // namespace spanner_tidy::driver
