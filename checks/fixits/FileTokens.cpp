//===--- FileTokens.cpp - The unexpanded tokens of a file -----------------===//

#include "checks/fixits/FileTokens.h"
#include "clang/Lex/Lexer.h"
#include <algorithm>

using namespace clang;

namespace spanner_tidy {

using TokenLine = SmallVector<RawToken, 8>;

/// Splits \p Code into logical lines, without comments.
static std::vector<TokenLine> lexLines(StringRef Code,
                                       const LangOptions &Language) {
  Lexer RawLexer(SourceLocation(), Language, Code.begin(), Code.begin(),
                 Code.end());
  std::vector<TokenLine> Lines;
  tok::TokenKind PreviousKind = tok::unknown;
  Token NextToken;
  for (RawLexer.LexFromRawLexer(NextToken); NextToken.isNot(tok::eof);
       RawLexer.LexFromRawLexer(NextToken)) {
    if (Lines.empty() || NextToken.isAtStartOfLine())
      Lines.emplace_back();
    const unsigned Offset =
        RawLexer.getBufferLocation() - Code.begin() - NextToken.getLength();
    Lines.back().push_back(
        {.Offset = Offset,
         .Kind = NextToken.getKind(),
         .Text = Code.substr(Offset, NextToken.getLength()),
         .IsUnqualifiedName =
             NextToken.is(tok::raw_identifier) &&
             !llvm::is_contained({tok::period, tok::arrow, tok::coloncolon},
                                 PreviousKind)});
    PreviousKind = NextToken.getKind();
  }
  return Lines;
}

static StringRef getDirectiveName(const TokenLine &Line) {
  return Line.size() > 1 && Line[0].Kind == tok::hash ? Line[1].Text : "";
}

/// Returns true if \p Lines start with a test of a macro and its definition.
static bool startsWithIncludeGuard(ArrayRef<TokenLine> Lines) {
  Lines = Lines.drop_while(
      [](const TokenLine &Line) { return getDirectiveName(Line) == "pragma"; });
  return Lines.size() > 2 && getDirectiveName(Lines[0]).starts_with("if") &&
         getDirectiveName(Lines[1]) == "define" && Lines[1].size() > 2 &&
         std::ranges::contains(Lines[0], Lines[1][2].Text, &RawToken::Text);
}

FileTokens::FileTokens(StringRef Code, const LangOptions &Language) {
  const std::vector<TokenLine> Lines = lexLines(Code, Language);
  SmallVector<size_t> OpenBranches;
  std::vector<RawToken> MacroNames;
  for (const TokenLine &Line : Lines) {
    if (Line.front().Kind != tok::hash) {
      llvm::append_range(Tokens, Line);
      continue;
    }
    const unsigned Offset = Line.front().Offset;
    const StringRef Name = getDirectiveName(Line);
    DirectiveOffsets.push_back(Offset);
    if (Name == "define" && Line.size() > 2)
      MacroNames.push_back(Line[2]);
    if ((Name == "endif" || Name.starts_with("el")) && !OpenBranches.empty())
      Branches[OpenBranches.pop_back_val()].End = Offset;
    if (Name.starts_with("if") || Name.starts_with("el")) {
      OpenBranches.push_back(Branches.size());
      Branches.push_back({Offset, static_cast<unsigned>(Code.size())});
    }
  }
  if (startsWithIncludeGuard(Lines) &&
      Branches.front().End == Lines.back().front().Offset)
    Branches.erase(Branches.begin());

  for (const RawToken &Name : MacroNames)
    if (findBranch(Name.Offset))
      ConditionalAliases[Name.Text].push_back(Name.Offset);
  findConditionalAliases();
  findQualifierNames();
}

void FileTokens::findQualifierNames() {
  for (size_t Index = 1; Index < Tokens.size(); ++Index) {
    const RawToken &Previous = Tokens[Index - 1];
    const RawToken &Current = Tokens[Index];
    if (Previous.IsUnqualifiedName && Current.Kind == clang::tok::coloncolon)
      QualifierNames.insert(Previous.Text);
    else if (Previous.Text == "namespace" && Current.IsUnqualifiedName)
      QualifierNames.insert(Current.Text);
  }
}

void FileTokens::findConditionalAliases() {
  for (const auto [Index, Keyword] : llvm::enumerate(Tokens)) {
    if (!llvm::is_contained({"using", "typedef", "namespace"}, Keyword.Text) ||
        !findBranch(Keyword.Offset))
      continue;
    // The new name is the last token before the `=` or the `;`.
    const auto End =
        std::find_if(Tokens.begin() + Index, Tokens.end(), [](RawToken Token) {
          return llvm::is_contained({tok::equal, tok::semi, tok::l_brace},
                                    Token.Kind);
        });
    if (End != Tokens.end() && End->Kind != tok::l_brace)
      ConditionalAliases[std::prev(End)->Text].push_back(Keyword.Offset);
  }
}

ArrayRef<RawToken> FileTokens::getTokens(OffsetRange Range) const {
  const auto FindIndex = [&](unsigned Offset) -> size_t {
    return std::ranges::lower_bound(Tokens, Offset, {}, &RawToken::Offset) -
           Tokens.begin();
  };
  const size_t First = FindIndex(Range.Begin);
  return ArrayRef(Tokens).slice(First,
                                std::max(First, FindIndex(Range.End)) - First);
}

bool FileTokens::hasDirective(OffsetRange Range) const {
  const auto NextOffset = llvm::lower_bound(DirectiveOffsets, Range.Begin);
  return NextOffset != DirectiveOffsets.end() && *NextOffset < Range.End;
}

const OffsetRange *FileTokens::findBranch(unsigned Offset) const {
  for (const OffsetRange &Branch : llvm::reverse(Branches))
    if (Branch.contains(Offset))
      return &Branch;
  return nullptr;
}

ArrayRef<unsigned> FileTokens::getConditionalAliases(StringRef Name) const {
  const auto Entry = ConditionalAliases.find(Name);
  if (Entry == ConditionalAliases.end())
    return {};
  return Entry->second;
}

} // namespace spanner_tidy
