//===--- Baseline.cpp - A file of suppressed findings ---------------------===//

#include "driver/review/Baseline.h"
#include "checks/support/Encoding.h"
#include "checks/support/Format.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "driver/review/KeyMatcher.h"
#include "driver/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace spanner_tidy::driver {

using llvm::ArrayRef;
using llvm::StringRef;

static constexpr llvm::StringLiteral Header = "spanner-tidy baseline 2";
static constexpr llvm::StringLiteral Version1Header = "spanner-tidy baseline 1";

/// Returns the line for \p Identity. A control character or a backslash is
/// escaped as a backslash and two hexadecimal digits.
static std::string formatEntry(const FindingIdentity &Identity) {
  std::vector<StringRef> Fields = {Identity.CheckName, Identity.Path,
                                   Identity.FunctionName, Identity.LineText};
  llvm::append_range(Fields, Identity.ExitLineTexts);
  std::string Line;
  for (const StringRef Field : Fields) {
    for (const unsigned char Byte : Field)
      if (Byte < ' ' || Byte == '\\')
        Line += '\\' + llvm::toHex(Byte);
      else
        Line += Byte;
    Line += '\t';
  }
  Line.back() = '\n';
  return Line;
}

/// Returns std::nullopt if an escape sequence in \p Field is malformed.
static std::optional<std::string> unescapeField(StringRef Field) {
  std::string Result;
  for (; !Field.empty(); Field = Field.drop_front()) {
    uint8_t Byte = Field.front();
    if (Byte == '\\') {
      if (Field.size() < 3 ||
          !llvm::tryGetHexFromNibbles(Field[1], Field[2], Byte))
        return std::nullopt;
      Field = Field.drop_front(2);
    }
    Result += Byte;
  }
  return Result;
}

static std::optional<FindingIdentity> parseEntry(StringRef Line) {
  std::vector<std::string> Fields;
  for (const StringRef EscapedField : llvm::split(Line, '\t')) {
    std::optional<std::string> Field = unescapeField(EscapedField);
    if (!Field)
      return std::nullopt;
    Fields.push_back(std::move(*Field));
  }
  if (Fields.size() < 4)
    return std::nullopt;
  return FindingIdentity{.CheckName = std::move(Fields[0]),
                         .Path = std::move(Fields[1]),
                         .FunctionName = std::move(Fields[2]),
                         .LineText = std::move(Fields[3]),
                         .ExitLineTexts = {Fields.begin() + 4, Fields.end()}};
}

std::string formatBaseline(ArrayRef<ReviewComment> Comments) {
  std::vector<std::string> Lines;
  for (const ReviewComment &Comment : Comments)
    Lines.push_back(formatEntry(Comment.Identity));
  llvm::sort(Lines);
  return std::format("{}\n{}", Header, llvm::join(Lines, ""));
}

llvm::Expected<std::vector<BaselineEntry>> parseBaseline(StringRef File,
                                                         StringRef Text) {
  Text.consume_front(ByteOrderMark);
  const auto [FirstLine, Body] = Text.split('\n');
  if (FirstLine.rtrim() != Header && FirstLine.rtrim() != Version1Header)
    return makeFileError(
        File + ":1",
        std::format("expected '{}'; create the file with --write-baseline",
                    Header));
  std::vector<BaselineEntry> Entries;
  uint32_t LineNumber = 1;
  for (const StringRef Line : llvm::split(Body, '\n')) {
    ++LineNumber;
    if (Line.trim().empty() || Line.starts_with("#"))
      continue;
    std::optional<FindingIdentity> Entry = parseEntry(Line.rtrim("\r "));
    if (!Entry)
      return makeFileError(std::format("{}:{}", File, LineNumber),
                           "expected a check, a file, a function and a line of "
                           "code, with tabs between them");
    Entries.push_back({std::move(*Entry), LineNumber});
  }
  return Entries;
}

/// Returns the indices of the exits of \p Identity that \p Entry does not
/// suppress. An entry without exits, as in version 1, suppresses every exit.
static std::vector<size_t> findUnlistedExits(const FindingIdentity &Entry,
                                             const FindingIdentity &Identity) {
  if (Entry.ExitLineTexts.empty())
    return {};
  KeyMatcher Matcher(Entry.ExitLineTexts.size(), Identity.ExitLineTexts.size());
  // Serializing gives an empty line a key that is not empty.
  Matcher.matchByKey(
      [&](size_t Index) { return toBytes(Entry.ExitLineTexts[Index]); },
      [&](size_t Index) { return toBytes(Identity.ExitLineTexts[Index]); });
  return Matcher.getUnmatchedIndices();
}

static KeyMatcher matchEntries(ArrayRef<BaselineEntry> Baseline,
                               ArrayRef<ReviewComment> Comments,
                               const Checkout &WorkingTree) {
  KeyMatcher Matcher(Baseline.size(), Comments.size());
  const auto MatchBy = [&](auto GetKey) {
    Matcher.matchByKey(
        [&](size_t Index) { return GetKey(Baseline[Index]); },
        [&](size_t Index) { return GetKey(Comments[Index].Identity); });
  };
  MatchBy(formatEntry);
  // Ignore the exits.
  MatchBy([](const FindingIdentity &Identity) {
    return toBytes(Identity.Path, Identity.getPathIndependentKey());
  });
  // A file that no longer exists may have been renamed.
  Matcher.matchByKey(
      [&](size_t Index) {
        const FindingIdentity &Entry = Baseline[Index];
        return llvm::sys::fs::exists(
                   getAbsolutePath(Entry.Path, WorkingTree.getRoot()))
                   ? ""
                   : Entry.getPathIndependentKey();
      },
      [&](size_t Index) {
        return Comments[Index].Identity.getPathIndependentKey();
      });
  return Matcher;
}

std::vector<BaselineEntry> applyBaseline(std::vector<ReviewComment> &Comments,
                                         ArrayRef<BaselineEntry> Baseline,
                                         const Checkout &WorkingTree) {
  const KeyMatcher Matcher = matchEntries(Baseline, Comments, WorkingTree);
  std::vector<ReviewComment> Unsuppressed;
  for (auto [Index, Comment] : llvm::enumerate(Comments)) {
    if (const std::optional<size_t> EntryIndex = Matcher.getMatch(Index)) {
      const std::vector<size_t> UnlistedExits =
          findUnlistedExits(Baseline[*EntryIndex], Comment.Identity);
      if (UnlistedExits.empty())
        continue;
      for (const size_t ExitIndex : UnlistedExits)
        Comment.addNewExitNote(ExitIndex);
    }
    Unsuppressed.push_back(std::move(Comment));
  }
  Comments = std::move(Unsuppressed);

  std::vector<BaselineEntry> UnmatchedEntries;
  for (const auto [Index, Entry] : llvm::enumerate(Baseline))
    if (!Matcher.hasOldMatch(Index))
      UnmatchedEntries.push_back(Entry);
  return UnmatchedEntries;
}

} // namespace spanner_tidy::driver
