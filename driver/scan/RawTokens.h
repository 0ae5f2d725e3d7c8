//===--- RawTokens.h - Tokens without preprocessing -------------*- C++ -*-===//
//
// Lexes a file without a preprocessor, so that keywords and macros are plain
// identifiers, and both branches of a conditional are present.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_RAWTOKENS_H
#define SPANNER_TIDY_DRIVER_SCAN_RAWTOKENS_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace spanner_tidy::driver {

using TokenRange = llvm::ArrayRef<clang::Token>;

/// Returns the tokens of \p Text, which must be null-terminated.
std::vector<clang::Token> tokenize(llvm::StringRef Text);

/// Returns the spelling of an identifier or keyword, and otherwise "".
inline llvm::StringRef getIdentifier(const clang::Token &Tok) {
  return Tok.is(clang::tok::raw_identifier) ? Tok.getRawIdentifier() : "";
}

/// Returns the offset of \p Tok in the text that was passed to tokenize.
inline uint32_t getOffset(const clang::Token &Tok) {
  return Tok.getLocation().getRawEncoding();
}

/// Returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
int getDepthChange(const clang::Token &Tok);

bool hasBalancedBrackets(TokenRange Tokens);

/// Returns the index of the bracket that closes the one at \p OpenIndex.
size_t findMatchingBracket(TokenRange Tokens, size_t OpenIndex);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_RAWTOKENS_H
