//===--- FixVerifier.cpp - Verifying fixes by reanalysis ------------------===//

#include "driver/pipeline/FixVerifier.h"
#include "checks/diagnostics/CheckRegistry.h"
#include "checks/support/Serialization.h"
#include "driver/diagnostics/FixPlan.h"
#include "driver/pipeline/AnalysisPipeline.h"
#include "driver/pipeline/EditedFileMap.h"
#include "llvm/ADT/MapVector.h"
#include <algorithm>
#include <map>
#include <set>

namespace spanner_tidy::driver {

using llvm::ArrayRef;

namespace {

/// Maps the index of each finding whose fix caused a regression to a
/// description of that regression.
using FailedFixMap = llvm::MapVector<size_t, std::string>;

/// Attributes each regression in a build with fixes applied to one of them.
class RegressionFinder {
public:
  /// \p Plan was made from \p Findings, and \p EditedResult is the result of
  /// analyzing the build with its changes.
  RegressionFinder(const RunResult &OriginalResult, RunResult EditedResult,
                   const FixPlan &Plan, ArrayRef<Diagnostic> Findings,
                   bool IncludeSuggestions)
      : OriginalResult(OriginalResult), EditedResult(std::move(EditedResult)),
        Files(Plan.Changes), Findings(Findings),
        AppliedIndices(Plan.AppliedIndices),
        IncludeSuggestions(IncludeSuggestions) {}

  FailedFixMap findFailedFixes();

private:
  std::vector<const Diagnostic *> findRegressions();
  std::vector<const Diagnostic *>
  findUnexpected(std::vector<Diagnostic> Expected, ArrayRef<Diagnostic> Actual);
  std::optional<size_t> findNearestFix(const Diagnostic &Regression);

