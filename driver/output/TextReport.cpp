//===--- TextReport.cpp - Diagnostics in clang-tidy's text format ---------===//

#include "driver/output/TextReport.h"
#include "checks/support/Format.h"
#include "driver/support/Files.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Config/llvm-config.h"

namespace spanner_tidy::driver {
namespace {

using DiagnosticLevel = clang::DiagnosticsEngine::Level;

class MessagePrinter {
public:
  explicit MessagePrinter(llvm::raw_ostream &OS) : OS(OS) {
    OS.enable_colors(OS.has_colors());
  }

  /// Prints \p Text with the position and the fix of \p Message.
  void printMessage(const DiagnosticMessage &Message, DiagnosticLevel Level,
                    llvm::StringRef Text);

private:
  struct SourceFile {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    std::optional<clang::SourceManagerForFile> Manager;
  };

  clang::SourceManager *loadFile(llvm::StringRef Path);

  llvm::raw_ostream &OS;
  llvm::StringMap<SourceFile> Files;
};

} // namespace

/// Returns a source manager whose main file is \p Path, or null if that file
/// cannot be read.
clang::SourceManager *MessagePrinter::loadFile(llvm::StringRef Path) {
  const auto [It, IsNew] = Files.try_emplace(Path);
  SourceFile &File = It->second;
  if (IsNew && !llvm::errorToBool(readFile(Path).moveInto(File.Buffer)))
    File.Manager.emplace(Path, File.Buffer->getBuffer());
  return File.Manager ? &File.Manager->get() : nullptr;
}

/// Returns the edits of \p Message that start on its own line. Any other edit
/// would extend the source excerpt, and Clang misnumbers a long excerpt.
static std::vector<clang::FixItHint>
getFixItHints(const DiagnosticMessage &Message,
              const clang::SourceManager &Sources) {
  const clang::FileID File = Sources.getMainFileID();
  const clang::SourceLocation Start = Sources.getLocForStartOfFile(File);
  std::vector<clang::FixItHint> Hints;
  for (const TextEdit &Edit : Message.Fix)
    if (Edit.File == Message.Position.File &&
        Edit.Offset + Edit.Length <= Sources.getFileIDSize(File) &&
        Sources.getLineNumber(File, Edit.Offset) == Message.Position.Line)
      Hints.push_back(clang::FixItHint::CreateReplacement(
          clang::CharSourceRange::getCharRange(
              Start.getLocWithOffset(Edit.Offset),
              Start.getLocWithOffset(Edit.Offset + Edit.Length)),
          Edit.Text));
  return Hints;
}

void MessagePrinter::printMessage(const DiagnosticMessage &Message,
                                  DiagnosticLevel Level, llvm::StringRef Text) {
  const auto &[File, Line, Column] = Message.Position;
  const clang::SourceManager *Sources = loadFile(File);
  if (!Sources) {
    OS << (File.empty() ? "spanner-tidy: "
                        : std::format("{}:{}:{}: ", File, Line, Column));
    clang::TextDiagnostic::printDiagnosticLevel(OS, Level, OS.colors_enabled());
    OS << Text << '\n';
    return;
  }

  const clang::LangOptions Language;
  auto Options = std::make_unique<clang::DiagnosticOptions>();
  Options->ShowColors = OS.colors_enabled();
#if LLVM_VERSION_MAJOR >= 22
  clang::TextDiagnostic Printer(OS, Language, *Options);
#else
  clang::TextDiagnostic Printer(OS, Language, Options.release());
#endif
  const clang::FullSourceLoc Loc(
      Sources->translateLineCol(Sources->getMainFileID(), std::max(Line, 1U),
                                std::max(Column, 1U)),
      *Sources);
  Printer.emitDiagnostic(Loc, Level, Text, /*Ranges=*/{},
                         getFixItHints(Message, *Sources));
}

static DiagnosticLevel getLevel(Severity Level) {
  switch (Level) {
  case Severity::Advice:
    return DiagnosticLevel::Remark;
  case Severity::Warning:
    return DiagnosticLevel::Warning;
  case Severity::Error:
    return DiagnosticLevel::Error;
  }
  std::unreachable();
}

void printDiagnostics(llvm::ArrayRef<Diagnostic> Diagnostics,
                      llvm::raw_ostream &OS) {
  MessagePrinter Printer(OS);
  for (const Diagnostic &Diag : Diagnostics) {
    std::string Text = Diag.Message.Text;
    if (Diag.isFinding()) {
      const bool IsPromoted =
          Diag.getSeverity() != getCheckInfo(*Diag.Check).Level;
      Text += std::format(" [{}{}]", Diag.getCheckName(),
                          IsPromoted ? ",-warnings-as-errors" : "");
    }
    Printer.printMessage(Diag.Message, getLevel(Diag.getSeverity()), Text);
    for (const DiagnosticMessage &Note : Diag.Notes)
      Printer.printMessage(Note, DiagnosticLevel::Note, Note.Text);
  }
  OS.flush();
}

} // namespace spanner_tidy::driver
