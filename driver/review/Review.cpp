//===--- Review.cpp - Selecting the findings to report --------------------===//

#include "driver/review/Review.h"
#include "checks/support/Paths.h"
#include "driver/pipeline/AnalysisPipeline.h"
#include "driver/pipeline/FixVerifier.h"
#include "driver/review/BaseRevision.h"
#include "driver/review/Baseline.h"
#include "driver/review/GitDiff.h"
#include "driver/review/NewFindingFilter.h"
#include "driver/review/UnusedSuppressions.h"
#include "driver/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include <optional>
#include <set>

namespace spanner_tidy::driver {

using llvm::StringRef;

/// Returns a source that identifies the repository of \p UnitSet. A source in a
/// repository is preferred to a generated one outside it.
static StringRef getRepresentativeSource(const TranslationUnitSet &UnitSet) {
  for (const TranslationUnit &Unit : UnitSet.Units) {
    const ProjectConfig &Config = Unit.Settings->Config;
    const std::string &Source = Config.getUnitySources().empty()
                                    ? Unit.File
                                    : Config.getUnitySources().front();
    if (!Config.getRepositoryRoot().empty() &&
        isWithinDirectory(Source, Config.getRepositoryRoot()))
      return Source;
  }
  return UnitSet.Units.empty() ? StringRef() : UnitSet.Units.front().File;
}

/// Returns no entries if \p Path is empty.
static llvm::Expected<std::vector<BaselineEntry>> loadBaseline(StringRef Path) {
  if (Path.empty())
    return std::vector<BaselineEntry>();
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  return parseBaseline(Path, (*Buffer)->getBuffer());
}

/// Moves the comments of \p Review into a baseline at \p Path, unless the run
/// has errors.
static void writeBaseline(StringRef Path, ReviewResult &Review) {
  std::vector<Diagnostic> &RunDiagnostics = Review.Run.RunDiagnostics;
  if (hasErrors(RunDiagnostics)) {
    RunDiagnostics.push_back(
        makeError(Path + ": not written, because not everything was analyzed"));
    return;
  }
  if (llvm::Error Err = writeOutputFile(Path, formatBaseline(Review.Comments)))
    RunDiagnostics.push_back(makeError(toString(std::move(Err))));
  Review.Comments.clear();
}

/// Runs the checks again for contiguous fixes, and attaches those that pass
/// verification to the comments of \p Review. The IR is cached by now, so this
/// parses only the files with findings.
static void computeSuggestedEdits(const TranslationUnitSet &UnitSet,
                                  PipelineOptions Pipeline,
                                  ReviewResult &Review) {
  Pipeline.Fixes = FixStyle::Contiguous;
  Pipeline.IndexPath.clear();
  const RunResult Contiguous = analyzeBuild(UnitSet, Pipeline);
  std::set<SourcePosition> CommentPositions;
  for (const ReviewComment &Comment : Review.Comments)
    CommentPositions.insert(Comment.getPosition());
  std::vector<Diagnostic> Candidates = Contiguous.Findings;
  std::erase_if(Candidates, [&](const Diagnostic &Finding) {
    return !CommentPositions.contains(Finding.Message.Position);
  });
  sortAndDeduplicate(Candidates);
  // A comment is complete without a suggestion, so the warnings are discarded.
  verifyFixes(UnitSet, Pipeline, Contiguous, Candidates,
              /*IncludeSuggestions=*/true);
  addSuggestions(Review.Comments, Candidates, Review.WorkingTree);
}

static void
reportUnusedSuppressions(const TranslationUnitSet &UnitSet,
                         llvm::ArrayRef<BaselineEntry> UnmatchedEntries,
                         StringRef BaselinePath, ReviewResult &Review) {
  RunResult &Run = Review.Run;
  // Code that was not analyzed may cause the finding that a suppression is for.
  if (!UnitSet.IsWholeProgram || Run.Statistics.FailedCount != 0 ||
      hasErrors(Run.RunDiagnostics)) {
    Run.RunDiagnostics.push_back(
        makeError("unused suppressions are not reported, because not all of "
                  "the program was analyzed"));
    return;
  }
  std::vector<Diagnostic> Warnings =
      diagnoseUnusedNoLints(Run, Review.WorkingTree);
  llvm::append_range(Warnings,
                     diagnoseUnusedEntries(UnmatchedEntries, BaselinePath,
                                           UnitSet, Review.WorkingTree));
  Run.HasUnusedSuppressions = !Warnings.empty();
  llvm::append_range(Run.RunDiagnostics, Warnings);
}

llvm::Expected<ReviewResult> reviewBuild(const TranslationUnitSet &UnitSet,
                                         PipelineOptions Pipeline,
                                         const ReviewOptions &Options) {
  ReviewResult Review{
      .WorkingTree = Checkout::findForFile(getRepresentativeSource(UnitSet))};
  auto &[Run, Comments, KnownFindingCount, WorkingTree] = Review;

  // An invalid baseline or revision fails the run before the analysis starts.
  llvm::Expected<std::vector<BaselineEntry>> Baseline =
      loadBaseline(Options.BaselinePath);
  if (!Baseline)
    return Baseline.takeError();
  std::optional<GitDiff> Diff;
  if (!Options.BaseRevision.empty())
    if (llvm::Error Err =
            GitDiff::create(Options.BaseRevision, WorkingTree.getRoot())
                .moveInto(Diff))
      return Err;

  // If fixes shared an #include, the one that adds it might be filtered out or
  // withheld.
  if (Options.ShouldVerifyFixes)
    Pipeline.Fixes = FixStyle::Separate;
  const RunResult Unfiltered = analyzeBuild(UnitSet, Pipeline);
  Run = Unfiltered;
  llvm::append_range(Run.RunDiagnostics, UnitSet.Warnings);
  Comments = createComments(std::move(Run.Findings), WorkingTree);
  const size_t TotalFindingCount = Comments.size();

  if (!Options.BaselineOutputPath.empty())
    writeBaseline(Options.BaselineOutputPath, Review);
  const std::vector<BaselineEntry> UnmatchedEntries =
      applyBaseline(Comments, *Baseline, WorkingTree);
  if (Options.ReportUnusedSuppressions)
    reportUnusedSuppressions(UnitSet, UnmatchedEntries, Options.BaselinePath,
                             Review);
  if (Diff && Diff->empty())
    Comments.clear();
  const auto AddSuggestions = [&] {
    if (Options.NeedsSuggestedEdits && !Review.Comments.empty())
      computeSuggestedEdits(UnitSet, Pipeline, Review);
  };
  if (!Diff) {
    AddSuggestions();
  } else if (!Comments.empty()) {
    llvm::Expected<std::vector<ReviewComment>> BaseComments =
        analyzeBaseRevision(UnitSet, Options.CheckGlobs, Pipeline, *Diff,
                            WorkingTree, Run);
    if (!BaseComments)
      return BaseComments.takeError();
    if (llvm::Error Err = keepNewFindings(Comments, *BaseComments, *Diff,
                                          WorkingTree, AddSuggestions))
      return Err;
  }
  KnownFindingCount = TotalFindingCount - Comments.size();

  Run.Findings = getFindings(Comments);
  if (Options.ShouldVerifyFixes)
    llvm::append_range(Run.RunDiagnostics,
                       verifyFixes(UnitSet, Pipeline, Unfiltered, Run.Findings,
                                   Options.IncludeSuggestions));
  return Review;
}

} // namespace spanner_tidy::driver
