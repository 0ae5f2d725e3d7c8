//===--- SourceInfoCache.h - Per-file results of the scanner ----*- C++ -*-===//
//
// Caches what the scanner derives from the content of each file, so that it is
// computed once for all units that include the file.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_SOURCEINFOCACHE_H
#define SPANNER_TIDY_DRIVER_SCAN_SOURCEINFOCACHE_H

#include "driver/compilation/FileSettings.h"
#include "driver/scan/DirectiveGroups.h"
#include "driver/scan/FileCache.h"
#include <map>

namespace spanner_tidy::driver {

struct SourceInfo {
  bool IsUserCode = false;
  /// Whether it is a Spanner header, or user code with a seed identifier.
  bool UsesSpanner = false;
  /// This is empty except for user code.
  IdentifierIndex Identifiers;
};

class SourceInfoCache {
public:
  explicit SourceInfoCache(FileCache &Files) : Files(Files) {}

  FileCache &getFileCache() const { return Files; }

  /// Returns the preprocessor directives of \p File, or std::nullopt if it must
  /// be lexed in full.
  std::optional<DirectiveList> getDirectives(CachedFile &File);

  /// Returns the result of groupDirectives for \p File, or null. Call
  /// getDirectives first.
  const DirectiveGroups *getDirectiveGroups(CachedFile &File);

  /// Classifies \p File for a unit that has \p Settings.
  const SourceInfo &getSourceInfo(CachedFile &File, bool IsSystemHeader,
                                  const FileSettings &Settings);

  /// Records that \p Name is or was a macro in some unit.
  void addMacroName(IdentifierHash Name) {
    if (MacroNames.insert(Name).second)
      NewMacroNames.push_back(Name);
  }
  /// Returns the names that were first recorded since the previous call.
  std::vector<IdentifierHash> takeNewMacroNames() {
    return std::exchange(NewMacroNames, {});
  }

private:
  struct ScannedDirectives {
    /// The storage that Directives refers to.
    llvm::SmallVector<clang::dependency_directives_scan::Token, 0> Tokens;
    llvm::SmallVector<clang::dependency_directives_scan::Directive, 0>
        Directives;
    bool IsValid = false;
  };

  /// The file, whether it is a system header, and FileSettings::ModuleDigest.
  using SourceInfoKey = std::tuple<const CachedFile *, bool, uint64_t>;

  FileCache &Files;
  std::map<const CachedFile *, ScannedDirectives> DirectivesByFile;
  std::map<const CachedFile *, std::optional<DirectiveGroups>> GroupsByFile;
  std::map<SourceInfoKey, SourceInfo> SourceInfos;
  llvm::DenseSet<IdentifierHash> MacroNames;
  std::vector<IdentifierHash> NewMacroNames;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_SOURCEINFOCACHE_H
