//===--- RelevanceFilter.h - Which units must be parsed ---------*- C++ -*-===//
//
// Most units of a build cannot affect the analysis. This file decides from a
// unit's scan, without parsing it, whether it might.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_RELEVANCEFILTER_H
#define SPANNER_TIDY_DRIVER_PIPELINE_RELEVANCEFILTER_H

#include "checks/diagnostics/AnalysisResult.h"
#include "driver/pipeline/ParseTask.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace spanner_tidy::driver {

/// Returns true if \p Candidate must be parsed regardless of the other units.
bool isAlwaysRelevant(const ScannedUnit &Candidate,
                      const DependencyTable &Dependencies);

/// Returns true if \p Candidate uses Spanner, or if its scan cannot tell.
bool mayUseSpanner(const ScannedUnit &Candidate,
                   const DependencyTable &Dependencies);

/// Finds the units that may reference or define a symbol that the analysis has
/// requested.
class RelevanceFilter {
public:
  /// \p PartialResult is the result for the units that have been parsed so far.
  RelevanceFilter(const AnalysisResult &PartialResult,
                  const DependencyTable &Dependencies);

  bool isRelevant(const ScannedUnit &Candidate) const;

private:
  /// Two or three tokens that ## could paste into a requested identifier.
  using TokenSequence = llvm::SmallVector<IdentifierHash, 3>;
  /// The roles of some identifiers in all the user files of one unit.
  using RoleMap = llvm::DenseMap<IdentifierHash, IdentifierRoles>;

  /// A SearchKey in which the names are hashed.
  struct Request {
    IdentifierHash Identifier = 0;
    bool IsForDefinition = false;
    bool IsImplicit = false;
    bool IsFreeFunction = false;
    /// The roles that Identifier has in a unit that defines the symbol, besides
    /// that of a definition.
    IdentifierRoles DefinitionRoles = IdentifierRoles::None;
    bool OverridesThirdPartyMethod = false;
    llvm::SmallVector<IdentifierHash, 2> Classes, Bases;

    /// Returns true if \p Unit may satisfy the request, given that Identifier
    /// has \p Roles in it.
    bool matches(const RoleMap &Unit, IdentifierRoles Roles) const;
  };

  void addRequest(llvm::StringRef KeyText, bool IsForDefinition);
  void addPasteSequences(llvm::StringRef Identifier, const Request &Target);

  const DependencyTable &Dependencies;
  /// Every identifier in the user files of the build.
  llvm::DenseSet<IdentifierHash> ExistingTokens;
  /// The identifiers that some request or paste sequence has.
  llvm::DenseSet<IdentifierHash> RequestedTokens;
  /// Each request, under the identifiers of which a matching unit has one.
  llvm::DenseMap<IdentifierHash, std::vector<Request>> RequestsByToken;
  std::vector<std::pair<TokenSequence, Request>> PasteSequences;
  /// The requested classes that each third-party header defines, by the name of
  /// its file. A unit declares them if it names them or includes that header.
  llvm::StringMap<llvm::DenseSet<IdentifierHash>> ClassesByHeader;
  /// For each DependencyId, the RequestedTokens in that file.
  std::vector<std::vector<std::pair<IdentifierHash, IdentifierRoles>>>
      TokensByFile;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_RELEVANCEFILTER_H
