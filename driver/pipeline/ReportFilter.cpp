//===--- ReportFilter.cpp - The files that a run reports on ---------------===//

#include "driver/pipeline/ReportFilter.h"
#include "checks/support/Paths.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

void ReportFilter::addUnit(const ParseTask &Task,
                           const DependencyTable &Dependencies) {
  const bool IsUnitSelected = UnitSet.isSelected(Task.Unit->File);
  const auto AddFile = [&](StringRef File) {
    if (IsUnitSelected || UnitSet.isSelected(File))
      ReportedFiles.insert(File);
  };
  AddFile(Task.Unit->File);
  if (Task.Scan)
    for (const Dependency &File :
         Dependencies.getUserFiles(Task.Scan->Dependencies))
      AddFile(File.RealPath);
  else if (Task.Entry)
    for (const SourceVersion &Source : Task.Entry->Sources)
      AddFile(Source.File);
}

bool ReportFilter::isMatched(StringRef SelectedPath) const {
  return ReportedFiles.contains(SelectedPath) ||
         llvm::any_of(ReportedFiles.keys(),
                      [&](StringRef File) {
                        return isWithinDirectory(File, SelectedPath);
                      }) ||
         llvm::any_of(UnitSet.InvalidEntries, [&](const InvalidEntry &Entry) {
           return isWithinDirectory(Entry.File, SelectedPath);
         });
}

std::vector<Diagnostic> ReportFilter::diagnoseUnmatchedPaths() const {
  std::vector<Diagnostic> Diagnostics;
  for (const StringRef Path : UnitSet.SelectedPaths.keys()) {
    if (isMatched(Path))
      continue;
    Diagnostics.push_back(
        makeWarning(Path + ": not analyzed, because it is excluded, or not "
                           "part of any C++ file that the build compiles"));
    // A pre-commit hook selects every file of a commit, so this fails only a
    // run that would otherwise report on nothing.
    Diagnostics.back().IsError = ReportedFiles.empty();
  }
  return Diagnostics;
}

} // namespace spanner_tidy::driver
