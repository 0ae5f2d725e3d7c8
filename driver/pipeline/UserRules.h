//===--- UserRules.h - The rules in .spanner-tidy.yaml ----------*- C++ -*-===//
//
// Lists the patterns in the user's configuration files, so that the pipeline
// can warn about those that match nothing.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_USERRULES_H
#define SPANNER_TIDY_DRIVER_PIPELINE_USERRULES_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/scan/ScanResult.h"

namespace spanner_tidy::driver {

class UserRule {
public:
  UserRule(llvm::StringRef PatternText, RuleOrigin Origin);

  llvm::StringRef getPatternText() const { return PatternText; }

  /// Returns false if the rule cannot match in the unit of \p Scan.
  bool mayMatchIn(const ScanResult &Scan,
                  const DependencyTable &Dependencies) const;

  Diagnostic makeUnmatchedWarning() const;

private:
  std::string PatternText;
  RuleOrigin Origin;
  /// An identifier that any matching code must contain, or empty.
  std::string RequiredIdentifier;
};

/// Returns the handler and resource patterns that the configurations of
/// \p Units add to the built-in rules.
std::vector<UserRule> collectUserRules(llvm::ArrayRef<TranslationUnit> Units);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_USERRULES_H
