//===--- Sarif.cpp - SARIF 2.1.0 ------------------------------------------===//
//
// Clang's SarifDocumentWriter supports neither fixes nor help text, and needs a
// SourceManager, which no longer exists when the report is written.
//
//===----------------------------------------------------------------------===//

#include "checks/support/Encoding.h"
#include "checks/support/Version.h"
#include "driver/output/LineHashes.h"
#include "driver/output/ReportWriters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace spanner_tidy::driver {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

static constexpr llvm::StringLiteral SchemaURI =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";
static constexpr llvm::StringLiteral RootBaseId = "%SRCROOT%";
static constexpr SeverityNames Levels{"note", "warning", "error"};

static std::string convertPathToURI(StringRef Path) {
  std::string URI = Path.starts_with("/") ? "file://" : "";
  for (const char Char : Path)
    if (llvm::isAlnum(Char) || StringRef("/-._~").contains(Char))
      URI += Char;
    else
      URI += '%' + llvm::toHex(StringRef(&Char, 1));
  return URI;
}

/// Escapes braces, which would be placeholders, and brackets that could form a
/// link.
static Object createMessage(StringRef Text) {
  const bool MayContainLink = Text.contains("](");
  std::string Escaped;
  for (const char Char : Text) {
    if (Char == '{' || Char == '}')
      Escaped += Char;
    else if (MayContainLink && StringRef("\\[]").contains(Char))
      Escaped += '\\';
    Escaped += Char;
  }
  return Object{{"text", toValidUTF8(Escaped)}};
}

/// Returns the first paragraph under "What it finds" in the page of \p Check,
/// with the list that it introduces, as far as whole sentences fit.
static StringRef getFullDescription(const CheckInfo &Check) {
  constexpr size_t MaxLengthOnGitHub = 1000;
  const StringRef Section =
      Check.getDocumentation().split("## What it finds\n\n").second;
  const StringRef Text = Section.take_front(std::min(
      {Section.find(".\n\n") + 2, Section.find("\n|"), MaxLengthOnGitHub}));
  const size_t LastPeriod = Text.rfind(".\n");
  return LastPeriod == StringRef::npos ? Check.Summary
                                       : Text.take_front(LastPeriod + 1);
}

static Object createRule(const CheckInfo &Check) {
  const StringRef Page = Check.getDocumentation();
  const StringRef Help = Page.empty() ? Check.Summary : Page;
  return Object{{"id", Check.Name},
                {"shortDescription", createMessage(Check.Summary)},
                {"fullDescription", createMessage(getFullDescription(Check))},
                {"help", Object{{"text", Help}, {"markdown", Help}}},
                {"defaultConfiguration",
                 Object{{"level", Levels.getName(Check.Level)},
                        {"enabled", Check.isEnabledByDefault()}}}};
}

static Object createArtifactLocation(StringRef File,
                                     const Checkout &WorkingTree) {
  const std::string Path = WorkingTree.getPathFromRoot(File);
  Object Location{{"uri", convertPathToURI(Path)}};
  if (Path != File)
    Location["uriBaseId"] = RootBaseId;
  return Location;
}

static Object createRegion(const SourcePosition &Start, Checkout &WorkingTree) {
  return Object{
      {"startLine", std::max(Start.Line, 1U)},
      {"startColumn", WorkingTree.getColumn(Start, ColumnUnit::UTF16)}};
}

static Object createLocation(const SourcePosition &Position,
                             Checkout &WorkingTree) {
  Object PhysicalLocation{
      {"artifactLocation", createArtifactLocation(Position.File, WorkingTree)},
      {"region", createRegion(Position, WorkingTree)}};
  return Object{{"physicalLocation", std::move(PhysicalLocation)}};
}

static Object createFix(const SuggestedEdit &Edit, Checkout &WorkingTree) {
  Object Region = createRegion(Edit.Begin, WorkingTree);
  Region["endLine"] = Edit.End.Line;
  Region["endColumn"] = WorkingTree.getColumn(Edit.End, ColumnUnit::UTF16);
  Object Replacement{{"deletedRegion", std::move(Region)},
                     {"insertedContent", Object{{"text", Edit.Text}}}};
  Object Change{{"artifactLocation",
                 createArtifactLocation(Edit.Begin.File, WorkingTree)},
                {"replacements", Array{std::move(Replacement)}}};
  return Object{{"description", createMessage(Edit.Description)},
                {"artifactChanges", Array{std::move(Change)}}};
}

