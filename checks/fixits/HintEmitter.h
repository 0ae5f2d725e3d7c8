//===--- HintEmitter.h - Turns edits into FixItHints ------------*- C++ -*-===//
//
// HintEmitter is the last stage of building a fix-it. It formats the edits of a
// SourceEditor, adds the `#include` lines that they need, and keeps the fix-its
// of one translation unit from conflicting with each other.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_HINTEMITTER_H
#define SPANNER_TIDY_CHECKS_FIXITS_HINTEMITTER_H

#include "checks/fixits/FixStyle.h"
#include "checks/fixits/SourceEditor.h"
#include "clang/Basic/Diagnostic.h"
#include <map>
#include <set>
#include <vector>

namespace clang {
class HeaderSearch;
namespace tooling {
struct IncludeStyle;
} // namespace tooling
} // namespace clang

namespace spanner_tidy {

class HintEmitter {
public:
  /// If \p IsSelfContained is true, each fix-it is emitted as if it were the
  /// only one.
  HintEmitter(const clang::SourceManager &Sources,
              const clang::HeaderSearch &Headers, FixStyle Style,
              bool IsSelfContained)
      : Sources(Sources), Headers(Headers), Style(Style),
        IsSelfContained(IsSelfContained) {}

  /// Returns true if the include path has \p Header, and the file of \p Editor
  /// includes it or the style allows it to be added.
  bool canInclude(const SourceEditor &Editor, llvm::StringRef Header) const;
  /// Returns true if canInclude holds for each header that \p Editor needs.
  bool canFindIncludes(const SourceEditor &Editor) const;

  /// Returns the hints for the edits of \p Editor. Returns none if they overlap
  /// an earlier fix-it.
  std::vector<clang::FixItHint> emitHints(const SourceEditor &Editor,
                                          bool ShouldFormat);

private:
  /// Reserves the ranges of \p Edits in \p File. Returns false, and reserves
  /// nothing, if they conflict with an earlier fix-it.
  bool reserveRanges(clang::FileID File,
                     const clang::tooling::Replacements &Edits);
  /// Returns the insertions of the `#include` lines that the file lacks.
  std::vector<clang::tooling::Replacement>
  createIncludeEdits(const SourceEditor &Editor,
                     const clang::tooling::IncludeStyle &IncludeOrder);
  llvm::StringRef getPath(const SourceEditor &Editor) const;

  const clang::SourceManager &Sources;
  const clang::HeaderSearch &Headers;
  const FixStyle Style;
  const bool IsSelfContained;
  std::set<std::pair<clang::FileID, std::string>> AddedIncludes;
  std::map<clang::FileID, std::vector<clang::tooling::Range>> EditedRanges;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_HINTEMITTER_H
