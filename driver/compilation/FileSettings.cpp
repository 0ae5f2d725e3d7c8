//===--- FileSettings.cpp - The configuration of a source file ------------===//

#include "driver/compilation/FileSettings.h"
#include "checks/rules/UnityFile.h"
#include "checks/support/Paths.h"
#include "checks/support/Serialization.h"
#include "driver/compilation/CheckSelection.h"
#include "driver/compilation/TidyOptionsReader.h"
#include "driver/support/Files.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

using clang::tidy::ClangTidyOptions;
using llvm::StringRef;
namespace path = llvm::sys::path;

/// Returns a digest of every file that may define the format style of \p File.
static uint64_t computeFormatStyleDigest(StringRef File) {
  uint64_t Digest = 0;
  for (StringRef Directory = path::parent_path(File); !Directory.empty();
       Directory = path::parent_path(Directory))
    for (const StringRef Name : {".clang-format", "_clang-format"})
      if (const auto Buffer = llvm::expectedToOptional(
              readFile(getAbsolutePath(Name, Directory))))
        Digest = computeDigest(Digest, Directory, (*Buffer)->getBuffer());
  return Digest;
}

llvm::Expected<SettingsReader>
SettingsReader::create(StringRef RequestedGlobs) {
  for (const StringRef Glob : splitGlobs(RequestedGlobs))
    if (!matchesAnyCheck(Glob))
      return makeUnknownCheckError("--checks", Glob);
  return SettingsReader(RequestedGlobs);
}

llvm::Expected<FileSettings> SettingsReader::readSettings(StringRef File,
                                                          bool IsDependency) {
  llvm::Expected<ProjectConfig> Config = ProjectConfig::load(File, Tree);
  if (!Config)
    return Config.takeError();
  const bool HasUnitySources = !Config->getUnitySources().empty();
  const std::string SourceFile =
      HasUnitySources ? Config->getUnitySources().front() : File.str();
  // The user cannot correct an error in the .clang-tidy of a dependency.
  llvm::Expected<ClangTidyOptions> TidyOptions =
      IsDependency && !HasUnitySources ? ClangTidyOptions::getDefaults()
                                       : readTidyOptions(SourceFile);
  if (!TidyOptions)
    return TidyOptions.takeError();

  const auto [Entry, IsNew] =
      ChecksByGlobs.try_emplace(TidyOptions->Checks.value_or(""));
  std::vector<CheckId> &EnabledChecks = Entry->second;
  if (IsNew)
    EnabledChecks = selectChecks(Entry->first, RequestedGlobs);
  TidyOptions->Checks = "-*," + joinCheckNames(EnabledChecks, ",");
  // Findings occur only in user code, which may be included through -isystem.
  TidyOptions->SystemHeaders = true;
  const uint64_t ModuleDigest = Config->computeDigest();
  const uint64_t DiagnosticDigest = computeDigest(
      configurationAsText(*TidyOptions), computeFormatStyleDigest(SourceFile));
  return FileSettings{.Config = std::move(*Config),
                      .TidyOptions = std::move(*TidyOptions),
                      .EnabledChecks = EnabledChecks,
                      .ModuleDigest = ModuleDigest,
                      .DiagnosticDigest = DiagnosticDigest};
}

llvm::Expected<std::shared_ptr<const FileSettings>>
SettingsReader::getSettings(StringRef File) {
  return getSettings(File, getCanonicalPath(File));
}

llvm::Expected<std::shared_ptr<const FileSettings>>
SettingsReader::getSettings(StringRef File, StringRef CanonicalFile) {
  const bool IsDependency =
      Tree->classifyFile(File, CanonicalFile) == FileOrigin::Dependency;
  const bool IsUnityFile = !readUnitySources(CanonicalFile).empty();
  std::shared_ptr<const FileSettings> &CachedSettings = Cache[{
      .SpelledPath = (IsUnityFile ? File : path::parent_path(File)).str(),
      .CanonicalDirectory = path::parent_path(CanonicalFile).str(),
      .IsDependency = IsDependency}];
  if (!CachedSettings) {
    llvm::Expected<FileSettings> Settings = readSettings(File, IsDependency);
    if (!Settings)
      return Settings.takeError();
    CachedSettings = std::make_shared<const FileSettings>(std::move(*Settings));
  }
  return CachedSettings;
}

} // namespace spanner_tidy::driver
