//===--- ScanCallbacks.h - Observing the preprocessor -----------*- C++ -*-===//
//
// Fills in a ScanResult from the files that the preprocessor enters and from
// the macros that user files and third-party files define and use.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_SCANCALLBACKS_H
#define SPANNER_TIDY_DRIVER_SCAN_SCANCALLBACKS_H

#include "driver/scan/HeaderVariantTracker.h"
#include "driver/scan/RecordingFileSystem.h"
#include "driver/scan/ScanResult.h"
#include "driver/scan/SourceInfoCache.h"
#include "clang/Lex/PPCallbacks.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace spanner_tidy::driver {

class ScanCallbacks : public clang::PPCallbacks {
public:
  ScanCallbacks(clang::Preprocessor &PP, RecordingFileSystem &FileSystem,
                SourceInfoCache &SourceInfos, const FileSettings &Settings,
                ScanResult &Result)
      : PP(PP), FileSystem(FileSystem), SourceInfos(SourceInfos),
        Settings(Settings), Result(Result), Variants(PP, Result) {}

  /// Completes the result. Call it once, at the end of the main file.
  void finalizeResult();

  void InclusionDirective(clang::SourceLocation HashLoc,
                          const clang::Token &Keyword, llvm::StringRef Name,
                          bool IsAngled, clang::CharSourceRange,
                          clang::OptionalFileEntryRef File,
                          llvm::StringRef SearchPath, llvm::StringRef,
                          const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void LexedFileChanged(clang::FileID Id, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        clang::SourceLocation) override;
  void FileSkipped(const clang::FileEntryRef &File, const clang::Token &,
                   clang::SrcMgr::CharacteristicKind) override;
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *Directive) override;
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override;

  void MacroExpands(const clang::Token &Name,
                    const clang::MacroDefinition &Macro, clang::SourceRange,
                    const clang::MacroArgs *) override {
    recordMacroUse(Name, Macro);
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &Macro,
               clang::SourceRange) override {
    recordMacroUse(Name, Macro);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &Macro) override {
    recordMacroUse(Name, Macro);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &Macro) override {
    recordMacroUse(Name, Macro);
  }

private:
  struct IncludeFrame {
    /// This is null for the predefined macros and the command line.
    const CachedFile *File = nullptr;
    clang::OptionalFileEntryRef Entry;
    bool IsUserCode = false;
    /// See HeaderVariant::UsesSpanner.
    bool UsesSpanner = false;
  };

  enum class MacroSource : uint8_t { UserFile, CommandLine };

  bool isInUserFile() const;
  bool isInThirdPartyFile() const;
  uint32_t getFileOffset(clang::SourceLocation Loc) const;
  uint64_t computeStateDigest(clang::FileEntryRef Entry);
  void enterFile(clang::FileEntryRef Entry, bool IsSystemHeader);
  void exitFile();
  std::string getIncludeOperand(const CachedFile &File) const;
  void recordMacroUse(const clang::Token &Name,
                      const clang::MacroDefinition &Macro);
  uint64_t getMacroOrigin(const clang::MacroInfo &Macro);

  clang::Preprocessor &PP;
  RecordingFileSystem &FileSystem;
  SourceInfoCache &SourceInfos;
  const FileSettings &Settings;
  ScanResult &Result;
  HeaderVariantTracker Variants;

  llvm::SmallVector<IncludeFrame> IncludeStack;
  /// The name in the latest #include, if it was found on the search path.
  std::string PendingIncludeName;
  bool IsPendingIncludeAngled = false;
  /// The third-party files that no third-party file included, each with the
  /// operand for an #include.
  std::vector<std::pair<clang::FileEntryRef, std::string>> DirectIncludes;
  /// The exited files for which IncludeFrame::UsesSpanner was set.
  llvm::DenseSet<const clang::FileEntry *> FilesUsingSpanner;
  /// The macros that user files have changed since the last third-party file.
  std::vector<IdentifierHash> ChangedMacros;
  /// The macros that neither the compiler nor a third-party file defines.
  llvm::DenseMap<const clang::MacroInfo *, MacroSource> UserMacros;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_SCANCALLBACKS_H
