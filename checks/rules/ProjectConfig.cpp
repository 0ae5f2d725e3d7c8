//===--- ProjectConfig.cpp - The project of a source file -----------------===//

#include "checks/rules/ProjectConfig.h"
#include "checks/rules/UnityFile.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;

namespace spanner_tidy {

static Expected<std::shared_ptr<const RuleSet>> loadRules(StringRef Path) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError(Path + ": " + Buffer.getError().message());
  const StringRef Text = (*Buffer)->getBuffer();

  static std::mutex Mutex;
  static StringMap<std::shared_ptr<const RuleSet>> Cache;
  const std::lock_guard<std::mutex> Lock(Mutex);
  std::shared_ptr<const RuleSet> &CachedRules = Cache[Path];
  if (!CachedRules || CachedRules->Source != Text) {
    Expected<RuleSet> Parsed = RuleSet::getBuiltin().extendWith(Text, Path);
    if (!Parsed)
      return Parsed.takeError();
    CachedRules = std::make_shared<const RuleSet>(std::move(*Parsed));
  }
  return CachedRules;
}

/// Returns the source directory of the CMake build in \p BuildDirectory, or "".
static std::string readSourceDirectory(StringRef BuildDirectory) {
  const auto Cache = MemoryBuffer::getFile(BuildDirectory + "/CMakeCache.txt");
  return (Cache ? (*Cache)->getBuffer() : "")
      .split("\nCMAKE_HOME_DIRECTORY:INTERNAL=")
      .second
      .take_until(
          [](char Character) { return Character == '\r' || Character == '\n'; })
      .str();
}

Expected<ProjectConfig>
ProjectConfig::loadForSource(StringRef SourceFile,
                             std::shared_ptr<SourceTree> Tree) {
  constexpr StringRef ConfigFileName = ".spanner-tidy.yaml";
  const std::string Source = getCanonicalPath(SourceFile);
  const StringRef Directory = sys::path::parent_path(Source);
  ProjectConfig Result;
  Result.Tree = std::move(Tree);
  Result.NearestRepository = Result.Tree->findRepository(Directory);
  if (!Result.NearestRepository.empty())
    Result.RepositoryRoot =
        Result.Tree->findSuperproject(Directory).rtrim('/').str() + "/";

  SmallString<128> Path = findAncestorContaining(Directory, ConfigFileName);
  // An error in a dependency's configuration is not the user's to correct.
  if (Path.empty() ||
      Result.Tree->classifyFile(getAbsolutePath(SourceFile), Source) ==
          FileOrigin::Dependency) {
    Result.Rules = {std::shared_ptr<void>(), &RuleSet::getBuiltin()};
    return Result;
  }
  sys::path::append(Path, ConfigFileName);
  if (Error Err = loadRules(Path).moveInto(Result.Rules))
    return Err;
  return Result;
}

Expected<ProjectConfig> ProjectConfig::load(StringRef SourceFile,
                                            std::shared_ptr<SourceTree> Tree) {
  std::optional<ProjectConfig> UnityConfig;
  for (std::string &Source : readUnitySources(SourceFile)) {
    Expected<ProjectConfig> SourceConfig = loadForSource(Source, Tree);
    if (!SourceConfig)
      return SourceConfig.takeError();
    if (!SourceConfig->isUserCode(Source))
      continue;
    if (!UnityConfig)
      UnityConfig = std::move(*SourceConfig);
    else if (SourceConfig->Rules != UnityConfig->Rules &&
             !is_contained(UnityConfig->OtherRules, SourceConfig->Rules))
      UnityConfig->OtherRules.push_back(SourceConfig->Rules);
    UnityConfig->UnitySources.push_back(std::move(Source));
  }
  const std::string Source = getCanonicalPath(SourceFile);
  if (UnityConfig) {
    UnityConfig->UnityFile = Source;
    return std::move(*UnityConfig);
  }

  Expected<ProjectConfig> Result = loadForSource(SourceFile, Tree);
  if (!Result || !Result->RepositoryRoot.empty() ||
      !Result->Rules->Path.empty())
    return Result;
  const StringRef BuildDirectory =
      findAncestorContaining(sys::path::parent_path(Source), "CMakeCache.txt");
  const std::string SourceDirectory =
      BuildDirectory.empty() ? "" : readSourceDirectory(BuildDirectory);
  if (SourceDirectory.empty())
    return Result;
  Result = loadForSource(SourceDirectory + "/CMakeLists.txt", std::move(Tree));
  if (Result)
    Result->BuildDirectory = BuildDirectory;
  return Result;
}

bool ProjectConfig::isExcluded(StringRef RealPath) const {
  return matchesAny(Rules->ExcludedPaths, RealPath) ||
         any_of(OtherRules, [&](const std::shared_ptr<const RuleSet> &Other) {
           return matchesAny(Other->ExcludedPaths, RealPath);
         });
}

bool ProjectConfig::isUserCode(StringRef File) const {
  return isUserCode(File, getCanonicalPath(File), /*IsSystemHeader=*/false);
}

bool ProjectConfig::isUserCode(StringRef File, StringRef RealPath,
                               bool IsSystemHeader) const {
  if (IsSystemHeader && RepositoryRoot.empty())
    return false;
  if (RealPath == UnityFile || is_contained(UnitySources, RealPath))
    return true;
  const bool IsGenerated = !IsSystemHeader && !BuildDirectory.empty() &&
                           isWithinDirectory(RealPath, BuildDirectory);
  if (!(IsGenerated || RealPath.starts_with(RepositoryRoot)) ||
      isExcluded(RealPath))
    return false;
  const FileOrigin Origin = Tree->classifyFile(getAbsolutePath(File), RealPath);
  if (!IsSystemHeader)
    return Origin != FileOrigin::Dependency;
  // Build systems pass the project's own directories with -isystem too. The SDK
  // is third-party even if it is committed, and so is another submodule.
  return Origin == FileOrigin::Repository &&
         !RealPath.substr(RepositoryRoot.size() - 1)
              .contains("/google/cloud/") &&
         isWithinDirectory(
             NearestRepository,
             Tree->findRepository(sys::path::parent_path(RealPath)));
}

uint64_t ProjectConfig::computeDigest() const {
  uint64_t Digest = spanner_tidy::computeDigest(
      Rules->Digest, Rules->Path, RepositoryRoot, NearestRepository,
      BuildDirectory, UnitySources);
  for (const std::shared_ptr<const RuleSet> &Other : OtherRules)
    Digest = spanner_tidy::computeDigest(Digest, Other->Digest, Other->Path);
  return Digest;
}

} // namespace spanner_tidy
