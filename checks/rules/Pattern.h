//===--- Pattern.h - Glob patterns of names and paths -----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_RULES_PATTERN_H
#define SPANNER_TIDY_CHECKS_RULES_PATTERN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"
#include <memory>
#include <string>
#include <vector>

namespace spanner_tidy {

/// Matches a path, or a qualified name without inline namespaces and template
/// arguments. `*` matches any text, and `{a,b}` matches either alternative.
class Pattern {
public:
  static llvm::Expected<Pattern> create(llvm::StringRef Text);

  bool matches(llvm::StringRef Name) const { return Glob.match(Name); }
  /// Returns the pattern as the rule spells it.
  const std::string &getText() const { return Text->Original; }

private:
  /// Copies of a pattern share this, because Glob points into Escaped.
  struct Storage {
    std::string Original;
    std::string Escaped;
  };

  Pattern(std::shared_ptr<const Storage> Text, llvm::GlobPattern Glob)
      : Text(std::move(Text)), Glob(std::move(Glob)) {}

  std::shared_ptr<const Storage> Text;
  llvm::GlobPattern Glob;
};

using PatternList = std::vector<Pattern>;

bool matchesAny(llvm::ArrayRef<Pattern> Patterns, llvm::StringRef Name);

/// Splits an identifier in camelCase, PascalCase or snake_case into lowercase
/// words. For example, `IsOKStatus2` gives "is", "ok" and "status".
llvm::SmallVector<std::string, 4> splitIntoWords(llvm::StringRef Identifier);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_PATTERN_H
