//===--- Index.h - The index file -------------------------------*- C++ -*-===//
//
// An index stores the IR of each relevant translation unit of a program, and
// the result of analyzing them. It lets a tool that parses a single file, such
// as clangd, report whole-program findings: the stored IR of that file is
// replaced with the current one.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_INDEX_INDEX_H
#define SPANNER_TIDY_CHECKS_INDEX_INDEX_H

#include "checks/diagnostics/AnalysisResult.h"
#include "checks/index/ModuleComponents.h"
#include "checks/ir/Module.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>
#include <vector>

namespace spanner_tidy {

/// Identifies the content that a project file had when it was parsed.
struct SourceVersion {
  std::string File;
  uint64_t Digest = 0; ///< The xxh3 hash of its bytes.

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.File, Self.Digest);
  }
};

/// One translation unit. Paths are canonical, or relative to the working
/// directory of the process that reads the index.
struct IndexEntry {
  std::string SerializedModule;
  /// The main file, followed by the project headers that it includes.
  std::vector<SourceVersion> Sources;
  /// The digest of the rule set with which the module was built.
  uint64_t RulesDigest = 0;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.SerializedModule, Self.Sources, Self.RulesDigest);
  }
};

/// Returns the content of an index file. It does not depend on the order of
/// \p Entries.
std::string serializeIndex(std::vector<const IndexEntry *> Entries,
                           const AnalysisResult &Result);

class Index {
public:
  /// Selects how entries are validated before they are used.
  enum class Validation : uint8_t {
    /// An entry is used only if its source files and its rules are unchanged.
    CheckSources,
    /// As CheckSources. In addition, the current module lacks the bodies of
    /// functions in headers, so they are taken from the index.
    CheckSourcesAndRestoreHeaders,
    /// A build system guarantees that the entries are current. Their source
    /// files may be absent.
    None,
  };

  /// Returns an error if \p Bytes is not a well-formed index of this version.
  static llvm::Expected<Index> parse(llvm::StringRef Bytes);

  /// Returns the index at \p Path, which is parsed again only after the file
  /// has changed. An error names the file. This function is thread-safe.
  static llvm::Expected<std::shared_ptr<const Index>>
  load(llvm::StringRef Path);

  /// Returns the findings and the incomplete functions that the translation
  /// unit of \p CurrentModule must report.
  AnalysisResult analyzeModule(const ir::Module &CurrentModule,
                               Validation Mode) const;

  /// Returns true if \p File has nothing to report and is unchanged since it
  /// was indexed.
  bool isKnownClean(llvm::StringRef File) const;

  /// Returns a digest of all that analyzeModule reads with CheckSources: the
  /// content of the index, and which of its entries are still valid.
  uint64_t computeStateDigest() const;

private:
  struct IndexedUnit {
    ir::Module Module;
    std::vector<SourceVersion> Sources;
    uint64_t RulesDigest = 0;
  };

  uint64_t ContentDigest = 0;
  std::vector<IndexedUnit> Units;
  ModuleComponents Components;
  AnalysisResult StoredResult;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_INDEX_INDEX_H
