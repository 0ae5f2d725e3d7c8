//===--- ExportFixes.h - Fixes for clang-apply-replacements -----*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_EXPORTFIXES_H
#define SPANNER_TIDY_DRIVER_OUTPUT_EXPORTFIXES_H

#include "driver/diagnostics/Diagnostic.h"
#include "driver/review/Checkout.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace spanner_tidy::driver {

/// Returns YAML with which clang-apply-replacements does what --fix would, or
/// with \p IncludeSuggestions what --fix-notes would. Adds a diagnostic to
/// \p RunDiagnostics for each fix that is left out.
std::string exportFixes(llvm::ArrayRef<Diagnostic> Findings,
                        bool IncludeSuggestions, Checkout &WorkingTree,
                        std::vector<Diagnostic> &RunDiagnostics);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_EXPORTFIXES_H
