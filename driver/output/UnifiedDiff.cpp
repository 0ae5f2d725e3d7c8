//===--- UnifiedDiff.cpp - A file change as a patch -----------------------===//

#include "driver/output/UnifiedDiff.h"
#include "checks/support/Format.h"
#include "checks/support/Paths.h"
#include <algorithm>

namespace spanner_tidy::driver {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

constexpr size_t ContextLineCount = 3;

/// The old lines [OldBegin, OldEnd) become the new lines [NewBegin, NewEnd).
/// Line indices start at 0.
struct LineChange {
  size_t OldBegin = 0, OldEnd = 0, NewBegin = 0, NewEnd = 0;
};

} // namespace

/// Splits \p Text into lines that keep their line endings.
static std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.drop_front(Lines.back().size()))
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return Lines;
}

/// Removes the lines that are equal on both sides from each end of \p Change.
static void trimEqualLines(LineChange &Change, ArrayRef<StringRef> OldLines,
                           ArrayRef<StringRef> NewLines) {
  const auto HasLinesOnBothSides = [&] {
    return Change.OldBegin < Change.OldEnd && Change.NewBegin < Change.NewEnd;
  };
  while (HasLinesOnBothSides() &&
         OldLines[Change.OldBegin] == NewLines[Change.NewBegin]) {
    ++Change.OldBegin;
    ++Change.NewBegin;
  }
  while (HasLinesOnBothSides() &&
         OldLines[Change.OldEnd - 1] == NewLines[Change.NewEnd - 1]) {
    --Change.OldEnd;
    --Change.NewEnd;
  }
}

/// Derives the changed lines from the replacements of \p File, so no diff
/// algorithm is needed.
static std::vector<LineChange> findLineChanges(const FileChange &File,
                                               ArrayRef<StringRef> OldLines,
                                               ArrayRef<StringRef> NewLines) {
  const StringRef OldText = File.OldContents;
  std::vector<LineChange> Changes;
  size_t Offset = 0, OldLine = 0, NewLine = 0;
  for (const clang::tooling::Replacement &Edit : File.Replacements) {
    const size_t SkippedLineCount =
        OldText.slice(Offset, Edit.getOffset()).count('\n');
    OldLine += SkippedLineCount;
    NewLine += SkippedLineCount;
    if (Changes.empty() || SkippedLineCount != 0)
      Changes.push_back({.OldBegin = OldLine, .NewBegin = NewLine});
    Offset = Edit.getOffset() + Edit.getLength();
    OldLine += OldText.slice(Edit.getOffset(), Offset).count('\n');
    NewLine += Edit.getReplacementText().count('\n');
    Changes.back().OldEnd = std::min(OldLine + 1, OldLines.size());
    Changes.back().NewEnd = std::min(NewLine + 1, NewLines.size());
  }
  for (LineChange &Change : Changes)
    trimEqualLines(Change, OldLines, NewLines);
  std::erase_if(Changes, [](const LineChange &Change) {
    return Change.OldBegin == Change.OldEnd && Change.NewBegin == Change.NewEnd;
  });
  return Changes;
}

static void printLines(char Prefix, ArrayRef<StringRef> Lines, size_t Begin,
                       size_t End, llvm::raw_ostream &OS) {
  for (const StringRef Line : Lines.slice(Begin, End - Begin))
    OS << Prefix << Line
       << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

static void printHunk(ArrayRef<LineChange> Changes,
                      ArrayRef<StringRef> OldLines,
                      ArrayRef<StringRef> NewLines, llvm::raw_ostream &OS) {
  const LineChange &First = Changes.front(), &Last = Changes.back();
  const size_t LeadingCount = std::min(ContextLineCount, First.OldBegin);
  const size_t TrailingCount =
      std::min(ContextLineCount, OldLines.size() - Last.OldEnd);
  const auto FormatRange = [&](size_t Begin, size_t End) {
    const size_t Count = End - Begin + LeadingCount + TrailingCount;
    return std::format("{},{}", Begin - LeadingCount + (Count ? 1 : 0), Count);
  };
  OS << std::format("@@ -{} +{} @@\n", FormatRange(First.OldBegin, Last.OldEnd),
                    FormatRange(First.NewBegin, Last.NewEnd));
  size_t NextLine = First.OldBegin - LeadingCount;
  for (const LineChange &Change : Changes) {
    printLines(' ', OldLines, NextLine, Change.OldBegin, OS);
    printLines('-', OldLines, Change.OldBegin, Change.OldEnd, OS);
    printLines('+', NewLines, Change.NewBegin, Change.NewEnd, OS);
    NextLine = Change.OldEnd;
  }
  printLines(' ', OldLines, NextLine, NextLine + TrailingCount, OS);
}

void printUnifiedDiff(const FileChange &Change, llvm::raw_ostream &OS) {
  const std::vector<StringRef> OldLines = splitLines(Change.OldContents);
  const std::vector<StringRef> NewLines = splitLines(Change.NewContents);
  const std::vector<LineChange> LineChanges =
      findLineChanges(Change, OldLines, NewLines);
  if (LineChanges.empty())
    return;
  const std::string Path =
      StringRef(getRelativePath(Change.File)).ltrim('/').str();
  // A tab terminates a path that contains spaces.
  OS << std::format("--- a/{0}{1}\n+++ b/{0}{1}\n", Path,
                    Path.contains(' ') ? "\t" : "");
  // Changes whose context lines touch or overlap share a hunk.
  for (ArrayRef<LineChange> Remaining = LineChanges; !Remaining.empty();) {
    size_t Count = 1;
    while (Count < Remaining.size() &&
           Remaining[Count].OldBegin <=
               Remaining[Count - 1].OldEnd + (2 * ContextLineCount))
      ++Count;
    printHunk(Remaining.take_front(Count), OldLines, NewLines, OS);
    Remaining = Remaining.drop_front(Count);
  }
}

} // namespace spanner_tidy::driver
