//===--- FileSettings.h - The configuration of a source file ----*- C++ -*-===//
//
// Combines the rules from .spanner-tidy.yaml, the options from .clang-tidy and
// the value of --checks into the settings for one source file.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_FILESETTINGS_H
#define SPANNER_TIDY_DRIVER_COMPILATION_FILESETTINGS_H

#include "checks/diagnostics/CheckId.h"
#include "checks/rules/ProjectConfig.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <memory>

namespace spanner_tidy::driver {

struct FileSettings {
  ProjectConfig Config;
  /// Its Checks option lists exactly EnabledChecks.
  clang::tidy::ClangTidyOptions TidyOptions;
  std::vector<CheckId> EnabledChecks;
  /// Changes whenever the IR of an unchanged file might.
  uint64_t ModuleDigest = 0;
  /// Changes whenever the diagnostics for an unchanged finding might.
  uint64_t DiagnosticDigest = 0;

  bool isCheckEnabled(CheckId Check) const {
    return llvm::is_contained(EnabledChecks, Check);
  }
};

class SettingsReader {
public:
  /// \p RequestedGlobs is the value of --checks. It is an error if one of its
  /// globs matches no check.
  static llvm::Expected<SettingsReader> create(llvm::StringRef RequestedGlobs);

  /// The files of one directory share one result, except for unity files.
  llvm::Expected<std::shared_ptr<const FileSettings>>
  getSettings(llvm::StringRef File);
  /// The same, for a caller that has the canonical path of \p File.
  llvm::Expected<std::shared_ptr<const FileSettings>>
  getSettings(llvm::StringRef File, llvm::StringRef CanonicalFile);

private:
  struct CacheKey {
    /// The directory as it is spelled, or the path of a unity file.
    std::string SpelledPath;
    std::string CanonicalDirectory;
    bool IsDependency = false;

    auto operator<=>(const CacheKey &) const = default;
  };

  explicit SettingsReader(llvm::StringRef RequestedGlobs)
      : RequestedGlobs(RequestedGlobs) {}

  llvm::Expected<FileSettings> readSettings(llvm::StringRef File,
                                            bool IsDependency);

  std::string RequestedGlobs;
  std::shared_ptr<SourceTree> Tree = std::make_shared<SourceTree>();
  /// The result of selectChecks for each value of the option Checks.
  std::map<std::string, std::vector<CheckId>> ChecksByGlobs;
  std::map<CacheKey, std::shared_ptr<const FileSettings>> Cache;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_FILESETTINGS_H
