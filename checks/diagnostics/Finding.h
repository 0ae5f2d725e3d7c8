//===--- Finding.h - A defect that a check reports --------------*- C++ -*-===//
//
// A finding has no Clang types. The clang-tidy module turns it into a
// diagnostic, and builds its fix from the AST of the translation unit that
// reports it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_DIAGNOSTICS_FINDING_H
#define SPANNER_TIDY_CHECKS_DIAGNOSTICS_FINDING_H

#include "checks/diagnostics/CheckId.h"
#include "checks/diagnostics/FixRequest.h"
#include "checks/support/SourcePosition.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace spanner_tidy {

/// One step in the explanation of a finding.
struct Note {
  SourcePosition Position;
  std::string Message;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Position, Self.Message);
  }
};

struct Finding {
  CheckId Check{};
  SourcePosition Position;
  std::string Message;
  std::vector<Note> Notes;
  /// The display name of the enclosing function.
  std::string FunctionName;
  /// The main file of the one translation unit that reports the finding. It
  /// differs from Position.File for a finding in a header.
  std::string MainFile;
  std::optional<FixRequest> Fix;
  /// Meaningful only if there is a Fix.
  ProgramConditions Conditions;
  /// For a leak, every exit that leaks. Notes describes only the first few.
  std::vector<SourcePosition> LeakingExits;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Check, Self.Position, Self.Message, Self.Notes,
            Self.FunctionName, Self.MainFile, Self.Fix, Self.Conditions,
            Self.LeakingExits);
  }
};

/// Calls \p Callback on every SourcePosition in \p Report, including those in
/// its notes and its fix. MainFile is a path without a position, and is not
/// visited.
void forEachPosition(Finding &Report,
                     llvm::function_ref<void(SourcePosition &)> Callback);

/// Returns true if one of \p Findings has a fix request.
bool hasFixRequest(llvm::ArrayRef<Finding> Findings);

/// Serializes \p Findings. Equal findings give equal bytes.
std::string serializeFindings(llvm::ArrayRef<Finding> Findings);
llvm::Expected<std::vector<Finding>> deserializeFindings(llvm::StringRef Bytes);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_DIAGNOSTICS_FINDING_H
