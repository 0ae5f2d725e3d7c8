//===--- ReportFilter.h - The files that a run reports on -------*- C++ -*-===//
//
// The analysis always covers the whole program. If paths are selected on the
// command line, the run reports only on those files and on the user's headers
// that the selected units include.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_REPORTFILTER_H
#define SPANNER_TIDY_DRIVER_PIPELINE_REPORTFILTER_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/pipeline/ParseTask.h"
#include "llvm/ADT/StringSet.h"

namespace spanner_tidy::driver {

class ReportFilter {
public:
  explicit ReportFilter(const TranslationUnitSet &UnitSet) : UnitSet(UnitSet) {}

  /// Adds the user files of \p Task that are to be reported on.
  void addUnit(const ParseTask &Task, const DependencyTable &Dependencies);

  bool isReported(llvm::StringRef File) const {
    return UnitSet.SelectedPaths.empty() || ReportedFiles.contains(File);
  }

  const llvm::StringSet<> &getReportedFiles() const { return ReportedFiles; }

  /// Returns a diagnostic for each selected path that contains neither a file
  /// of an added unit nor an invalid entry.
  std::vector<Diagnostic> diagnoseUnmatchedPaths() const;

private:
  bool isMatched(llvm::StringRef SelectedPath) const;

  const TranslationUnitSet &UnitSet;
  llvm::StringSet<> ReportedFiles;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_REPORTFILTER_H
