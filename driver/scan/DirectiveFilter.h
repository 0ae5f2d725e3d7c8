//===--- DirectiveFilter.h - Headers that are included again ----*- C++ -*-===//
//
// A header without an include guard, such as the list of feature macros in
// libstdc++, can account for most of the directives that a scan executes. If a
// group of its directives changed no macro the last time, and no macro that the
// group mentions has changed since, executing it again has no effect.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_DIRECTIVEFILTER_H
#define SPANNER_TIDY_DRIVER_SCAN_DIRECTIVEFILTER_H

#include "driver/scan/SourceInfoCache.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace spanner_tidy::driver {

/// Omits the directives of system headers that cannot change a macro.
class DirectiveFilter : public clang::PPCallbacks {
public:
  DirectiveFilter(clang::Preprocessor &PP, SourceInfoCache &SourceInfos)
      : PP(PP), SourceInfos(SourceInfos) {}

  /// Returns the directives to execute for \p File, which the preprocessor is
  /// about to enter, or std::nullopt if it must be lexed in full.
  std::optional<DirectiveList> selectDirectives(CachedFile &File);

  /// Returns false if a directive was omitted that might have had an effect.
  /// That requires undefining the include guard of another header.
  bool isExact() const { return IsExact; }

  void LexedFileChanged(clang::FileID, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation) override;

private:
  /// The definition of each of Header::Names, or null if it has none.
  using MacroSnapshot = std::vector<const clang::MacroInfo *>;

  struct Header {
    /// Whether it has been entered before, as a system header.
    bool IsRepeated = false;
    bool IsOpen = false;
    /// Whether the snapshots describe all effects of the latest inclusion.
    bool HasSnapshots = false;
    /// DirectiveGroups::Names, followed by the identifiers in their expansions.
    llvm::SetVector<const clang::IdentifierInfo *> Names;
    /// The identifiers in those expansions, on which any group may depend.
    llvm::SmallPtrSet<const clang::IdentifierInfo *, 8> ExpandedNames;
    MacroSnapshot AtEntry, AtExit;
    /// The directives of the latest inclusion, or none if that had them all.
    std::vector<clang::dependency_directives_scan::Directive> Selected;
  };

  MacroSnapshot takeSnapshot(const Header &State) const;
  bool addExpandedNames(Header &State, const DirectiveGroups &Groups) const;
  std::optional<llvm::BitVector>
  findActiveGroups(const Header &State, const DirectiveGroups &Groups,
                   const MacroSnapshot &Current) const;

  clang::Preprocessor &PP;
  SourceInfoCache &SourceInfos;
  std::map<const CachedFile *, Header> Headers;
  /// The header of the latest call of selectDirectives, until it is entered.
  Header *PendingHeader = nullptr;
  /// An element is null if it is no file, or is already further down.
  llvm::SmallVector<Header *> IncludeStack;
  bool IsExact = true;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_DIRECTIVEFILTER_H
