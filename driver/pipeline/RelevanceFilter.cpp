//===--- RelevanceFilter.cpp - Which units must be parsed -----------------===//

#include "driver/pipeline/RelevanceFilter.h"
#include "checks/support/SearchKey.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

using llvm::ArrayRef;
using llvm::StringRef;

bool mayUseSpanner(const ScannedUnit &Candidate,
                   const DependencyTable &Dependencies) {
  const ScanResult &Scan = *Candidate.Scan;
  return Scan.UsesSpanner || Scan.HasMissingInput ||
         llvm::any_of(Dependencies.getUserFiles(Scan.Dependencies),
                      [&](const Dependency &File) {
                        return !File.Identifiers.HasBalancedBrackets &&
                               File.RealPath == Candidate.Unit->File;
                      });
}

bool isAlwaysRelevant(const ScannedUnit &Candidate,
                      const DependencyTable &Dependencies) {
  // Parsing a unit that could not be scanned gives the user the error message.
  return !Candidate.Scan->IsComplete || mayUseSpanner(Candidate, Dependencies);
}

static bool containsAll(const auto &Set, ArrayRef<IdentifierHash> Hashes) {
  return llvm::all_of(Hashes,
                      [&](IdentifierHash Hash) { return Set.contains(Hash); });
}

static bool hasAnyRole(IdentifierRoles Roles, IdentifierRoles Mask) {
  return (Roles & Mask) != IdentifierRoles::None;
}

bool RelevanceFilter::Request::matches(const RoleMap &Unit,
                                       IdentifierRoles Roles) const {
  using enum IdentifierRoles;
  if (IsFreeFunction && !hasAnyRole(Roles, DeclaresFreeFunction))
    return false;
  const bool IsUsed = hasAnyRole(Roles, UsedInFile | UsedInIncluders);
  const bool IsDefined = hasAnyRole(Roles, DefinedInFile | DefinedInIncluders);
  const bool DeclaresClasses = containsAll(Unit, Classes);
  if (IsForDefinition)
    return DeclaresClasses && IsDefined &&
           (Roles & DefinitionRoles) == DefinitionRoles;
  if (DeclaresClasses && (IsUsed || IsDefined || OverridesThirdPartyMethod ||
                          (IsImplicit && Unit.contains(Identifier))))
    return true;
  // Otherwise only a virtual call through a base class can reach the symbol.
  return (IsUsed || IsImplicit) &&
         (OverridesThirdPartyMethod ||
          llvm::any_of(Bases, [&](IdentifierHash Base) {
            return hasAnyRole(Unit.lookup(Base), UsedAsType);
          }));
}

/// Adds each way to split \p Identifier into two or three of ExistingTokens.
void RelevanceFilter::addPasteSequences(StringRef Identifier,
                                        const Request &Target) {
  const auto AddIfTokensExist = [&](TokenSequence Tokens) {
    if (!containsAll(ExistingTokens, Tokens))
      return;
    RequestedTokens.insert(Tokens.begin(), Tokens.end());
    PasteSequences.emplace_back(std::move(Tokens), Target);
  };
  for (size_t FirstEnd = 1; FirstEnd < Identifier.size(); ++FirstEnd) {
    const IdentifierHash Prefix =
        hashIdentifier(Identifier.take_front(FirstEnd));
    if (!ExistingTokens.contains(Prefix))
      continue;
    AddIfTokensExist({Prefix, hashIdentifier(Identifier.drop_front(FirstEnd))});
    for (size_t SecondEnd = FirstEnd + 1; SecondEnd < Identifier.size();
         ++SecondEnd)
      AddIfTokensExist({Prefix,
                        hashIdentifier(Identifier.slice(FirstEnd, SecondEnd)),
                        hashIdentifier(Identifier.drop_front(SecondEnd))});
  }
}

static IdentifierRoles getDefinitionRoles(const SearchKey &Key) {
  // The definitions that are missing for an inline method are its overrides.
  if (Key.IsInline)
    return IdentifierRoles::MayOverride;
  // A constructor or an operator is requested by the name of its class.
  if (!Key.IsVirtual && llvm::is_contained(Key.Classes, Key.Identifier))
    return IdentifierRoles::QualifiesDefinition;
  return IdentifierRoles::None;
}

