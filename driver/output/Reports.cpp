//===--- Reports.cpp - --format and --export-fixes ------------------------===//

#include "driver/output/Reports.h"
#include "checks/support/Format.h"
#include "driver/output/ExportFixes.h"
#include "driver/output/TextReport.h"
#include "driver/support/Files.h"
#include "llvm/ADT/StringExtras.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

static void writeTextReport(const ReportContent &Content,
                            llvm::raw_ostream &OS) {
  printDiagnostics(getFindings(Content.Comments), OS);
}

static constexpr ReportFormat Formats[] = {
    {.Name = "text", .Write = writeTextReport},
    {.Name = "sarif", .Write = writeSarifReport, .ShowsSuggestedEdits = true},
    {.Name = "rdjson", .Write = writeRdjsonReport, .ShowsSuggestedEdits = true},
    {.Name = "gitlab", .Write = writeGitLabReport, .ShowsSuggestedEdits = true},
    {.Name = "github",
     .Write = writeGitHubReport,
     .ShowsSuggestedEdits = true}};

llvm::Expected<ReportRequest> parseReportRequest(StringRef Text) {
  const auto [Name, Path] = Text.split(':');
  std::vector<StringRef> Names;
  for (const ReportFormat &Format : Formats) {
    if (Format.Name == Name)
      return ReportRequest{&Format, Path == "-" ? "" : Path.str()};
    Names.push_back(Format.Name);
  }
  return llvm::createStringError(
      std::format("--format: unknown format '{}'; choose from {}", Name,
                  llvm::join(Names, ", ")));
}

void writeReports(ReviewResult &Review, const ReportOptions &Options) {
  std::vector<Diagnostic> &RunDiagnostics = Review.Run.RunDiagnostics;
  const auto WriteFile = [&](StringRef Path, StringRef Contents) {
    if (llvm::Error Err = writeOutputFile(Path, Contents))
      RunDiagnostics.push_back(makeError(toString(std::move(Err))));
  };
  if (!Options.ExportFixesPath.empty())
    WriteFile(Options.ExportFixesPath,
              exportFixes(Review.Run.Findings, Options.ExportSuggestions,
                          Review.WorkingTree, RunDiagnostics));
  sortAndDeduplicate(RunDiagnostics);
  for (const ReportRequest &Request : Options.Requests) {
    // A report includes the errors from writing the previous ones.
    const ReportContent Content{Review.Comments, RunDiagnostics,
                                Review.WorkingTree};
    if (Request.Path.empty()) {
      Request.Format->Write(Content, llvm::outs());
      continue;
    }
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    Request.Format->Write(Content, OS);
    WriteFile(Request.Path, Text);
  }
}

} // namespace spanner_tidy::driver
