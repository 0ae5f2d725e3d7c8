//===--- UnusedSuppressions.cpp - Suppressions without a finding ----------===//

#include "driver/review/UnusedSuppressions.h"
#include "checks/support/Paths.h"
#include "clang-tidy/GlobList.h"
#include "driver/compilation/CheckSelection.h"
#include "driver/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

namespace {

/// A NOLINT, NOLINTNEXTLINE or NOLINTBEGIN with a list of checks.
struct NoLintComment {
  SourcePosition Position;
  std::vector<StringRef> Globs;
  uint32_t FirstLine = 0;
  uint32_t LastLine = 0;
};

} // namespace

/// Returns the comments in \p Text, the content of \p File. Like clang-tidy,
/// this searches the text without lexing it.
static std::vector<NoLintComment>
parseNoLintComments(StringRef File, StringRef Text, Checkout &WorkingTree) {
  constexpr llvm::StringLiteral Keyword = "NOLINT";
  constexpr uint32_t Unterminated = UINT32_MAX;
  std::vector<NoLintComment> Comments;
  for (size_t Offset = Text.find(Keyword); Offset != StringRef::npos;
       Offset = Text.find(Keyword, Offset + 1)) {
    StringRef Rest = Text.drop_front(Offset + Keyword.size()).split('\n').first;
    const StringRef Kind = Rest.take_while(llvm::isAlpha);
    Rest = Rest.drop_front(Kind.size());
    if (!Rest.consume_front("(") || !Rest.contains(')'))
      continue;
    const SourcePosition Position = WorkingTree.getPosition(File, Offset);
    const uint32_t Line = Position.Line;
    const std::vector<StringRef> Globs = splitGlobs(Rest.split(')').first);
    if (Kind.empty()) {
      Comments.push_back({Position, Globs, Line, Line});
    } else if (Kind == "NEXTLINE") {
      Comments.push_back({Position, Globs, Line + 1, Line + 1});
    } else if (Kind == "BEGIN") {
      Comments.push_back({Position, Globs, Line, Unterminated});
    } else if (Kind == "END") {
      const auto Begin = llvm::find_if(
          llvm::reverse(Comments), [&](const NoLintComment &Comment) {
            return Comment.LastLine == Unterminated && Comment.Globs == Globs;
          });
      if (Begin != Comments.rend())
        Begin->LastLine = Line;
    }
  }
  return Comments;
}

/// Returns true if \p Glob of \p Comment applies to a finding of \p Run.
static bool isGlobUsed(StringRef Glob, const NoLintComment &Comment,
                       const RunResult &Run) {
  const clang::tidy::GlobList Filter(Glob);
  return llvm::any_of(Run.UnfilteredFindings, [&](const auto &Candidate) {
    const SourcePosition &Position = Candidate.first;
    const CheckInfo &Check = getCheckInfo(Candidate.second);
    return Comment.FirstLine <= Position.Line &&
           Position.Line <= Comment.LastLine &&
           Position.File == Comment.Position.File &&
           (Filter.contains(Check.Name) ||
            (Check.Counterpart &&
             Filter.contains(getCheckName(*Check.Counterpart))));
  });
}

std::vector<Diagnostic> diagnoseUnusedNoLints(const RunResult &Run,
                                              Checkout &WorkingTree) {
  std::vector<Diagnostic> Warnings;
  for (const StringRef File : Run.ReportedFiles.keys()) {
    const auto Buffer = llvm::expectedToOptional(readFile(File));
    if (!Buffer)
      continue;
    for (const NoLintComment &Comment :
         parseNoLintComments(File, (*Buffer)->getBuffer(), WorkingTree))
      for (const StringRef Glob : Comment.Globs)
        if (isSpannerGlob(Glob) && !Glob.starts_with("-") &&
            !isGlobUsed(Glob, Comment, Run))
          Warnings.push_back(makeWarning(
              "this NOLINT for '" + Glob + "' suppresses nothing" +
                  (matchesAnyCheck(Glob) ? ""
                                         : ", because there is no such check"),
              Comment.Position));
  }
  return Warnings;
}

std::vector<Diagnostic>
diagnoseUnusedEntries(llvm::ArrayRef<BaselineEntry> UnmatchedEntries,
                      StringRef BaselinePath, const TranslationUnitSet &UnitSet,
                      const Checkout &WorkingTree) {
  std::vector<Diagnostic> Warnings;
  for (const BaselineEntry &Entry : UnmatchedEntries) {
    const CheckInfo *Check = findCheck(Entry.CheckName);
    const bool IsDisabled =
        Check && llvm::none_of(UnitSet.Units, [&](const TranslationUnit &Unit) {
          return Unit.Settings->isCheckEnabled(Check->Id);
        });
    if (!IsDisabled &&
        UnitSet.isSelected(getAbsolutePath(Entry.Path, WorkingTree.getRoot())))
      Warnings.push_back(
          makeWarning("this baseline entry matches no finding",
                      {getCanonicalPath(BaselinePath), Entry.LineNumber, 1}));
  }
  return Warnings;
}

} // namespace spanner_tidy::driver
