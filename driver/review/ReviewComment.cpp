//===--- ReviewComment.cpp - A finding in a code review -------------------===//

#include "driver/review/ReviewComment.h"
#include "checks/support/Format.h"
#include "checks/support/Serialization.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"
#include <map>
#include <ranges>
#include <set>

namespace spanner_tidy::driver {

std::string FindingIdentity::getPathIndependentKey() const {
  return toBytes(CheckName, FunctionName, LineText);
}

void ReviewComment::addNewExitNote(size_t ExitIndex) {
  const SourcePosition &Exit = Finding.LeakingExits[ExitIndex];
  if (!std::ranges::contains(Finding.Notes, Exit, &DiagnosticMessage::Position))
    Finding.Notes.push_back({Exit, "this new exit leaves it open too"});
}

static std::string getNormalizedLine(const SourcePosition &Position,
                                     Checkout &Sources) {
  std::string Text = Sources.getLine(Position).split("//").first.str();
  llvm::erase_if(Text, llvm::isSpace);
  return Text;
}

/// Review services store fingerprints, so this hash must never change. That is
/// why it does not use the serialization format of the cache.
static uint64_t hashIdentity(const FindingIdentity &Identity) {
  return llvm::xxh3_64bits(
      llvm::join_items('\n', Identity.CheckName, Identity.Path,
                       Identity.FunctionName, Identity.LineText));
}

std::vector<ReviewComment> createComments(std::vector<Diagnostic> Findings,
                                          Checkout &Sources) {
  // A file that is compiled in several ways may leak at other exits in each.
  std::map<std::pair<SourcePosition, std::optional<CheckId>>,
           std::set<SourcePosition>>
      ExitsByFinding;
  for (const Diagnostic &Finding : Findings)
    ExitsByFinding[{Finding.Message.Position, Finding.Check}].insert(
        Finding.LeakingExits.begin(), Finding.LeakingExits.end());
  sortAndDeduplicate(Findings);

  std::vector<ReviewComment> Comments;
  std::map<uint64_t, unsigned> OccurrenceCounts;
  for (Diagnostic &Finding : Findings) {
    const SourcePosition &Position = Finding.Message.Position;
    FindingIdentity Identity{.CheckName = Finding.getCheckName().str(),
                             .Path = Sources.getPathFromRoot(Position.File),
                             .FunctionName = Finding.FunctionName,
                             .LineText = getNormalizedLine(Position, Sources)};
    Finding.LeakingExits.clear();
    for (const SourcePosition &Exit :
         ExitsByFinding[{Position, Finding.Check}]) {
      Finding.LeakingExits.push_back(Exit);
      Identity.ExitLineTexts.push_back(getNormalizedLine(Exit, Sources));
    }
    const uint64_t Hash = hashIdentity(Identity);
    Comments.push_back({.Finding = std::move(Finding),
                        .Identity = std::move(Identity),
                        .Fingerprint = std::format("{:016x}:{}", Hash,
                                                   ++OccurrenceCounts[Hash])});
  }
  return Comments;
}

std::vector<Diagnostic> getFindings(llvm::ArrayRef<ReviewComment> Comments) {
  return Comments | std::views::transform(&ReviewComment::Finding) |
         std::ranges::to<std::vector>();
}

static std::optional<SuggestedEdit> createSuggestion(const Diagnostic &Finding,
                                                     Checkout &Sources) {
  const llvm::ArrayRef<TextEdit> Fix =
      Finding.getFix(/*IncludeSuggestions=*/true);
  if (Fix.size() != 1)
    return std::nullopt;
  const TextEdit &Edit = Fix.front();
  SuggestedEdit Suggestion{
      .Begin = Sources.getPosition(Edit.File, Edit.Offset),
      .End = Sources.getPosition(Edit.File, Edit.Offset + Edit.Length),
      .Text = Edit.Text,
      .Description = "apply a fix that preserves behavior"};
  // JSON holds only UTF-8, so accepting the edit would corrupt other encodings.
  if (!llvm::json::isUTF8(Sources.getLines(Edit.File, Suggestion.Begin.Line,
                                           Suggestion.End.Line)) ||
      !llvm::json::isUTF8(Edit.Text))
    return std::nullopt;
  for (const DiagnosticMessage &Note : Finding.Notes)
    if (!Note.Fix.empty())
      Suggestion.Description = Note.Text;
  return Suggestion;
}

void addSuggestions(llvm::MutableArrayRef<ReviewComment> Comments,
                    llvm::ArrayRef<Diagnostic> ContiguousFindings,
                    Checkout &Sources) {
  const auto GetKey = [](const Diagnostic &Finding) {
    return toBytes(Finding.Message.Position, Finding.Check,
                   Finding.Message.Text);
  };
  llvm::StringMap<ReviewComment *> CommentsByKey;
  for (ReviewComment &Comment : Comments)
    CommentsByKey[GetKey(Comment.Finding)] = &Comment;
  for (const Diagnostic &Finding : ContiguousFindings)
    if (ReviewComment *Comment = CommentsByKey.lookup(GetKey(Finding));
        Comment && !Comment->Suggestion)
      Comment->Suggestion = createSuggestion(Finding, Sources);
}

} // namespace spanner_tidy::driver
