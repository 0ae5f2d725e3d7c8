//===--- PCHLookups.h - Name lookup in a shared PCH -------------*- C++ -*-===//
//
// Restricts which declarations Clang loads from a shared precompiled header,
// and which of those it finds by name.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_PCHLOOKUPS_H
#define SPANNER_TIDY_DRIVER_PARSE_PCHLOOKUPS_H

#include "driver/parse/IncludeVisibility.h"
#include "clang/Frontend/CompilerInstance.h"

namespace spanner_tidy::driver {

/// Stops \p Compiler from searching the PCH for most redeclarations. That
/// search is needed only with several modules, and it loads every
/// specialization of a template such as enable_if. Call this after the PCH is
/// loaded and before the parse.
///
/// Unless \p Visibility is null, this also hides what a project PCH declares at
/// namespace scope in the headers that the unit does not include, so that the
/// unit can reuse those names.
void restrictPCHLookups(clang::CompilerInstance &Compiler,
                        IncludeVisibility *Visibility = nullptr);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_PCHLOOKUPS_H
