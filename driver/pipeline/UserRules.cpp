//===--- UserRules.cpp - The rules in .spanner-tidy.yaml ------------------===//

#include "driver/pipeline/UserRules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

/// Returns the last component of \p PatternText that has no wildcard. The other
/// components may occur only in a third-party base class.
static StringRef findRequiredIdentifier(StringRef PatternText) {
  if (PatternText.contains('{'))
    return "";
  const auto IsIdentifierChar = [](char C) {
    return llvm::isAlnum(C) || C == '_';
  };
  StringRef Identifier;
  for (const StringRef Component : llvm::split(PatternText, "::"))
    if (!Component.empty() && llvm::all_of(Component, IsIdentifierChar))
      Identifier = Component;
  return Identifier;
}

UserRule::UserRule(StringRef PatternText, RuleOrigin Origin)
    : PatternText(PatternText), Origin(std::move(Origin)),
      RequiredIdentifier(findRequiredIdentifier(PatternText)) {}

bool UserRule::mayMatchIn(const ScanResult &Scan,
                          const DependencyTable &Dependencies) const {
  return RequiredIdentifier.empty() ||
         llvm::any_of(Dependencies.getUserFiles(Scan.Dependencies),
                      [&](const Dependency &File) {
                        return File.Identifiers.isReferenced(
                            RequiredIdentifier);
                      });
}

Diagnostic UserRule::makeUnmatchedWarning() const {
  return makeWarning("the rule '" + PatternText +
                         "' matched nothing: it is misspelled, lacks its "
                         "namespace, or names what is never used",
                     {.File = Origin.File, .Line = Origin.Line, .Column = 1});
}

std::vector<UserRule> collectUserRules(llvm::ArrayRef<TranslationUnit> Units) {
  std::vector<UserRule> UserRules;
  const auto AddRule = [&](const Pattern &Name, const RuleOrigin &Origin) {
    // A built-in rule has no file.
    if (!Origin.File.empty())
      UserRules.emplace_back(Name.getText(), Origin);
  };
  llvm::StringSet<> VisitedConfigPaths;
  for (const TranslationUnit &Unit : Units) {
    const RuleSet &Rules = Unit.Settings->Config.getRules();
    if (!VisitedConfigPaths.insert(Rules.Path).second)
      continue;
    for (const HandlerRule &Handler : Rules.Handlers)
      AddRule(Handler.Name, Handler.Origin);
    for (const ResourceRule &Resource : Rules.Resources)
      for (const Pattern &Name :
           llvm::concat<const Pattern>(Resource.Acquire, Resource.Release))
        AddRule(Name, Resource.Origin);
  }
  return UserRules;
}

} // namespace spanner_tidy::driver
