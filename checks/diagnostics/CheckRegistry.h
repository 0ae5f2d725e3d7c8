//===--- CheckRegistry.h - The table of checks ------------------*- C++ -*-===//
//
// The clang-tidy module, --list-checks, --explain and the output formats all
// take the names and descriptions of the checks from this table.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_DIAGNOSTICS_CHECKREGISTRY_H
#define SPANNER_TIDY_CHECKS_DIAGNOSTICS_CHECKREGISTRY_H

#include "checks/diagnostics/CheckId.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace spanner_tidy {

enum class Severity : uint8_t {
  Advice,  ///< By default, it does not fail a run.
  Warning, ///< The defect costs latency, sessions or locks.
  Error,   ///< The defect loses data, hangs or crashes.
  Last = Error
};

struct CheckInfo {
  CheckId Id;
  llvm::StringRef Name;
  Severity Level;
  llvm::StringRef Summary;
  /// The check that may report the same defect instead of this one, depending
  /// on how much of the program is analyzed. A NOLINT comment for either check
  /// suppresses both.
  std::optional<CheckId> Counterpart = std::nullopt;

  bool isEnabledByDefault() const { return !Name.starts_with("optin-"); }
  /// Returns the Markdown text of docs/checks/<Name>.md.
  llvm::StringRef getDocumentation() const;
};

/// Returns every check, in the order of CheckId.
llvm::ArrayRef<CheckInfo> getAllChecks();

const CheckInfo &getCheckInfo(CheckId Id);

inline llvm::StringRef getCheckName(CheckId Id) {
  return getCheckInfo(Id).Name;
}

/// Returns the check named \p Name, or null.
const CheckInfo *findCheck(llvm::StringRef Name);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_DIAGNOSTICS_CHECKREGISTRY_H
