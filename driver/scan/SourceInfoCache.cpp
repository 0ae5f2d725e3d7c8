//===--- SourceInfoCache.cpp - Per-file results of the scanner ------------===//

#include "driver/scan/SourceInfoCache.h"

namespace spanner_tidy::driver {

std::optional<DirectiveList> SourceInfoCache::getDirectives(CachedFile &File) {
  const auto [It, IsNew] = DirectivesByFile.try_emplace(&File);
  ScannedDirectives &Scanned = It->second;
  if (const llvm::MemoryBuffer *Buffer =
          IsNew ? Files.getBuffer(File) : nullptr)
    Scanned.IsValid = !clang::scanSourceForDependencyDirectives(
        Buffer->getBuffer(), Scanned.Tokens, Scanned.Directives);
  if (!Scanned.IsValid)
    return std::nullopt;
  return DirectiveList(Scanned.Directives);
}

const DirectiveGroups *SourceInfoCache::getDirectiveGroups(CachedFile &File) {
  const auto [It, IsNew] = GroupsByFile.try_emplace(&File);
  std::optional<DirectiveGroups> &Groups = It->second;
  if (IsNew)
    Groups = groupDirectives(DirectivesByFile.at(&File).Directives,
                             Files.getBuffer(File)->getBuffer());
  return Groups ? &*Groups : nullptr;
}

const SourceInfo &SourceInfoCache::getSourceInfo(CachedFile &File,
                                                 bool IsSystemHeader,
                                                 const FileSettings &Settings) {
  const auto [It, IsNew] =
      SourceInfos.try_emplace({&File, IsSystemHeader, Settings.ModuleDigest});
  SourceInfo &Info = It->second;
  if (!IsNew)
    return Info;
  const RuleSet &Rules = Settings.Config.getRules();
  Info.IsUserCode =
      Settings.Config.isUserCode(File.Path, File.RealPath, IsSystemHeader);
  Info.UsesSpanner =
      Rules.isSpannerHeader(File.Path) || Rules.isSpannerHeader(File.RealPath);
  if (const llvm::MemoryBuffer *Buffer =
          Info.IsUserCode ? Files.getBuffer(File) : nullptr) {
    Info.UsesSpanner |= containsMatchingIdentifier(Buffer->getBuffer(),
                                                   Rules.getSeedIdentifiers());
    Info.Identifiers = indexIdentifiers(Buffer->getBuffer());
  }
  return Info;
}

} // namespace spanner_tidy::driver
