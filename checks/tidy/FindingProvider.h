//===--- FindingProvider.h - The source of findings -------------*- C++ -*-===//
//
// The same clang-tidy module runs in clang-tidy, clangd and the driver. These
// hosts know different parts of the program, so each supplies the findings that
// the module reports.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_TIDY_FINDINGPROVIDER_H
#define SPANNER_TIDY_CHECKS_TIDY_FINDINGPROVIDER_H

#include "checks/diagnostics/AnalysisResult.h"
#include "checks/fixits/FixStyle.h"
#include "checks/rules/ProjectConfig.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace spanner_tidy {

/// The value of the check option `Index` with which a file is analyzed alone.
inline constexpr llvm::StringLiteral NoIndex = "none";

/// Returns the path of the index for \p SourceFile in clang-tidy, or "" if
/// there is none. \p IndexOption is the check option `Index`: a path, NoIndex,
/// or empty for the index beside the compilation database.
std::string selectIndex(llvm::StringRef IndexOption,
                        llvm::StringRef SourceFile);

/// The base class has the behavior that the clang-tidy plugin needs.
class FindingProvider {
public:
  virtual ~FindingProvider() = default;

  /// Returns the findings and the incomplete functions to report for \p AST.
  /// This is called once for each translation unit, possibly on several
  /// threads.
  ///
  /// By default, the translation unit is analyzed together with the index that
  /// selectIndex returns for \p IndexOption, or alone if there is none.
  virtual AnalysisResult analyzeTranslationUnit(clang::ASTContext &AST,
                                                const ProjectConfig &Config,
                                                llvm::StringRef IndexOption);

  /// Returns the user definitions that a traversal of the AST omits, because
  /// they or their templates are in a precompiled header.
  virtual llvm::ArrayRef<const clang::NamedDecl *>
  getPrecompiledDefinitions() const {
    return {};
  }

  virtual FixStyle getFixStyle() const { return FixStyle::Best; }

  /// Returns true in clangd. It treats a remark as a note, and takes the title
  /// of a quick fix from the note that has the edits.
  virtual bool isEditor() const { return false; }

  /// Returns the provider of this process.
  static FindingProvider &getInstance();
  /// Installs \p Provider for this process. Call this before any check runs.
  static void setInstance(FindingProvider &Provider);
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_TIDY_FINDINGPROVIDER_H
