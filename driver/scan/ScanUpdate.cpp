//===--- ScanUpdate.cpp - Reusing a scan after an edit --------------------===//

#include "driver/scan/ScanUpdate.h"
#include "driver/scan/RecordingFileSystem.h"

namespace spanner_tidy::driver {

/// Returns true if the preprocessor sees no difference between the two files.
static bool isSameForPreprocessor(const Dependency &Old, const Dependency &New,
                                  llvm::ArrayRef<IdentifierHash> MacroNames) {
  const auto IsNewMacroUse = [&](IdentifierHash Name) {
    return std::ranges::binary_search(MacroNames, Name) &&
           !std::ranges::binary_search(Old.Identifiers.Referenced, Name);
  };
  return Old.RealPath == New.RealPath && Old.DirectiveDigest != 0 &&
         Old.DirectiveDigest == New.DirectiveDigest &&
         llvm::none_of(New.Identifiers.Referenced, IsNewMacroUse);
}

bool tryUpdateScan(ScanResult &Scan, const TranslationUnit &Unit,
                   DependencyId EditedId,
                   llvm::ArrayRef<IdentifierHash> MacroNames, FileCache &Files,
                   DependencyTable &Dependencies) {
  CachedFile &File = Files.getFile(Dependencies[EditedId].Path);
  const llvm::MemoryBuffer *Buffer = Files.getBuffer(File);
  if (!Scan.IsComplete || !Buffer || File.RealPath != Unit.File ||
      Dependencies[EditedId].Kind != DependencyKind::UserFile)
    return false;
  const auto FileSystem = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(Files);
  FileSystem->recordAccess(File, DependencyKind::UserFile);
  const DependencyId NewId =
      FileSystem->internDependencies(Dependencies).front();
  const Dependency &Old = Dependencies[EditedId];
  const Dependency &New = Dependencies[NewId];
  if (!isSameForPreprocessor(Old, New, MacroNames))
    return false;

  std::ranges::replace(Scan.Dependencies, EditedId, NewId);
  Scan.DependencyDigest += New.computeKey() - Old.computeKey();
  Scan.UsesSpanner |= containsMatchingIdentifier(
      Buffer->getBuffer(),
      Unit.Settings->Config.getRules().getSeedIdentifiers());
  return true;
}

} // namespace spanner_tidy::driver
