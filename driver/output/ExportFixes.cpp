//===--- ExportFixes.cpp - Fixes for clang-apply-replacements -------------===//
//
// That program rejects a file with two insertions at one offset, and applies an
// edit twice if two findings have it. The exported edits are therefore those of
// the FixPlan, each listed once under the finding that it came from.
//
//===----------------------------------------------------------------------===//

#include "driver/output/ExportFixes.h"
#include "driver/diagnostics/FixPlan.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace spanner_tidy::driver {

namespace tooling = clang::tooling;

static tooling::Diagnostic::Level getExportedLevel(Severity Level) {
  if (Level == Severity::Advice)
    return tooling::Diagnostic::Remark;
  return Level == Severity::Error ? tooling::Diagnostic::Error
                                  : tooling::Diagnostic::Warning;
}

std::string exportFixes(llvm::ArrayRef<Diagnostic> Findings,
                        bool IncludeSuggestions, Checkout &WorkingTree,
                        std::vector<Diagnostic> &RunDiagnostics) {
  const auto ConvertMessage = [&](const DiagnosticMessage &Message) {
    tooling::DiagnosticMessage Result(Message.Text);
    Result.FilePath = Message.Position.File;
    Result.FileOffset = WorkingTree.getOffset(Message.Position);
    return Result;
  };
  tooling::TranslationUnitDiagnostics Document;
  // For each file, the index of the first finding with an edit at each offset.
  llvm::StringMap<std::map<uint32_t, size_t>> EditOwners;
  for (const auto [Index, Finding] : llvm::enumerate(Findings)) {
    tooling::Diagnostic &Entry = Document.Diagnostics.emplace_back(
        Finding.getCheckName(), getExportedLevel(Finding.getSeverity()),
        WorkingTree.getRoot());
    Entry.Message = ConvertMessage(Finding.Message);
    llvm::append_range(Entry.Notes,
                       llvm::map_range(Finding.Notes, ConvertMessage));
    for (const TextEdit &Edit : Finding.getFix(IncludeSuggestions))
      EditOwners[Edit.File].try_emplace(Edit.Offset, Index);
  }

  const FixPlan Plan = planFixes(Findings, IncludeSuggestions);
  llvm::append_range(RunDiagnostics, Plan.RunDiagnostics);
  for (const FileChange &Change : Plan.Changes) {
    const std::map<uint32_t, size_t> &Owners = EditOwners[Change.File];
    for (const tooling::Replacement &Edit : Change.Replacements) {
      // Formatting may have widened an edit, or added another near it.
      auto Owner = Owners.upper_bound(Edit.getOffset() + Edit.getLength());
      if (Owner != Owners.begin())
        --Owner;
      tooling::Diagnostic &Entry = Document.Diagnostics[Owner->second];
      llvm::cantFail(Entry.Message.Fix[Change.File].add(Edit));
    }
  }

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  llvm::yaml::Output YAML(OS);
  YAML << Document;
  return Text;
}

} // namespace spanner_tidy::driver
