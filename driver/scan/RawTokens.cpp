//===--- RawTokens.cpp - Tokens without preprocessing ---------------------===//

#include "driver/scan/RawTokens.h"
#include "clang/Lex/Lexer.h"

namespace spanner_tidy::driver {

using clang::Token;
using llvm::StringRef;
namespace tok = clang::tok;

std::vector<Token> tokenize(StringRef Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.Digraphs = Language.RawStringLiterals = true;
  Language.DollarIdents = true;
  clang::Lexer Lexer({}, Language, Text.begin(), Text.begin(), Text.end());
  std::vector<Token> Tokens;
  for (Token Tok; Lexer.LexFromRawLexer(Tok), Tok.isNot(tok::eof);)
    Tokens.push_back(Tok);
  return Tokens;
}

int getDepthChange(const Token &Tok) {
  return Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
         Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
}

bool hasBalancedBrackets(TokenRange Tokens) {
  int ParenDepth = 0, BraceDepth = 0, Depth = 0;
  for (const Token &Tok : Tokens) {
    ParenDepth += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    BraceDepth += Tok.is(tok::l_brace) - Tok.is(tok::r_brace);
    Depth += getDepthChange(Tok);
    if (Depth < 0)
      return false;
  }
  return ParenDepth == 0 && BraceDepth == 0 && Depth == 0;
}

size_t findMatchingBracket(TokenRange Tokens, size_t OpenIndex) {
  size_t Index = OpenIndex;
  for (int Depth = 0; Index + 1 < Tokens.size(); ++Index) {
    Depth += getDepthChange(Tokens[Index]);
    if (Depth == 0)
      break;
  }
  return Index;
}

} // namespace spanner_tidy::driver
