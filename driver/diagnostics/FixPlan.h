//===--- FixPlan.h - Combining fixes into file changes ----------*- C++ -*-===//
//
// Computes the new contents of each file from the edits of many findings,
// without writing anything. A fix is applied entirely or not at all, even if it
// spans files. Identical edits of several fixes count once. If two fixes
// overlap, only the first is applied.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_DIAGNOSTICS_FIXPLAN_H
#define SPANNER_TIDY_DRIVER_DIAGNOSTICS_FIXPLAN_H

#include "driver/diagnostics/Diagnostic.h"
#include "clang/Tooling/Core/Replacement.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

struct FileChange {
  std::string File;
  std::string OldContents;
  std::string NewContents;
  /// The replacements that turn OldContents into NewContents.
  clang::tooling::Replacements Replacements;
};

struct FixPlan {
  std::vector<FileChange> Changes;
  /// The indices of the findings whose fixes are part of Changes.
  std::vector<size_t> AppliedIndices;
  /// An error or a warning for each fix that is left out.
  std::vector<Diagnostic> RunDiagnostics;
};

/// Maps the path of each file that cannot be changed to an error message.
using FileErrors = std::map<std::string, std::string>;

/// Plans the fixes of \p Findings, and with \p IncludeSuggestions their
/// suggestions too. A fix that edits a file in \p Errors is left out.
FixPlan planFixes(llvm::ArrayRef<Diagnostic> Findings, bool IncludeSuggestions,
                  FileErrors Errors = {});

/// Returns the error for a \p File whose contents are not the analyzed ones.
llvm::Error makeStaleFileError(llvm::StringRef File);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_DIAGNOSTICS_FIXPLAN_H
