//===--- ReviewServices.cpp - reviewdog, GitLab and GitHub ----------------===//
//
// These three formats are flat lists of comments. They have no section for the
// errors of the run, so each error becomes a comment.
//
//===----------------------------------------------------------------------===//

#include "checks/support/Encoding.h"
#include "checks/support/Format.h"
#include "checks/support/Serialization.h"
#include "driver/output/ReportWriters.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace spanner_tidy::driver {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// Returns the comments of \p Content, and then one for each error of the run.
static std::vector<ReviewComment>
getCommentsAndErrors(const ReportContent &Content) {
  std::vector<ReviewComment> Comments = Content.Comments.vec();
  for (const Diagnostic &Diag : Content.RunDiagnostics)
    if (Diag.IsError)
      Comments.push_back({.Finding = Diag,
                          .Identity = {.CheckName = "spanner-tidy"},
                          .Fingerprint = llvm::utohexstr(computeDigest(
                              Diag.Message.Position, Diag.Message.Text))});
  return Comments;
}

/// Returns the whole lines that \p Edit touches, with the edit applied. Review
/// services replace only whole lines.
static std::string getEditedLines(const SuggestedEdit &Edit,
                                  Checkout &WorkingTree) {
  const auto GetByteIndex = [&](const SourcePosition &Position) {
    return WorkingTree.getColumn(Position, ColumnUnit::Byte) - 1;
  };
  return std::format(
      "{}{}{}",
      WorkingTree.getLine(Edit.Begin).take_front(GetByteIndex(Edit.Begin)),
      Edit.Text, WorkingTree.getLine(Edit.End).substr(GetByteIndex(Edit.End)));
}

/// Returns the message, the notes and the suggestion of \p Comment as one text,
/// for a format that has no fields for the last two.
static std::string formatCommentBody(const ReviewComment &Comment,
                                     Checkout &WorkingTree) {
  std::string Body = Comment.Finding.Message.Text;
  const auto AppendLine = [&](const SourcePosition &Position, StringRef Text) {
    Body += '\n';
    if (!Position.File.empty())
      Body += std::format("{}:{}: ", WorkingTree.getPathFromRoot(Position.File),
                          Position.Line);
    Body += Text;
  };
  for (const DiagnosticMessage &Note : Comment.Finding.Notes)
    AppendLine(Note.Position, Note.Text);
  if (const std::optional<SuggestedEdit> &Edit = Comment.Suggestion)
    AppendLine(Edit->Begin,
               "suggested edit:\n" + getEditedLines(*Edit, WorkingTree));
  return toValidUTF8(Body);
}

/// Returns one line of Markdown that renders as \p Text.
static std::string escapeMarkdown(StringRef Text) {
  std::string Markdown;
  for (const auto [Index, Char] : llvm::enumerate(Text)) {
    const bool IsInsideWord = Index != 0 && Index + 1 != Text.size() &&
                              llvm::isAlnum(Text[Index - 1]) &&
                              llvm::isAlnum(Text[Index + 1]);
    if (StringRef("\\`*~[]<&$").contains(Char) ||
        (Char == '_' && !IsInsideWord))
      Markdown += '\\';
    Markdown += Char == '\n' || Char == '\r' ? ' ' : Char;
  }
  return toValidUTF8(Markdown);
}

static Object createRdjsonMessage(const DiagnosticMessage &Message,
                                  Checkout &WorkingTree) {
  Object Result{{"message", escapeMarkdown(Message.Text)}};
  if (const SourcePosition &Position = Message.Position;
      !Position.File.empty()) {
    Object Start{{"line", Position.Line},
                 {"column", WorkingTree.getColumn(Position, ColumnUnit::Byte)}};
    Result["location"] = Object{
        {"path", toValidUTF8(WorkingTree.getPathFromRoot(Position.File))},
        {"range", Object{{"start", std::move(Start)}}}};
  }
  return Result;
}

