//===--- UnsupportedSources.cpp - Spanner use in other languages ----------===//

#include "driver/pipeline/UnsupportedSources.h"
#include "driver/pipeline/ScanCache.h"

namespace spanner_tidy::driver {

static Diagnostic makeUnsupportedLanguageError(const TranslationUnit &Unit) {
  return makeError(
      Unit.File +
      ": not analyzed, although it uses Spanner, because its type '" +
      Unit.CompileCommand.UnsupportedLanguage +
      "' is not supported; move that code to a C++ source, or list the file "
      "under 'exclude'");
}

void rejectUnsupportedSources(TranslationUnitSet &UnitSet, DiskCache &Cache,
                              unsigned JobCount) {
  if (UnitSet.UnsupportedUnits.empty())
    return;
  ScanCache Scans(Cache, UnitSet.DatabasePath + "@unsupported");
  WorkerPool Workers(JobCount);
  ProgressBar Progress(ProgressStyle::None);
  const std::vector<const ScanResult *> UnitScans =
      Scans.scanUnits(UnitSet.UnsupportedUnits, JobCount, Workers, Progress);
  for (const auto [Unit, Scan] :
       llvm::zip_equal(UnitSet.UnsupportedUnits, UnitScans)) {
    if (!Scan->UsesSpanner)
      continue;
    --UnitSet.SkippedCount;
    UnitSet.InvalidEntries.push_back(
        {.File = Unit.File, .Error = makeUnsupportedLanguageError(Unit)});
  }
  Scans.save();
}

} // namespace spanner_tidy::driver
