//===--- Diagnostic.h - A finding or a run diagnostic -----------*- C++ -*-===//
//
// A Diagnostic is either a finding, after its check has run and built its fix,
// or a run diagnostic: an error or a warning about the run itself, such as a
// file that does not compile. It is plain data, so it can be sent between
// processes, cached, and written in every output format.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_DIAGNOSTICS_DIAGNOSTIC_H
#define SPANNER_TIDY_DRIVER_DIAGNOSTICS_DIAGNOSTIC_H

#include "checks/diagnostics/CheckRegistry.h"
#include "checks/support/SourcePosition.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace spanner_tidy::driver {

/// Replaces the Length bytes at Offset with Text.
struct TextEdit {
  std::string File; ///< A canonical path.
  uint32_t Offset = 0;
  uint32_t Length = 0;
  std::string Text;        ///< It has the line endings of the file.
  uint64_t FileDigest = 0; ///< The xxh3 hash of the contents that were parsed.

  /// Comparisons ignore FileDigest.
  friend std::strong_ordering operator<=>(const TextEdit &Left,
                                          const TextEdit &Right) {
    return std::tie(Left.File, Left.Offset, Left.Length, Left.Text) <=>
           std::tie(Right.File, Right.Offset, Right.Length, Right.Text);
  }
  friend bool operator==(const TextEdit &Left, const TextEdit &Right) {
    return std::is_eq(Left <=> Right);
  }

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.File, Self.Offset, Self.Length, Self.Text, Self.FileDigest);
  }
};

/// The primary message of a diagnostic, or one of its notes.
struct DiagnosticMessage {
  SourcePosition Position; ///< Its file is empty if there is no position.
  std::string Text;
  /// Sorted edits, which are applied either all together or not at all.
  std::vector<TextEdit> Fix;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Position, Self.Text, Self.Fix);
  }
};

struct Diagnostic {
  /// The check that reported a finding. A run diagnostic has none.
  std::optional<CheckId> Check;
  /// For a finding, true if WarningsAsErrors names its check.
  bool IsError = false;
  DiagnosticMessage Message;
  /// A fix on a note is a suggestion: it deliberately changes behavior.
  std::vector<DiagnosticMessage> Notes;
  /// The function that contains a finding.
  std::string FunctionName;
  /// The FormatStyle option of .clang-tidy, with which the fix is formatted.
  std::string FormatStyle;
  /// For a leak, every exit that leaks.
  std::vector<SourcePosition> LeakingExits;

  bool isFinding() const { return Check.has_value(); }

  /// Returns the name of the check, or "" for a run diagnostic.
  llvm::StringRef getCheckName() const;

  /// Returns Severity::Error if IsError is set. Otherwise returns the severity
  /// of the check, or Severity::Warning for a run diagnostic.
  Severity getSeverity() const;

  /// Returns the fix. If there is none and \p IncludeSuggestions is true,
  /// returns the suggestion, provided that there is exactly one.
  llvm::ArrayRef<TextEdit> getFix(bool IncludeSuggestions) const;

  /// Removes the fix and the notes that carry a suggestion.
  void removeFix();

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Check, Self.IsError, Self.Message, Self.Notes,
            Self.FunctionName, Self.FormatStyle, Self.LeakingExits);
  }
};

/// Returns a run diagnostic that makes the exit status ExitStatus::Incomplete.
Diagnostic makeError(const llvm::Twine &Text, SourcePosition Position = {});

/// Returns a run diagnostic that does not affect the exit status.
Diagnostic makeWarning(const llvm::Twine &Text, SourcePosition Position = {});

/// Returns true if IsError is set in any of \p Diagnostics.
bool hasErrors(llvm::ArrayRef<Diagnostic> Diagnostics);

/// Sorts \p Diagnostics by position, and merges those with the same position,
/// check and text. A merged finding keeps its fix only if every copy has it.
void sortAndDeduplicate(std::vector<Diagnostic> &Diagnostics);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_DIAGNOSTICS_DIAGNOSTIC_H
