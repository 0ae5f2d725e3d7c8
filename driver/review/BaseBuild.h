//===--- BaseBuild.h - The translation units of the base commit -*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_BASEBUILD_H
#define SPANNER_TIDY_DRIVER_REVIEW_BASEBUILD_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/review/Checkout.h"
#include "driver/review/GitDiff.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace spanner_tidy::driver {

/// Derives the translation units of the base commit of \p Diff, which is
/// checked out at \p BaseRoot, from those of \p UnitSet. They keep their flags,
/// with paths redirected to \p BaseRoot, and use the configuration files there.
/// \p CheckGlobs is the value of --checks.
///
/// If \p Overlay is not null, the units keep the paths of the working tree
/// instead, and the base versions of generated files are added to it.
llvm::Expected<TranslationUnitSet>
createBaseBuild(const TranslationUnitSet &UnitSet, llvm::StringRef CheckGlobs,
                const GitDiff &Diff, const Checkout &WorkingTree,
                llvm::StringRef BaseRoot, FileOverrides *Overlay);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_BASEBUILD_H
