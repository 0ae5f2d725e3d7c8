//===--- EmitResults.cpp - The last step of every run ---------------------===//

#include "driver/output/EmitResults.h"
#include "checks/support/Format.h"
#include "driver/diagnostics/FixPlan.h"
#include "driver/output/ApplyFixes.h"
#include "driver/output/TextReport.h"
#include "driver/output/UnifiedDiff.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

namespace spanner_tidy::driver {

static std::string formatCount(size_t Count, llvm::StringRef Noun) {
  return std::format("{} {}{}", Count, Noun, Count == 1 ? "" : "s");
}

// Scripts parse the summary lines, so their wording is stable.
static void printFileSummary(const FileStatistics &Files,
                             llvm::StringRef Suffix) {
  llvm::raw_ostream &OS = llvm::errs();
  const unsigned FileCount = Files.ParsedCount + Files.CachedCount +
                             Files.SkippedCount + Files.FailedCount;
  OS << std::format("spanner-tidy: {}: {} parsed",
                    formatCount(FileCount, "file"), Files.ParsedCount);
  if (Files.ParsedWithPCHCount != 0)
    OS << std::format(" ({} on shared headers, {} built)",
                      Files.ParsedWithPCHCount, Files.BuiltPCHCount);
  OS << std::format(", {} cached, {} skipped, {} failed{}\n", Files.CachedCount,
                    Files.SkippedCount, Files.FailedCount, Suffix);
}

/// \p AppliedPlan is null unless the fixes were applied.
static void printFindingSummary(llvm::ArrayRef<Diagnostic> Findings,
                                const FixPlan *AppliedPlan,
                                size_t KnownFindingCount) {
  llvm::raw_ostream &OS = llvm::errs();
  OS << "spanner-tidy: " << formatCount(Findings.size(), "finding");
  if (AppliedPlan) {
    OS << std::format(", {} fixed in {}", AppliedPlan->AppliedIndices.size(),
                      formatCount(AppliedPlan->Changes.size(), "file"));
  } else {
    const auto CountFixes = [&](bool IncludeSuggestions) -> size_t {
      return llvm::count_if(Findings, [&](const Diagnostic &Finding) {
        return !Finding.getFix(IncludeSuggestions).empty();
      });
    };
    const size_t FixCount = CountFixes(/*IncludeSuggestions=*/false);
    const size_t SuggestionCount =
        CountFixes(/*IncludeSuggestions=*/true) - FixCount;
    if (FixCount != 0)
      OS << std::format(", {} fixable with --fix", FixCount);
    if (SuggestionCount != 0)
      OS << std::format(", {} with a suggestion for --fix-notes",
                        SuggestionCount);
  }
  if (KnownFindingCount != 0)
    OS << std::format(", {} known and not shown", KnownFindingCount);
  OS << '\n';
}

static ExitStatus computeExitStatus(const RunResult &Result,
                                    std::optional<Severity> FailOn) {
  if (hasErrors(Result.RunDiagnostics))
    return ExitStatus::Incomplete;
  const bool HasFailingFinding =
      FailOn && llvm::any_of(Result.Findings, [&](const Diagnostic &Finding) {
        return Finding.getSeverity() >= *FailOn;
      });
  const bool HasFailingSuppression = FailOn && Result.HasUnusedSuppressions;
  return HasFailingFinding || HasFailingSuppression ? ExitStatus::Findings
                                                    : ExitStatus::Clean;
}

ExitStatus emitResults(RunResult Result, const OutputOptions &Options,
                       size_t KnownFindingCount) {
  sortAndDeduplicate(Result.Findings);
  if (Options.PrintFindings)
    printDiagnostics(Result.Findings,
                     Options.PrintDiff ? llvm::errs() : llvm::outs());

  FixPlan Plan;
  const bool ShouldApplyFixes =
      !Options.PrintDiff && (Options.ApplyFixes || Options.ApplySuggestions);
  if (ShouldApplyFixes) {
    Plan = applyFixes(Result.Findings, Options.ApplySuggestions);
  } else if (Options.PrintDiff) {
    Plan = planFixes(Result.Findings, Options.ApplySuggestions);
    for (const FileChange &Change : Plan.Changes)
      printUnifiedDiff(Change, llvm::outs());
  }
  llvm::outs().flush();
  llvm::append_range(Result.RunDiagnostics, Plan.RunDiagnostics);

  sortAndDeduplicate(Result.RunDiagnostics);
  // The compiler's errors come before the message that the file was not
  // analyzed, which has no position.
  std::ranges::stable_partition(Result.RunDiagnostics,
                                [](const Diagnostic &Diag) {
                                  return !Diag.Message.Position.File.empty();
                                });
  printDiagnostics(Result.RunDiagnostics, llvm::errs());
  if (!Options.IsQuiet) {
    printFileSummary(Result.Statistics, "");
    if (Result.BaseStatistics)
      printFileSummary(*Result.BaseStatistics, " in the base revision");
    if (Result.CallSiteCount != 0)
      llvm::errs() << std::format(
          "spanner-tidy: {} of {} analyzed\n", Result.AnalyzedCallSiteCount,
          formatCount(Result.CallSiteCount, "Spanner call site"));
    if (Options.CountsFindings)
      printFindingSummary(Result.Findings, ShouldApplyFixes ? &Plan : nullptr,
                          KnownFindingCount);
  }
  return computeExitStatus(Result, Options.FailOn);
}

ExitStatus reportFatalError(llvm::Error Err) {
  printDiagnostics(makeError(toString(std::move(Err))), llvm::errs());
  return ExitStatus::Incomplete;
}

} // namespace spanner_tidy::driver
