//===--- HeaderVariantTracker.h - Macros in user files ----------*- C++ -*-===//
//
// Follows the preprocessor through the user files of one unit, and records
// which macros are defined where each of them references an identifier. That
// tells whether a header has the same meaning in two units.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_HEADERVARIANTTRACKER_H
#define SPANNER_TIDY_DRIVER_SCAN_HEADERVARIANTTRACKER_H

#include "driver/scan/MacroHasher.h"
#include "driver/scan/ScanResult.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class IdentifierInfo;
} // namespace clang

namespace spanner_tidy::driver {

/// Files are identified by Dependency::StateDigest. An offset is in the user
/// file that was entered last and has not been exited.
class HeaderVariantTracker {
public:
  /// The tracker fills in Headers and MacrosDefinedAfterUse of \p Result.
  HeaderVariantTracker(clang::Preprocessor &PP, ScanResult &Result)
      : PP(PP), Result(Result), Hasher(PP) {}

  /// Returns true if user files may have referenced \p Name so far.
  bool isReferenced(IdentifierHash Name) const {
    return ReferencedNames.contains(Name);
  }

  /// Records that \p Name, whose hash is \p Hash, may be a macro from now on.
  void addMacroName(IdentifierHash Hash, const clang::IdentifierInfo &Name) {
    MacroNames.try_emplace(Hash, &Name);
  }

  /// \p Identifiers must outlive the tracker.
  void enterUserFile(uint64_t File, const IdentifierIndex &Identifiers);
  void exitUserFile(bool HasIncludeGuard, bool UsesSpanner);
  /// Handles the #include at \p Offset, before \p File is entered or skipped.
  void handleInclude(uint32_t Offset, uint64_t File);
  /// Handles an #include of \p File that its include guard makes empty.
  void handleSkippedFile(uint64_t File);
  void handleDefine(uint32_t Offset, IdentifierHash Name);
  void handleUndef(uint32_t Offset) { advanceTo(Offset); }

  /// Completes the result, after the last file has been exited.
  void finalizeResult();

private:
  struct UserFile {
    uint64_t File = 0;
    const IdentifierIndex *Identifiers = nullptr;
    /// The number of Identifiers->EarlyReferences that have been passed.
    size_t PassedCount = 0;
    /// The part of HeaderVariant::Digest that is known so far.
    uint64_t Digest = 0;
    /// The index of the file in ScanResult::Headers.
    size_t HeaderIndex = 0;
    /// Whether the file is also open further down the stack.
    bool IsReentered = false;
    /// Whether brackets enclose the #include that entered the file, or the
    /// latest #include in it.
    bool IsNested = false;
    bool IsLatestIncludeNested = false;
  };

  void advanceTo(uint32_t Offset);
  void addReference(IdentifierHash Name);
  void addToDigest(uint64_t Value);

  clang::Preprocessor &PP;
  ScanResult &Result;
  MacroHasher Hasher;
  std::vector<UserFile> OpenFiles, ExitedFiles;
  llvm::DenseSet<IdentifierHash> ReferencedNames;
  llvm::DenseMap<IdentifierHash, const clang::IdentifierInfo *> MacroNames;
  llvm::DenseMap<uint64_t, uint64_t> DigestsByFile;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_HEADERVARIANTTRACKER_H
