//===--- DiagnosticConverter.cpp - From clang-tidy errors -----------------===//

#include "driver/parse/DiagnosticConverter.h"
#include "checks/diagnostics/CheckRegistry.h"
#include "checks/support/Paths.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "clang/Frontend/CompilerInstance.h"

namespace spanner_tidy::driver {

using namespace clang;

/// Returns an invalid ID if there is no file at \p Path.
static FileID findFileID(CompilerInstance &Compiler, StringRef Path) {
  const OptionalFileEntryRef File =
      Compiler.getFileManager().getOptionalFileRef(Path);
  if (!File || !Compiler.hasSourceManager())
    return {};
  return Compiler.getSourceManager().getOrCreateFileID(*File, SrcMgr::C_User);
}

std::vector<TextEdit> DiagnosticConverter::convertFix(
    const tooling::DiagnosticMessage &Message) const {
  std::vector<TextEdit> Edits;
  for (const auto &[Path, Replacements] : Message.Fix) {
    const std::string File = getCanonicalPath(Path);
    const SourceVersion *Version =
        std::ranges::find(EditableFiles, File, &SourceVersion::File);
    if (Version == EditableFiles.end())
      return {};
    for (const tooling::Replacement &Replacement : Replacements)
      Edits.push_back({.File = File,
                       .Offset = Replacement.getOffset(),
                       .Length = Replacement.getLength(),
                       .Text = Replacement.getReplacementText().str(),
                       .FileDigest = Version->Digest});
  }
  llvm::sort(Edits);
  return Edits;
}

DiagnosticMessage DiagnosticConverter::convertMessage(
    const tooling::DiagnosticMessage &Message) const {
  DiagnosticMessage Result{.Text = Message.Message, .Fix = convertFix(Message)};
  if (const FileID File = findFileID(Compiler, Message.FilePath);
      File.isValid()) {
    const SourceManager &Sources = Compiler.getSourceManager();
    Result.Position = {.File = getCanonicalPath(Message.FilePath),
                       .Line = Sources.getLineNumber(File, Message.FileOffset),
                       .Column =
                           Sources.getColumnNumber(File, Message.FileOffset)};
  }
  return Result;
}

Diagnostic
DiagnosticConverter::convertError(const tidy::ClangTidyError &Error) const {
  Diagnostic Result;
  Result.IsError =
      Error.IsWarningAsError || Error.DiagLevel == tooling::Diagnostic::Error;
  Result.Message = convertMessage(Error.Message);
  for (const tooling::DiagnosticMessage &Note : Error.Notes)
    Result.Notes.push_back(convertMessage(Note));

  const CheckInfo *Check = findCheck(Error.DiagnosticName);
  if (!Check) {
    if (Error.Message.Message.ends_with(".pb.h' file not found"))
      Result.Notes.push_back(
          {.Text = "this header is generated; build the project first"});
    return Result;
  }
  Result.Check = Check->Id;
  Result.FormatStyle = Settings.TidyOptions.FormatStyle.value_or("none");
  for (const Finding &Candidate : Findings) {
    if (Candidate.Position != Result.Message.Position)
      continue;
    Result.FunctionName = Candidate.FunctionName;
    if (Candidate.Check == Check->Id)
      llvm::append_range(Result.LeakingExits, Candidate.LeakingExits);
  }
  return Result;
}

} // namespace spanner_tidy::driver
