//===--- Keyword.h - Keyword tables and typo correction ---------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_RULES_KEYWORD_H
#define SPANNER_TIDY_CHECKS_RULES_KEYWORD_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace spanner_tidy {

/// Returns the first of \p Candidates that has the least edit distance from
/// \p Word. \p Candidates must not be empty.
llvm::StringRef findNearestWord(llvm::StringRef Word,
                                llvm::ArrayRef<llvm::StringRef> Candidates);

/// Returns a message such as "unknown key 'hanlders'; did you mean
/// 'handlers'?", where \p Category is "key". If none of \p Candidates is close
/// to \p Word, the message lists them all.
std::string formatUnknownWord(llvm::StringRef Category, llvm::StringRef Word,
                              llvm::ArrayRef<llvm::StringRef> Candidates);

template <typename T> struct Keyword {
  llvm::StringRef Spelling;
  T Value;
};

/// Returns the value of \p Word in \p Table, or the error of formatUnknownWord.
template <typename T, size_t N>
llvm::Expected<T> lookupKeyword(const Keyword<T> (&Table)[N],
                                llvm::StringRef Category,
                                llvm::StringRef Word) {
  llvm::SmallVector<llvm::StringRef, N> Spellings;
  for (const Keyword<T> &Entry : Table) {
    if (Entry.Spelling == Word)
      return Entry.Value;
    Spellings.push_back(Entry.Spelling);
  }
  return llvm::createStringError(formatUnknownWord(Category, Word, Spellings));
}

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_KEYWORD_H
