//===--- NewFindingFilter.cpp - The findings that a diff adds -------------===//

#include "driver/review/NewFindingFilter.h"
#include "checks/support/Serialization.h"
#include "driver/review/KeyMatcher.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <algorithm>

namespace spanner_tidy::driver {
namespace {

using llvm::ArrayRef;

/// The number of unchanged lines that a review shows on each side of a hunk.
constexpr uint32_t ContextLineCount = 3;

/// Compares findings across a diff whose hunks are loaded.
class FindingComparator {
public:
  FindingComparator(const GitDiff &Diff, const Checkout &WorkingTree)
      : Diff(Diff), WorkingTree(WorkingTree) {}

  KeyMatcher matchFindings(ArrayRef<ReviewComment> Old,
                           ArrayRef<ReviewComment> New) const;

  /// Returns the indices of the leaking exits of \p New that \p Old, the same
  /// finding in the base commit, does not have.
  std::vector<size_t> findNewExits(const ReviewComment &Old,
                                   const ReviewComment &New) const;

  /// Returns true if a review shows every line that \p Edit replaces.
  bool isInDiff(const SuggestedEdit &Edit) const;

  /// Moves \p Finding to the changed line that caused it, and leaves a note at
  /// its original position. \p NewExits are indices of its leaking exits.
  void moveToCause(Diagnostic &Finding, ArrayRef<size_t> NewExits) const;

private:
  ArrayRef<Hunk> getHunks(const SourcePosition &Position) const {
    return Diff.getHunks(WorkingTree.getPathFromRoot(Position.File));
  }
  const Hunk *findNewHunk(const SourcePosition &Position) const;
  uint32_t getOldLine(const SourcePosition &Position) const;
  SourcePosition findNearestChange(const Diagnostic &Finding) const;

