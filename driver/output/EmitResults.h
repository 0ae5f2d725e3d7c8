//===--- EmitResults.h - The last step of every run -------------*- C++ -*-===//
//
// Prints the findings to standard output, applies or prints the fixes, prints
// the run diagnostics and a summary to standard error, and computes the exit
// status.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_EMITRESULTS_H
#define SPANNER_TIDY_DRIVER_OUTPUT_EMITRESULTS_H

#include "checks/diagnostics/CheckRegistry.h"
#include "driver/diagnostics/RunResult.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace spanner_tidy::driver {

struct OutputOptions {
  bool ApplyFixes = false;
  /// Applies the suggestions as well as the fixes. It implies ApplyFixes.
  bool ApplySuggestions = false;
  /// Prints the edits as a patch instead of applying them.
  bool PrintDiff = false;
  /// Omits the summary.
  bool IsQuiet = false;
  /// False if the checks have not run, so that the summary omits the findings.
  bool CountsFindings = true;
  /// The lowest severity that fails the run. If absent, no finding does.
  std::optional<Severity> FailOn = Severity::Warning;
  /// False if a report is written to standard output in place of the findings.
  bool PrintFindings = true;
};

/// \p KnownFindingCount is the number of findings that a baseline or --since
/// has removed from \p Result. It appears in the summary.
ExitStatus emitResults(RunResult Result, const OutputOptions &Options,
                       size_t KnownFindingCount = 0);

/// Prints \p Err, which prevents a run, and returns ExitStatus::Incomplete.
ExitStatus reportFatalError(llvm::Error Err);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_EMITRESULTS_H
