//===--- IdentifierIndex.cpp - The identifiers of a source file -----------===//

#include "driver/scan/IdentifierIndex.h"
#include "driver/scan/RoleClassifier.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace spanner_tidy::driver {

using clang::Token;
using llvm::StringRef;
namespace tok = clang::tok;

/// Returns the change in the number of active #pragma pack directives, given
/// the \p Operands of a #pragma.
static int getPackDepthChange(TokenRange Operands) {
  if (Operands.size() < 3 || getIdentifier(Operands[0]) != "pack")
    return 0;
  const bool IsPop =
      Operands[2].is(tok::r_paren) || getIdentifier(Operands[2]) == "pop";
  return IsPop ? -1 : 1;
}

/// Returns the hash of \p Tok if it is an identifier, or a number, which ## may
/// append to one.
static std::optional<IdentifierHash> hashToken(const Token &Tok) {
  if (Tok.is(tok::raw_identifier))
    return hashIdentifier(Tok.getRawIdentifier());
  if (Tok.is(tok::numeric_constant))
    return hashIdentifier({Tok.getLiteralData(), Tok.getLength()});
  return std::nullopt;
}

/// Removes the tokens of the first line from \p Tokens, and returns them.
static TokenRange consumeLine(TokenRange &Tokens) {
  const auto StartsLine = [](const Token &Tok) {
    return Tok.isAtStartOfLine();
  };
  const size_t Length = 1 + Tokens.drop_front().take_until(StartsLine).size();
  return std::exchange(Tokens, Tokens.drop_front(Length)).take_front(Length);
}

void sortAndUnique(std::vector<IdentifierHash> &Hashes) {
  llvm::sort(Hashes);
  Hashes.erase(llvm::unique(Hashes), Hashes.end());
}

namespace {

class IdentifierIndexer {
  using enum IdentifierRoles;

public:
  IdentifierIndex indexTokens(TokenRange Tokens) &&;

private:
  void addDirective(TokenRange Line);
  void addOccurrence(const Token &Tok, IdentifierRoles Roles);
  void collectEarlyReferences();

  IdentifierIndex Index;
  llvm::DenseMap<IdentifierHash, IdentifierRoles> RolesByHash;
  std::vector<Token> CodeTokens;
  /// The operands of every #define, and of every other directive.
  std::vector<Token> DefinitionTokens, ConditionTokens;
  uint32_t LastIncludeOffset = 0;
  int BracketDepth = 0;
  int PackDepth = 0;
};

} // namespace

void IdentifierIndexer::addOccurrence(const Token &Tok, IdentifierRoles Roles) {
  if (const std::optional<IdentifierHash> Hash = hashToken(Tok))
    RolesByHash[*Hash] |= Roles;
}

void IdentifierIndexer::addDirective(TokenRange Line) {
  const StringRef Directive = getIdentifier(Line[1]);
  const TokenRange Operands = Line.drop_front(2);
  if (Directive.starts_with("include")) {
    LastIncludeOffset = getOffset(Line.front());
    Index.LeaksPragmaPack |= PackDepth != 0;
    Index.HasCodeBeforeInclude = !CodeTokens.empty();
    if (BracketDepth != 0)
      Index.NestedIncludeOffsets.push_back(LastIncludeOffset);
    if (Operands.front().isNot(tok::raw_identifier))
      return;
  }
  if (Directive == "pragma")
    PackDepth += getPackDepthChange(Operands);
  const bool IsDefinition = Directive == "define";
  llvm::append_range(IsDefinition ? DefinitionTokens : ConditionTokens,
                     Operands);
  const std::vector<IdentifierRoles> OperandRoles =
      IsDefinition ? classifyMacroTokens(Operands)
                   : std::vector(Operands.size(), None);
  for (const auto [Tok, Roles] : llvm::zip_equal(Operands, OperandRoles)) {
    addOccurrence(Tok, Roles);
    Index.HasTokenPasting |= Tok.is(tok::hashhash);
  }
}

void IdentifierIndexer::collectEarlyReferences() {
  const auto AddReferences = [&](TokenRange Tokens, uint32_t EndOffset) {
    for (const Token &Tok : Tokens) {
      if (getOffset(Tok) >= EndOffset)
        break;
      if (const StringRef Name = getIdentifier(Tok); !Name.empty())
        Index.EarlyReferences.emplace_back(getOffset(Tok),
                                           hashIdentifier(Name));
    }
  };
  AddReferences(CodeTokens, LastIncludeOffset);
  AddReferences(DefinitionTokens, LastIncludeOffset);
  AddReferences(ConditionTokens, UINT32_MAX);
  llvm::sort(Index.EarlyReferences);
}

IdentifierIndex IdentifierIndexer::indexTokens(TokenRange Tokens) && {
  while (!Tokens.empty()) {
    if (const TokenRange Line = consumeLine(Tokens);
        Line.front().isNot(tok::hash)) {
      llvm::append_range(CodeTokens, Line);
      for (const Token &Tok : Line)
        BracketDepth += getDepthChange(Tok);
    } else if (Line.size() > 2) {
      addDirective(Line);
    }
  }
  Index.LeaksPragmaPack |= PackDepth != 0;
  collectEarlyReferences();

  Index.HasBalancedBrackets = hasBalancedBrackets(CodeTokens);
  const std::vector<IdentifierRoles> CodeRoles =
      Index.HasBalancedBrackets ? classifyTokens(CodeTokens)
                                : std::vector(CodeTokens.size(), ~None);
  for (const auto [Tok, Roles] : llvm::zip_equal(CodeTokens, CodeRoles))
    addOccurrence(Tok, Roles);
  llvm::append_range(Index.Referenced, llvm::make_first_range(RolesByHash));
  llvm::sort(Index.Referenced);
  for (const IdentifierHash Hash : Index.Referenced)
    Index.Roles.push_back(RolesByHash[Hash]);
  return std::move(Index);
}

IdentifierIndex indexIdentifiers(StringRef Text) {
  return IdentifierIndexer().indexTokens(tokenize(Text));
}

bool containsMatchingIdentifier(StringRef Text,
                                llvm::ArrayRef<Pattern> Patterns) {
  llvm::DenseSet<StringRef> Visited;
  return llvm::any_of(tokenize(Text), [&](const Token &Tok) {
    return Tok.is(tok::raw_identifier) &&
           Visited.insert(Tok.getRawIdentifier()).second &&
           matchesAny(Patterns, Tok.getRawIdentifier());
  });
}

} // namespace spanner_tidy::driver
