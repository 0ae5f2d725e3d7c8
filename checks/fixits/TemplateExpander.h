//===--- TemplateExpander.h - Expands the `fix` key of a rule ---*- C++ -*-===//
//
// TemplateExpander replaces the placeholders in a rule's release code with
// source text, and records in a ReleasePlan which objects that text depends on.
// docs/rules.md lists the placeholders.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_TEMPLATEEXPANDER_H
#define SPANNER_TIDY_CHECKS_FIXITS_TEMPLATEEXPANDER_H

#include "checks/fixits/FixContext.h"
#include "checks/fixits/ReleasePlan.h"
#include "llvm/ADT/StringMap.h"
#include <optional>
#include <string>

namespace spanner_tidy {

class TemplateExpander {
public:
  /// \p Plan must have its variable and its guarded region.
  TemplateExpander(const FixContext &Context, ReleasePlan &Plan);

  /// Returns \p Template with its placeholders expanded, or std::nullopt if one
  /// of them cannot be. A local name expands to the same text in every call.
  std::optional<std::string> expandTemplate(llvm::StringRef Template);

private:
  /// Expands the placeholder whose `$` precedes \p Text, and removes it from
  /// \p Text.
  std::optional<std::string> consumePlaceholder(llvm::StringRef &Text);
  /// Expands `$ObjectName.`, which is followed by \p MemberName.
  std::optional<std::string> expandMemberAccess(llvm::StringRef ObjectName,
                                                llvm::StringRef MemberName);
  /// Returns \p Object with its `.` or `->`, if the release can name it.
  std::optional<std::string> spellDependency(const clang::Expr *Object,
                                             llvm::StringRef MemberName,
                                             bool MayBeNull);
  /// Returns the one library object with \p MethodName that the resource is
  /// used together with, or null if there are none or several.
  const clang::Expr *findClient(llvm::StringRef MethodName) const;

  const FixContext &Context;
  RuleMatcher &Rules;
  ReleasePlan &Plan;
  const CallParts Acquisition;
  llvm::StringMap<std::string> LocalNames;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_TEMPLATEEXPANDER_H