  const RunResult &OriginalResult;
  RunResult EditedResult;
  EditedFileMap Files;
  ArrayRef<Diagnostic> Findings;
  ArrayRef<size_t> AppliedIndices;
  bool IncludeSuggestions;
};

} // namespace

/// Returns a key that identifies \p Diag even if its line has moved.
static std::string getStableKey(const Diagnostic &Diag) {
  const std::string &File = Diag.Message.Position.File;
  return Diag.Check
             ? toBytes(getCheckName(*Diag.Check), File, Diag.FunctionName)
             : toBytes(llvm::StringRef(), File, Diag.Message.Text);
}

/// Returns the elements of \p Actual that remain after each element of
/// \p Expected is paired with the nearest one that has the same stable key.
std::vector<const Diagnostic *>
RegressionFinder::findUnexpected(std::vector<Diagnostic> Expected,
                                 ArrayRef<Diagnostic> Actual) {
  std::map<std::string, std::vector<const Diagnostic *>> UnpairedByKey;
  for (const Diagnostic &Diag : Actual)
    UnpairedByKey[getStableKey(Diag)].push_back(&Diag);
  sortAndDeduplicate(Expected);
  for (const Diagnostic &Diag : Expected) {
    const auto ComputeDistance = [&](const Diagnostic *Candidate) {
      return Files.computeDistance(Diag.Message.Position,
                                   Candidate->Message.Position);
    };
    if (auto &Candidates = UnpairedByKey[getStableKey(Diag)];
        !Candidates.empty())
      Candidates.erase(
          std::ranges::min_element(Candidates, {}, ComputeDistance));
  }
  std::vector<const Diagnostic *> Unexpected;
  for (const auto &[Key, Candidates] : UnpairedByKey)
    llvm::append_range(Unexpected, Candidates);
  return Unexpected;
}

std::vector<const Diagnostic *> RegressionFinder::findRegressions() {
  sortAndDeduplicate(EditedResult.RunDiagnostics);
  sortAndDeduplicate(EditedResult.Findings);
  std::vector<const Diagnostic *> Regressions = findUnexpected(
      OriginalResult.RunDiagnostics, EditedResult.RunDiagnostics);
  // The findings of a build that does not compile are not meaningful.
  if (!Regressions.empty())
    return Regressions;

  std::set<std::pair<SourcePosition, std::optional<CheckId>>> FixedFindings;
  for (const size_t Index : AppliedIndices)
    FixedFindings.emplace(Findings[Index].Message.Position,
                          Findings[Index].Check);
  std::vector<Diagnostic> Expected = OriginalResult.Findings;
  std::erase_if(Expected, [&](const Diagnostic &Diag) {
    return FixedFindings.contains({Diag.Message.Position, Diag.Check});
  });
  return findUnexpected(std::move(Expected), EditedResult.Findings);
}

/// Returns the index of the finding whose fix is nearest to \p Regression or,
/// if no fix is in its file, to the first of its notes that has one.
std::optional<size_t>
RegressionFinder::findNearestFix(const Diagnostic &Regression) {
  constexpr uint64_t InfiniteDistance = EditedFileMap::InfiniteDistance;
  llvm::SmallVector<const SourcePosition *> Positions{
      &Regression.Message.Position};
  for (const DiagnosticMessage &Note : Regression.Notes)
    Positions.push_back(&Note.Position);
  for (const SourcePosition *Position : Positions) {
    const auto ComputeDistance = [&](size_t Index) {
      const Diagnostic &Fixed = Findings[Index];
      return std::min(
          Files.computeDistance(Fixed.getFix(IncludeSuggestions), *Position),
          Fixed.Check == Regression.Check
              ? Files.computeDistance(Fixed.Message.Position, *Position)
              : InfiniteDistance);
    };
    if (const size_t NearestIndex =
            std::ranges::min(AppliedIndices, {}, ComputeDistance);
        ComputeDistance(NearestIndex) != InfiniteDistance)
      return NearestIndex;
  }
  return std::nullopt;
}

static std::string describeRegression(const Diagnostic &Regression) {
  return (Regression.isFinding() ? "has the finding \"" : "fails with \"") +
         Regression.Message.Text + "\"";
}

FailedFixMap RegressionFinder::findFailedFixes() {
  const std::vector<const Diagnostic *> Regressions = findRegressions();
  FailedFixMap FailedFixes;
  for (const Diagnostic *Regression : Regressions)
    if (const std::optional<size_t> Index = findNearestFix(*Regression))
      FailedFixes.try_emplace(*Index, describeRegression(*Regression));
  // If no position identifies a fix, drop half of them and verify the rest.
  if (FailedFixes.empty() && !Regressions.empty())
    for (const size_t Index :
         AppliedIndices.drop_front(AppliedIndices.size() / 2))
      FailedFixes.try_emplace(Index, describeRegression(*Regressions.front()));
  return FailedFixes;
}

std::vector<Diagnostic> verifyFixes(const TranslationUnitSet &UnitSet,
                                    PipelineOptions Options,
                                    const RunResult &Original,
                                    llvm::MutableArrayRef<Diagnostic> Findings,
                                    bool IncludeSuggestions) {
  Options.IndexPath.clear();
  std::vector<Diagnostic> Warnings;
  // A fix is removed from this copy once it has passed or failed. One that
  // overlaps another fix remains for a later iteration.
  std::vector<Diagnostic> Unverified(Findings.begin(), Findings.end());
  while (true) {
    const FixPlan Plan = planFixes(Unverified, IncludeSuggestions);
    if (Plan.AppliedIndices.empty())
      return Warnings;
    Options.Overrides.clear();
    for (const FileChange &Change : Plan.Changes)
      Options.Overrides[Change.File] = Change.NewContents;
    const FailedFixMap FailedFixes =
        RegressionFinder(Original, analyzeBuild(UnitSet, Options), Plan,
                         Unverified, IncludeSuggestions)
            .findFailedFixes();
    if (FailedFixes.empty())
      for (const size_t Index : Plan.AppliedIndices)
        Unverified[Index].removeFix();
    for (const auto &[Index, Description] : FailedFixes) {
      Unverified[Index].removeFix();
      Findings[Index].removeFix();
      Warnings.push_back(makeWarning(
          "the fix for this finding is withheld, because the edited code " +
              Description,
          Findings[Index].Message.Position));
    }
  }
}

} // namespace spanner_tidy::driver