  const GitDiff &Diff;
  const Checkout &WorkingTree;
};

} // namespace

/// Returns the hunk whose \p Side contains \p Line, or null.
static const Hunk *findHunk(ArrayRef<Hunk> Hunks, LineRange Hunk::*Side,
                            uint32_t Line) {
  const Hunk *It = llvm::partition_point(
      Hunks, [&](const Hunk &Change) { return (Change.*Side).End <= Line; });
  return It != Hunks.end() && (It->*Side).contains(Line) ? It : nullptr;
}

/// Returns a KeyMatcher key for \p Change and \p Values, or no key if \p Change
/// is null.
static std::string getHunkKey(const Hunk *Change, const auto &...Values) {
  return Change ? toBytes(Change->Old.Begin, Change->New.Begin, Values...) : "";
}

/// Returns the hunk that contains \p Position of the working tree, or null.
const Hunk *
FindingComparator::findNewHunk(const SourcePosition &Position) const {
  return findHunk(getHunks(Position), &Hunk::New, Position.Line);
}

/// Returns the line number that \p Position has in the base commit, or 0 if its
/// line has changed.
uint32_t FindingComparator::getOldLine(const SourcePosition &Position) const {
  if (findNewHunk(Position))
    return 0;
  uint32_t Line = Position.Line;
  for (const Hunk &Change : getHunks(Position))
    if (Change.New.End <= Position.Line)
      Line = Position.Line - Change.New.End + Change.Old.End;
  return Line;
}

KeyMatcher FindingComparator::matchFindings(ArrayRef<ReviewComment> Old,
                                            ArrayRef<ReviewComment> New) const {
  KeyMatcher Matcher(Old.size(), New.size());
  // Findings on unchanged lines.
  Matcher.matchByKey(
      [&](size_t Index) {
        const ReviewComment &Comment = Old[Index];
        return toBytes(Comment.Finding.Check, Comment.Identity.Path,
                       Comment.getPosition().Line,
                       Comment.getPosition().Column);
      },
      [&](size_t Index) {
        const ReviewComment &Comment = New[Index];
        return toBytes(
            Comment.Finding.Check, Diff.getOldPath(Comment.Identity.Path),
            getOldLine(Comment.getPosition()), Comment.getPosition().Column);
      });

  // Findings on lines that have moved, possibly to another file.
  Matcher.matchByKey(
      [&](size_t Index) { return Old[Index].Identity.getPathIndependentKey(); },
      [&](size_t Index) {
        return findNewHunk(New[Index].getPosition())
                   ? New[Index].Identity.getPathIndependentKey()
                   : "";
      });

  // Findings on lines that were edited in place.
  llvm::StringMap<ArrayRef<Hunk>> HunksByOldPath;
  for (const ReviewComment &Comment : New)
    HunksByOldPath[Diff.getOldPath(Comment.Identity.Path)] =
        Diff.getHunks(Comment.Identity.Path);
  const auto GetKey = [](const Hunk *Change, const Diagnostic &Finding) {
    return getHunkKey(Change, Finding.Check, Finding.FunctionName,
                      Finding.Message.Text);
  };
  Matcher.matchByKey(
      [&](size_t Index) {
        const ReviewComment &Comment = Old[Index];
        return GetKey(findHunk(HunksByOldPath.lookup(Comment.Identity.Path),
                               &Hunk::Old, Comment.getPosition().Line),
                      Comment.Finding);
      },
      [&](size_t Index) {
        return GetKey(findNewHunk(New[Index].getPosition()),
                      New[Index].Finding);
      });
  return Matcher;
}

std::vector<size_t>
FindingComparator::findNewExits(const ReviewComment &Old,
                                const ReviewComment &New) const {
  const ArrayRef<SourcePosition> OldExits = Old.Finding.LeakingExits;
  const ArrayRef<SourcePosition> NewExits = New.Finding.LeakingExits;
  // The old finding is of another kind, such as an unnamed scope guard.
  if (OldExits.empty())
    return {};
  KeyMatcher Matcher(OldExits.size(), NewExits.size());
  // Exits on unchanged lines.
  Matcher.matchByKey(
      [&](size_t Index) { return toBytes(OldExits[Index].Line); },
      [&](size_t Index) { return toBytes(getOldLine(NewExits[Index])); });

  // Exits on lines that have moved.
  const ArrayRef<Hunk> Hunks = getHunks(New.getPosition());
  const bool HasFindingMoved = findNewHunk(New.getPosition());
  const auto FindOldHunk = [&](size_t Index) {
    return findHunk(Hunks, &Hunk::Old, OldExits[Index].Line);
  };
  Matcher.matchByKey(
      [&](size_t Index) {
        return HasFindingMoved || FindOldHunk(Index)
                   ? Old.Identity.ExitLineTexts[Index]
                   : "";
      },
      [&](size_t Index) {
        return HasFindingMoved || findNewHunk(NewExits[Index])
                   ? New.Identity.ExitLineTexts[Index]
                   : "";
      });

  // Exits on lines that were edited in place.
  Matcher.matchByKey(
      [&](size_t Index) { return getHunkKey(FindOldHunk(Index)); },
      [&](size_t Index) { return getHunkKey(findNewHunk(NewExits[Index])); });
  return Matcher.getUnmatchedIndices();
}

bool FindingComparator::isInDiff(const SuggestedEdit &Edit) const {
  const ArrayRef<Hunk> Hunks = getHunks(Edit.Begin);
  return llvm::all_of(llvm::seq_inclusive(Edit.Begin.Line, Edit.End.Line),
                      [&](uint32_t Line) {
                        return llvm::any_of(Hunks, [&](const Hunk &Change) {
                          return Change.New.Begin <= Line + ContextLineCount &&
                                 Line < Change.New.End + ContextLineCount;
                        });
                      });
}

/// Returns the position of \p Finding if its line has changed, and otherwise
/// that of its last note on a changed line. If there is none, as after a
/// deletion, returns the change that is nearest to the finding or to a note.
SourcePosition
FindingComparator::findNearestChange(const Diagnostic &Finding) const {
  SourcePosition Nearest = Finding.Message.Position;
  uint32_t MinDistance = UINT32_MAX;
  const auto UpdateNearest = [&](const SourcePosition &Position) {
    for (const Hunk &Change : getHunks(Position)) {
      const LineRange &Range = Change.New;
      const uint32_t Line = std::clamp(Position.Line, Range.Begin,
                                       std::max(Range.Begin, Range.End - 1));
      const uint32_t Distance = llvm::AbsoluteDifference(Line, Position.Line) +
                                !Range.contains(Position.Line);
      if (Distance < MinDistance) {
        MinDistance = Distance;
        Nearest = {Position.File, Line,
                   Line == Position.Line ? Position.Column : 1};
      }
    }
  };
  UpdateNearest(Finding.Message.Position);
  for (const DiagnosticMessage &Note : llvm::reverse(Finding.Notes))
    UpdateNearest(Note.Position);
  return Nearest;
}

void FindingComparator::moveToCause(Diagnostic &Finding,
                                    ArrayRef<size_t> NewExits) const {
  SourcePosition Cause = findNearestChange(Finding);
  for (const size_t ExitIndex : NewExits)
    if (findNewHunk(Finding.LeakingExits[ExitIndex]))
      Cause = Finding.LeakingExits[ExitIndex];
  if (Cause == Finding.Message.Position)
    return;
  Finding.Notes.insert(Finding.Notes.begin(),
                       {Finding.Message.Position,
                        "the finding refers to this line, which is not new"});
  Finding.Message.Position = std::move(Cause);
}

llvm::Error keepNewFindings(std::vector<ReviewComment> &Comments,
                            ArrayRef<ReviewComment> BaseComments, GitDiff &Diff,
                            const Checkout &WorkingTree,
                            llvm::function_ref<void()> AddSuggestions) {
  for (const ReviewComment &Comment : Comments) {
    if (llvm::Error Err = Diff.loadHunks(Comment.Identity.Path))
      return Err;
    for (const DiagnosticMessage &Note : Comment.Finding.Notes)
      if (llvm::Error Err =
              Diff.loadHunks(WorkingTree.getPathFromRoot(Note.Position.File)))
        return Err;
  }
  const FindingComparator Comparator(Diff, WorkingTree);
  const KeyMatcher Matcher = Comparator.matchFindings(BaseComments, Comments);
  std::vector<ReviewComment> NewComments;
  std::vector<std::vector<size_t>> NewExitLists;
  for (auto [Index, Comment] : llvm::enumerate(Comments)) {
    std::vector<size_t> NewExits;
    if (const std::optional<size_t> BaseIndex = Matcher.getMatch(Index)) {
      NewExits = Comparator.findNewExits(BaseComments[*BaseIndex], Comment);
      if (NewExits.empty())
        continue;
    }
    NewComments.push_back(std::move(Comment));
    NewExitLists.push_back(std::move(NewExits));
  }
  Comments = std::move(NewComments);
  AddSuggestions();

  for (auto [Comment, NewExits] : llvm::zip_equal(Comments, NewExitLists)) {
    for (const size_t ExitIndex : NewExits)
      Comment.addNewExitNote(ExitIndex);
    if (Comment.Suggestion)
      Comment.Suggestion->IsInDiff = Comparator.isInDiff(*Comment.Suggestion);
    Comparator.moveToCause(Comment.Finding, NewExits);
  }
  return llvm::Error::success();
}

} // namespace spanner_tidy::driver
