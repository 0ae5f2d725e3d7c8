//===--- FileTokens.h - The unexpanded tokens of a file ---------*- C++ -*-===//
//
// An AST shows one build of a file. The tokens also show what that build leaves
// out: inactive branches of `#if`, and arguments that a macro discards.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_FILETOKENS_H
#define SPANNER_TIDY_CHECKS_FIXITS_FILETOKENS_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

namespace clang {
class LangOptions;
} // namespace clang

namespace spanner_tidy {

struct RawToken {
  unsigned Offset = 0;
  clang::tok::TokenKind Kind = clang::tok::unknown;
  llvm::StringRef Text;
  /// True for an identifier that does not follow `.`, `->` or `::`.
  bool IsUnqualifiedName = false;
};

/// A half-open range of byte offsets in one file.
struct OffsetRange {
  unsigned Begin = 0;
  unsigned End = 0;

  bool contains(unsigned Offset) const {
    return Begin <= Offset && Offset < End;
  }
};

class FileTokens {
public:
  /// \p Code must be followed by a null byte, and must outlive this object.
  FileTokens(llvm::StringRef Code, const clang::LangOptions &Language);

  /// Returns the tokens that start in \p Range, except those of directives.
  llvm::ArrayRef<RawToken> getTokens(OffsetRange Range) const;
  /// Returns true if a preprocessor directive starts in \p Range.
  bool hasDirective(OffsetRange Range) const;
  /// Returns the innermost branch of an `#if` that contains \p Offset, or null.
  /// An include guard does not count.
  const OffsetRange *findBranch(unsigned Offset) const;
  /// Returns the offsets at which `#define`, `using`, `typedef` or a namespace
  /// alias defines \p Name inside a branch of an `#if`.
  llvm::ArrayRef<unsigned> getConditionalAliases(llvm::StringRef Name) const;
  /// Returns each identifier that starts a qualified name or follows
  /// `namespace`, in the order of their first occurrence.
  llvm::ArrayRef<llvm::StringRef> getQualifierNames() const {
    return QualifierNames.getArrayRef();
  }

private:
  void findConditionalAliases();
  void findQualifierNames();

  std::vector<RawToken> Tokens;
  std::vector<unsigned> DirectiveOffsets;
  /// The branches of every `#if`, in the order of their first offset.
  std::vector<OffsetRange> Branches;
  llvm::StringMap<std::vector<unsigned>> ConditionalAliases;
  llvm::SetVector<llvm::StringRef> QualifierNames;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_FILETOKENS_H
