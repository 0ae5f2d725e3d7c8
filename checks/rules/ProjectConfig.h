//===--- ProjectConfig.h - The project of a source file ---------*- C++ -*-===//
//
// Finds the rules that apply to a source file, and decides which files are user
// code and which belong to libraries.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_RULES_PROJECTCONFIG_H
#define SPANNER_TIDY_CHECKS_RULES_PROJECTCONFIG_H

#include "checks/rules/RuleSet.h"
#include "checks/rules/SourceTree.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>
#include <vector>

namespace spanner_tidy {

/// An instance must not be used by several threads at once.
class ProjectConfig {
public:
  /// Reads the nearest .spanner-tidy.yaml above \p SourceFile, if there is one.
  ///
  /// A unity file belongs to the project of the sources that it includes, and a
  /// source in an out-of-tree CMake build to that of the source directory.
  /// Passing the same \p Tree for many files shares their file system queries.
  /// This function is thread-safe, and parses a configuration again only if its
  /// text has changed.
  static llvm::Expected<ProjectConfig>
  load(llvm::StringRef SourceFile,
       std::shared_ptr<SourceTree> Tree = std::make_shared<SourceTree>());

  const RuleSet &getRules() const { return *Rules; }
  /// Returns the root of the source file's repository or superproject, with a
  /// trailing separator. It is empty if there is no repository.
  llvm::StringRef getRepositoryRoot() const { return RepositoryRoot; }

  /// For a unity file, returns the user sources that it includes, in order.
  llvm::ArrayRef<std::string> getUnitySources() const { return UnitySources; }
  /// Returns true if some unity sources have another .spanner-tidy.yaml than
  /// the first. Of such a configuration, only `exclude` is applied.
  bool hasMixedConfigurations() const { return !OtherRules.empty(); }

  /// Returns true if \p File is user code: its function bodies are analyzed,
  /// and it is reported on and edited. \p File should be spelled as the build
  /// spells it, with symbolic links unresolved.
  bool isUserCode(llvm::StringRef File) const;
  /// The same, for a caller that has the canonical path \p RealPath of \p File.
  /// \p IsSystemHeader says whether the compiler treats it as a system header.
  bool isUserCode(llvm::StringRef File, llvm::StringRef RealPath,
                  bool IsSystemHeader) const;

  /// Returns a hash of the rules and of all that isUserCode depends on.
  uint64_t computeDigest() const;

private:
  /// Like load, but without the cases of unity files and build directories.
  static llvm::Expected<ProjectConfig>
  loadForSource(llvm::StringRef SourceFile, std::shared_ptr<SourceTree> Tree);
  bool isExcluded(llvm::StringRef RealPath) const;

  std::shared_ptr<const RuleSet> Rules;
  std::shared_ptr<SourceTree> Tree;
  std::string RepositoryRoot;
  /// The nearest repository, which differs from RepositoryRoot in a submodule.
  std::string NearestRepository;
  /// The build directory of a source that is generated outside the repository.
  std::string BuildDirectory;
  std::string UnityFile;
  std::vector<std::string> UnitySources;
  std::vector<std::shared_ptr<const RuleSet>> OtherRules;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_RULES_PROJECTCONFIG_H
