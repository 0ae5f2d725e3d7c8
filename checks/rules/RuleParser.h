//===--- RuleParser.h - The YAML format of rules ----------------*- C++ -*-===//
//
// docs/rules.md defines the format.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_RULES_RULEPARSER_H
#define SPANNER_TIDY_CHECKS_RULES_RULEPARSER_H

#include "checks/rules/RuleSet.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace spanner_tidy {

enum class RuleSource : uint8_t { Builtin, Project };

/// Adds the rules in \p Yaml, the text of \p File, to \p Rules. The error has
/// the form "file:line:column: cause", and may leave \p Rules partly updated.
llvm::Error parseRules(llvm::StringRef Yaml, llvm::StringRef File,
                       RuleSource Source, RuleSet &Rules);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_RULEPARSER_H
