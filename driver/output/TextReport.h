//===--- TextReport.h - Diagnostics in clang-tidy's text format -*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_TEXTREPORT_H
#define SPANNER_TIDY_DRIVER_OUTPUT_TEXTREPORT_H

#include "driver/diagnostics/Diagnostic.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace spanner_tidy::driver {

/// Prints \p Diagnostics with their source lines, as clang-tidy does. It reads
/// those lines from disk, so it must be called before any fix is applied.
void printDiagnostics(llvm::ArrayRef<Diagnostic> Diagnostics,
                      llvm::raw_ostream &OS);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_TEXTREPORT_H
