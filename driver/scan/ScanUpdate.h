//===--- ScanUpdate.h - Reusing a scan after an edit ------------*- C++ -*-===//
//
// Most edits of a source file are below its last preprocessor directive. They
// change neither its includes nor its macros, so the unit needs no new scan.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_SCANUPDATE_H
#define SPANNER_TIDY_DRIVER_SCAN_SCANUPDATE_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/scan/FileCache.h"
#include "driver/scan/ScanResult.h"

namespace spanner_tidy::driver {

/// Updates \p Scan of \p Unit, of whose dependencies only \p EditedId has
/// changed. \p MacroNames is sorted, and has each macro that the scan has seen.
/// \returns false if the unit must be scanned again.
bool tryUpdateScan(ScanResult &Scan, const TranslationUnit &Unit,
                   DependencyId EditedId,
                   llvm::ArrayRef<IdentifierHash> MacroNames, FileCache &Files,
                   DependencyTable &Dependencies);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_SCANUPDATE_H