void writeRdjsonReport(const ReportContent &Content, llvm::raw_ostream &OS) {
  static constexpr SeverityNames Severities{"INFO", "WARNING", "ERROR"};
  Checkout &WorkingTree = Content.WorkingTree;
  Array Entries;
  for (const ReviewComment &Comment : getCommentsAndErrors(Content)) {
    const Diagnostic &Finding = Comment.Finding;
    Object Entry = createRdjsonMessage(Finding.Message, WorkingTree);
    Entry["severity"] = Severities.getName(Finding.getSeverity());
    Entry["code"] = Object{{"value", Comment.Identity.CheckName}};
    Array RelatedLocations;
    for (const DiagnosticMessage &Note : Finding.Notes)
      if (!Note.Position.File.empty())
        RelatedLocations.push_back(createRdjsonMessage(Note, WorkingTree));
    Entry["related_locations"] = std::move(RelatedLocations);
    if (const std::optional<SuggestedEdit> &Edit = Comment.Suggestion;
        Edit && Edit->IsInDiff &&
        Edit->Begin.File == Comment.getPosition().File) {
      Object Range{{"start", Object{{"line", Edit->Begin.Line}}},
                   {"end", Object{{"line", Edit->End.Line}}}};
      Entry["suggestions"] =
          Array{Object{{"range", std::move(Range)},
                       {"text", getEditedLines(*Edit, WorkingTree)}}};
    }
    Entries.push_back(std::move(Entry));
  }
  OS << llvm::formatv("{0:2}\n",
                      Value(Object{{"source", Object{{"name", "spanner-tidy"}}},
                                   {"diagnostics", std::move(Entries)}}));
}

/// Returns a fenced Markdown code block that contains \p Text.
static std::string formatCodeBlock(StringRef Text) {
  std::string Fence = "```";
  while (Text.contains(Fence))
    Fence += '`';
  return std::format("{0}\n{1}\n{0}", Fence, Text);
}

void writeGitLabReport(const ReportContent &Content, llvm::raw_ostream &OS) {
  static constexpr SeverityNames Severities{"info", "major", "critical"};
  Checkout &WorkingTree = Content.WorkingTree;
  Array Issues;
  for (const ReviewComment &Comment : getCommentsAndErrors(Content)) {
    const SourcePosition &Position = Comment.getPosition();
    Object Location{
        {"path", Position.File.empty()
                     ? "."
                     : toValidUTF8(WorkingTree.getPathFromRoot(Position.File))},
        {"lines", Object{{"begin", std::max(Position.Line, 1U)}}}};
    const std::string Body =
        formatCodeBlock(formatCommentBody(Comment, WorkingTree));
    Issues.push_back(
        Object{{"type", "issue"},
               {"check_name", Comment.Identity.CheckName},
               {"description", toValidUTF8(Comment.Finding.Message.Text)},
               {"content", Object{{"body", Body}}},
               {"fingerprint", Comment.Fingerprint},
               {"severity", Severities.getName(Comment.Finding.getSeverity())},
               {"location", std::move(Location)}});
  }
  OS << llvm::formatv("{0:2}\n", Value(std::move(Issues)));
}

/// Percent-encodes \p Text for a workflow command, in which line endings and
/// \p Delimiters would terminate it.
static std::string escapeCommandText(StringRef Text,
                                     StringRef Delimiters = "") {
  std::string Escaped;
  for (const char Char : Text)
    if (Char == '%' || Char == '\r' || Char == '\n' ||
        Delimiters.contains(Char))
      Escaped += '%' + llvm::toHex(StringRef(&Char, 1));
    else
      Escaped += Char;
  return Escaped;
}

void writeGitHubReport(const ReportContent &Content, llvm::raw_ostream &OS) {
  static constexpr SeverityNames Severities{"notice", "warning", "error"};
  Checkout &WorkingTree = Content.WorkingTree;
  for (const ReviewComment &Comment : getCommentsAndErrors(Content)) {
    OS << "::" << Severities.getName(Comment.Finding.getSeverity()) << ' ';
    if (const SourcePosition &Position = Comment.getPosition();
        !Position.File.empty())
      OS << std::format(
          "file={},line={},col={},",
          escapeCommandText(WorkingTree.getPathFromRoot(Position.File), ":,"),
          Position.Line,
          WorkingTree.getColumn(Position, ColumnUnit::CodePoint));
    OS << std::format(
        "title={}::{}\n", Comment.Identity.CheckName,
        escapeCommandText(formatCommentBody(Comment, WorkingTree)));
  }
}

} // namespace spanner_tidy::driver
