//===--- IncludeVisibility.h - Uses of unincluded declarations --*- C++ -*-===//
//
// A shared PCH contains more headers than any one unit includes. If user code
// uses a declaration from one of the others, then an overload or a missing
// #include was resolved differently than in the real build.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_INCLUDEVISIBILITY_H
#define SPANNER_TIDY_DRIVER_PARSE_INCLUDEVISIBILITY_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class Decl;
class SourceManager;
} // namespace clang

namespace spanner_tidy::driver {

/// Decides whether a unit that uses a PCH would see a declaration without it.
class IncludeVisibility {
public:
  /// \p IncludedFiles are the real paths of the files that the unit includes.
  IncludeVisibility(const llvm::StringSet<> &IncludedFiles,
                    const clang::SourceManager &Sources)
      : IncludedFiles(IncludedFiles), Sources(Sources) {}

  /// Returns true if some declaration of \p D is outside the PCH, or in a file
  /// that the unit includes.
  bool isIncluded(const clang::Decl &D);

  /// Returns true if isIncluded holds for all that \p UserDecls reference.
  bool usesOnlyIncludedDecls(llvm::ArrayRef<clang::Decl *> UserDecls);

private:
  bool isIncluded(clang::SourceLocation Loc);

  const llvm::StringSet<> &IncludedFiles;
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, bool> IsIncludedByFile;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_INCLUDEVISIBILITY_H
