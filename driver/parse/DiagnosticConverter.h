//===--- DiagnosticConverter.h - From clang-tidy errors ---------*- C++ -*-===//
//
// clang-tidy describes a diagnostic with offsets, and with paths as they were
// spelled. This converts it to a Diagnostic, which has lines, columns and
// canonical paths, and is therefore valid in any process.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_DIAGNOSTICCONVERTER_H
#define SPANNER_TIDY_DRIVER_PARSE_DIAGNOSTICCONVERTER_H

#include "checks/diagnostics/Finding.h"
#include "checks/index/Index.h"
#include "driver/compilation/FileSettings.h"
#include "driver/diagnostics/Diagnostic.h"

namespace clang {
class CompilerInstance;
namespace tidy {
struct ClangTidyError;
} // namespace tidy
namespace tooling {
struct DiagnosticMessage;
} // namespace tooling
} // namespace clang

namespace spanner_tidy::driver {

class DiagnosticConverter {
public:
  /// A fix that edits a file outside \p EditableFiles is dropped. \p Findings
  /// are those that the checks reported.
  DiagnosticConverter(clang::CompilerInstance &Compiler,
                      const FileSettings &Settings,
                      llvm::ArrayRef<SourceVersion> EditableFiles,
                      llvm::ArrayRef<Finding> Findings)
      : Compiler(Compiler), Settings(Settings), EditableFiles(EditableFiles),
        Findings(Findings) {}

  Diagnostic convertError(const clang::tidy::ClangTidyError &Error) const;

private:
  DiagnosticMessage
  convertMessage(const clang::tooling::DiagnosticMessage &Message) const;
  std::vector<TextEdit>
  convertFix(const clang::tooling::DiagnosticMessage &Message) const;

  clang::CompilerInstance &Compiler;
  const FileSettings &Settings;
  llvm::ArrayRef<SourceVersion> EditableFiles;
  llvm::ArrayRef<Finding> Findings;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_DIAGNOSTICCONVERTER_H