static Object createNotification(const Diagnostic &Diag,
                                 Checkout &WorkingTree) {
  Object Notification{{"level", Levels.getName(Diag.getSeverity())},
                      {"message", createMessage(Diag.Message.Text)}};
  if (!Diag.Message.Position.File.empty())
    Notification["locations"] =
        Array{createLocation(Diag.Message.Position, WorkingTree)};
  return Notification;
}

static Object createResult(const ReviewComment &Comment,
                           const std::string &LineHash, Checkout &WorkingTree) {
  const Diagnostic &Finding = Comment.Finding;
  assert(Finding.Check && "a SARIF result is a finding");
  // A result has all the properties of a notification.
  Object Result = createNotification(Finding, WorkingTree);
  Result["ruleId"] = Finding.getCheckName();
  // The rules are listed in the order of CheckId.
  Result["ruleIndex"] = static_cast<int64_t>(*Finding.Check);
  // GitHub reads only the first fingerprint.
  Result["partialFingerprints"] =
      Object{{"primaryLocationLineHash", LineHash},
             {"spannerTidyFingerprint/v1", Comment.Fingerprint}};
  Array FlowLocations;
  for (const DiagnosticMessage &Note : Finding.Notes) {
    Object Location = createLocation(
        Note.Position.File.empty() ? Comment.getPosition() : Note.Position,
        WorkingTree);
    Location["message"] = createMessage(Note.Text);
    FlowLocations.push_back(Object{{"location", std::move(Location)}});
  }
  if (!FlowLocations.empty()) {
    Object ThreadFlow{{"locations", std::move(FlowLocations)}};
    Result["codeFlows"] =
        Array{Object{{"threadFlows", Array{std::move(ThreadFlow)}}}};
  }
  if (Comment.Suggestion)
    Result["fixes"] = Array{createFix(*Comment.Suggestion, WorkingTree)};
  return Result;
}

void writeSarifReport(const ReportContent &Content, llvm::raw_ostream &OS) {
  Checkout &WorkingTree = Content.WorkingTree;
  Array Rules, Results, Notifications;
  for (const CheckInfo &Check : getAllChecks())
    Rules.push_back(createRule(Check));
  llvm::StringMap<std::vector<std::string>> LineHashesByFile;
  for (const ReviewComment &Comment : Content.Comments) {
    const SourcePosition &Position = Comment.getPosition();
    std::vector<std::string> &Hashes = LineHashesByFile[Position.File];
    if (Hashes.empty())
      Hashes = computeLineHashes(WorkingTree.getText(Position.File));
    const size_t Line = std::clamp<size_t>(Position.Line, 1, Hashes.size());
    Results.push_back(createResult(Comment, Hashes[Line - 1], WorkingTree));
  }
  for (const Diagnostic &Diag : Content.RunDiagnostics)
    Notifications.push_back(createNotification(Diag, WorkingTree));

  Object Tool{{"name", "spanner-tidy"},
              {"semanticVersion", getVersion()},
              {"rules", std::move(Rules)}};
  Object Invocation{{"executionSuccessful", !hasErrors(Content.RunDiagnostics)},
                    {"toolExecutionNotifications", std::move(Notifications)}};
  const std::string RootURI =
      convertPathToURI(StringRef(WorkingTree.getRoot()).rtrim('/').str() + "/");
  Object Run{{"tool", Object{{"driver", std::move(Tool)}}},
             {"invocations", Array{std::move(Invocation)}},
             {"originalUriBaseIds",
              Object{{StringRef(RootBaseId), Object{{"uri", RootURI}}}}},
             {"columnKind", "utf16CodeUnits"},
             {"results", std::move(Results)}};
  OS << llvm::formatv(
      "{0:2}\n", llvm::json::Value(Object{{"$schema", SchemaURI},
                                          {"version", "2.1.0"},
                                          {"runs", Array{std::move(Run)}}}));
}

} // namespace spanner_tidy::driver
