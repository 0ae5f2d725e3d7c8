//===--- UserCode.h - Classification of files as user code ------*- C++ -*-===//
//
// User code is the code that is analyzed, reported and edited. All other code
// is third-party code, which only rules describe. This file applies the
// project's classification of paths to Clang's source locations.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_USERCODE_H
#define SPANNER_TIDY_CHECKS_FRONTEND_USERCODE_H

#include "checks/rules/ProjectConfig.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseMap.h"
#include <cstdint>
#include <string>

namespace spanner_tidy {

/// Decides whether source locations are in user code, and caches the result for
/// each file.
class UserCodeFilter {
public:
  /// The treatment of locations that are loaded from a precompiled header.
  enum class PCHPolicy : uint8_t {
    /// They are classified by their file. An editor's preamble has user code.
    Classify,
    /// They are third-party code. This avoids deserializing their file entries.
    AssumeThirdParty,
  };

  /// If \p Config is null, no location is in user code.
  UserCodeFilter(const clang::SourceManager &Sources,
                 const ProjectConfig *Config,
                 PCHPolicy Policy = PCHPolicy::Classify)
      : Sources(Sources), Config(Config), Policy(Policy) {}

  /// Returns true if the expansion location of \p Loc is in user code.
  bool contains(clang::SourceLocation Loc);

private:
  bool isUserFile(clang::FileID File) const;

  const clang::SourceManager &Sources;
  const ProjectConfig *Config;
  PCHPolicy Policy;
  llvm::DenseMap<clang::FileID, bool> IsUserFileCache;
};

/// Returns the absolute path of \p File with symbolic links unresolved. A
/// buffer that is not a file yields the working directory.
std::string getAbsolutePath(clang::FileID File,
                            const clang::SourceManager &Sources);

/// Like getAbsolutePath, but resolves symbolic links. The file manager caches
/// the result.
std::string getCanonicalPath(clang::FileID File,
                             const clang::SourceManager &Sources);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_USERCODE_H