void RelevanceFilter::addRequest(StringRef KeyText, bool IsForDefinition) {
  const auto AddToken = [&](StringRef Name) {
    return *RequestedTokens.insert(hashIdentifier(Name)).first;
  };
  const auto AddClass = [&](StringRef Class) {
    const auto [Name, Header] = Class.split('@');
    if (!Header.empty())
      ClassesByHeader[Header].insert(hashIdentifier(Name));
    return AddToken(Name);
  };
  const SearchKey Key = SearchKey::parse(KeyText);
  const Request Added{
      .Identifier = AddToken(Key.Identifier),
      .IsForDefinition = IsForDefinition,
      .IsImplicit = Key.IsImplicit,
      .IsFreeFunction = Key.IsFreeFunction,
      .DefinitionRoles = getDefinitionRoles(Key),
      .OverridesThirdPartyMethod = Key.OverridesThirdPartyMethod,
      .Classes = llvm::to_vector<2>(llvm::map_range(Key.Classes, AddClass)),
      .Bases = llvm::to_vector<2>(llvm::map_range(Key.Bases, AddToken))};
  RequestsByToken[Added.Identifier].push_back(Added);
  if (Key.IsImplicit)
    for (const IdentifierHash Base : Added.Bases)
      RequestsByToken[Base].push_back(Added);
  addPasteSequences(Key.Identifier, Added);
}

RelevanceFilter::RelevanceFilter(const AnalysisResult &PartialResult,
                                 const DependencyTable &Dependencies)
    : Dependencies(Dependencies), TokensByFile(Dependencies.size()) {
  for (const Dependency &File : Dependencies.getEntries())
    ExistingTokens.insert(File.Identifiers.Referenced.begin(),
                          File.Identifiers.Referenced.end());
  for (const StringRef Key : PartialResult.RequestedReferences)
    addRequest(Key, /*IsForDefinition=*/false);
  for (const StringRef Key : PartialResult.RequestedDefinitions)
    addRequest(Key, /*IsForDefinition=*/true);
  for (const auto [Tokens, File] :
       llvm::zip_equal(TokensByFile, Dependencies.getEntries())) {
    for (const auto [Token, Roles] :
         llvm::zip(File.Identifiers.Referenced, File.Identifiers.Roles))
      if (RequestedTokens.contains(Token))
        Tokens.emplace_back(Token, Roles);
    for (const StringRef Path :
         {StringRef(File.Path), StringRef(File.RealPath)})
      for (const IdentifierHash Class :
           ClassesByHeader.lookup(llvm::sys::path::filename(Path)))
        Tokens.emplace_back(Class, IdentifierRoles::None);
  }
}

bool RelevanceFilter::isRelevant(const ScannedUnit &Candidate) const {
  using enum IdentifierRoles;
  RoleMap Unit;
  bool HasTokenPasting = false;
  for (const DependencyId Id : Candidate.Scan->Dependencies) {
    const Dependency &File = Dependencies[Id];
    HasTokenPasting |= File.Identifiers.HasTokenPasting;
    if (TokensByFile[Id].empty())
      continue;
    const IdentifierRoles Mask = Candidate.isForeignHeader(File.StateDigest)
                                     ? ~(UsedInFile | DefinedInFile)
                                     : ~None;
    for (const auto &[Token, Roles] : TokensByFile[Id])
      Unit[Token] |= Roles & Mask;
  }
  for (const IdentifierHash Token : llvm::make_first_range(Unit))
    if (const auto It = RequestsByToken.find(Token);
        It != RequestsByToken.end() &&
        llvm::any_of(It->second, [&](const Request &Entry) {
          return Entry.matches(Unit, Unit.lookup(Entry.Identifier));
        }))
      return true;
  return HasTokenPasting &&
         llvm::any_of(PasteSequences, [&](const auto &Entry) {
           return containsAll(Unit, Entry.first) &&
                  Entry.second.matches(Unit, ~None);
         });
}

} // namespace spanner_tidy::driver
