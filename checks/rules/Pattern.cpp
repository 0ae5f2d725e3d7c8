//===--- Pattern.cpp - Glob patterns of names and paths -------------------===//

#include "checks/rules/Pattern.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Escapes the `*` of `operator*` and every `[`, which are not wildcards.
static std::string escapeOperatorSymbols(StringRef Text) {
  constexpr StringRef OperatorKeyword = "operator";
  const size_t KeywordIndex = Text.find(OperatorKeyword);
  std::string Escaped;
  for (const auto [Index, Character] : enumerate(Text)) {
    const bool FollowsKeyword = KeywordIndex != StringRef::npos &&
                                Index == KeywordIndex + OperatorKeyword.size();
    if (Character == '[' || (FollowsKeyword && Character == '*'))
      Escaped += '\\';
    Escaped += Character;
  }
  return Escaped;
}

Expected<Pattern> Pattern::create(StringRef Text) {
  constexpr size_t MaxAlternatives = 256;
  auto Strings = std::make_shared<const Storage>(
      Storage{.Original = Text.str(), .Escaped = escapeOperatorSymbols(Text)});
  Expected<GlobPattern> Compiled =
      GlobPattern::create(Strings->Escaped, MaxAlternatives);
  if (!Compiled)
    return Compiled.takeError();
  return Pattern(std::move(Strings), std::move(*Compiled));
}

bool matchesAny(ArrayRef<Pattern> Patterns, StringRef Name) {
  return any_of(Patterns, [&](const Pattern &Candidate) {
    return Candidate.matches(Name);
  });
}

SmallVector<std::string, 4> splitIntoWords(StringRef Identifier) {
  SmallVector<std::string, 4> Words;
  while (!(Identifier = Identifier.drop_until(isAlpha)).empty()) {
    const size_t UpperCount = Identifier.take_while(isUpper).size();
    const size_t LowerCount =
        Identifier.drop_front(UpperCount).take_while(isLower).size();
    // In `OKStatus`, the last capital of the acronym starts the next word.
    const size_t Length = UpperCount > 1 && LowerCount != 0
                              ? UpperCount - 1
                              : UpperCount + LowerCount;
    Words.push_back(Identifier.take_front(Length).lower());
    Identifier = Identifier.drop_front(Length);
  }
  return Words;
}

} // namespace spanner_tidy
