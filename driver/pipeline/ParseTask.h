//===--- ParseTask.h - The parse state of one unit --------------*- C++ -*-===//
//
// A unit may be parsed twice in a run: first to build its IR, and after the
// analysis to convert its findings to diagnostics.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_PARSETASK_H
#define SPANNER_TIDY_DRIVER_PIPELINE_PARSETASK_H

#include "checks/diagnostics/Finding.h"
#include "checks/index/Index.h"
#include "driver/compilation/TranslationUnit.h"
#include "driver/scan/ScanResult.h"

namespace spanner_tidy::driver {

struct ScannedUnit {
  const TranslationUnit *Unit = nullptr;
  /// This is null in an exhaustive run, which does not scan.
  const ScanResult *Scan = nullptr;
  /// The HeaderVariant::File of each header that another unit owns, sorted.
  std::vector<uint64_t> ForeignHeaders;

  bool isForeignHeader(uint64_t File) const {
    return std::ranges::binary_search(ForeignHeaders, File);
  }
};

struct ParseTask : ScannedUnit {
  /// The unit's IR, once it has been built or loaded from the cache.
  std::optional<IndexEntry> Entry;
  /// If this is empty, a parse fills in Entry. Otherwise it converts these
  /// findings to Diagnostics.
  std::vector<Finding> Findings;
  std::vector<Diagnostic> Diagnostics;
  /// Whether Entry was built in this run.
  bool IsParsed = false;
  bool IsParsedWithPCH = false;
  bool HasFailed = false;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_PARSETASK_H
