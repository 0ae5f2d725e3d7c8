//===--- GuardSyntax.h - How a file writes a scope guard --------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_GUARDSYNTAX_H
#define SPANNER_TIDY_CHECKS_FIXITS_GUARDSYNTAX_H

#include "checks/fixits/FixContext.h"
#include <optional>
#include <string>

namespace spanner_tidy {

/// The source text of a kind of scope guard.
struct GuardSyntax {
  /// The declaration is `Type name Prefix lambda Suffix;`.
  std::string Type;
  std::string Prefix;
  std::string Suffix;
  /// The method that keeps the guard from running, or "" if there is none.
  std::string CancelMethod;
  bool CancelsAsRValue = false;
  /// The header to include, or "" if the file already uses such a guard.
  std::string Header;

  /// Each of these adds the header that its text needs.
  std::string spellDeclaration(const FixContext &Context, llvm::StringRef Name,
                               llvm::StringRef Lambda) const;
  std::string spellCancellation(const FixContext &Context,
                                llvm::StringRef Name) const;
};

/// Returns the syntax of the first guard in the edited file that takes a
/// lambda, or else that of `absl::Cleanup` if its header can be included.
std::optional<GuardSyntax> findGuardSyntax(const FixContext &Context);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_GUARDSYNTAX_H
