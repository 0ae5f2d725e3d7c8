//===--- UnsupportedSources.h - Spanner use in other languages --*- C++ -*-===//
//
// A source in a language such as CUDA can call Spanner but cannot be analyzed.
// Such a source must be reported, so that the run does not appear clean.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_UNSUPPORTEDSOURCES_H
#define SPANNER_TIDY_DRIVER_PIPELINE_UNSUPPORTEDSOURCES_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/pipeline/DiskCache.h"

namespace spanner_tidy::driver {

/// Preprocesses the unsupported units of \p UnitSet as C++, and adds an invalid
/// entry for each one that uses Spanner.
void rejectUnsupportedSources(TranslationUnitSet &UnitSet, DiskCache &Cache,
                              unsigned JobCount);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_UNSUPPORTEDSOURCES_H
