//===--- ReportWriters.h - The machine-readable formats ---------*- C++ -*-===//
//
// Every one of these formats includes the errors of the run, so that a failed
// run never looks clean.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_REPORTWRITERS_H
#define SPANNER_TIDY_DRIVER_OUTPUT_REPORTWRITERS_H

#include "checks/diagnostics/CheckRegistry.h"
#include "driver/diagnostics/Diagnostic.h"
#include "driver/review/Checkout.h"
#include "driver/review/ReviewComment.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include <utility>

namespace spanner_tidy::driver {

struct ReportContent {
  llvm::ArrayRef<ReviewComment> Comments;
  llvm::ArrayRef<Diagnostic> RunDiagnostics;
  Checkout &WorkingTree;
};

/// The names that one format has for the severities.
struct SeverityNames {
  llvm::StringLiteral Advice, Warning, Error;

  llvm::StringRef getName(Severity Level) const {
    switch (Level) {
    case Severity::Advice:
      return Advice;
    case Severity::Warning:
      return Warning;
    case Severity::Error:
      return Error;
    }
    std::unreachable();
  }
};

/// Writes SARIF 2.1.0.
void writeSarifReport(const ReportContent &Content, llvm::raw_ostream &OS);

/// Writes reviewdog's diagnostic format.
void writeRdjsonReport(const ReportContent &Content, llvm::raw_ostream &OS);

/// Writes a GitLab Code Quality report.
void writeGitLabReport(const ReportContent &Content, llvm::raw_ostream &OS);

/// Writes workflow commands, which GitHub Actions shows as annotations.
void writeGitHubReport(const ReportContent &Content, llvm::raw_ostream &OS);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_REPORTWRITERS_H
