//===--- HeaderFilter.h - Diagnostics outside the main file -----*- C++ -*-===//
//
// Clang and clang-tidy drop diagnostics and fixes in some files that are user
// code. These functions keep them.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_TIDY_HEADERFILTER_H
#define SPANNER_TIDY_CHECKS_TIDY_HEADERFILTER_H

#include "checks/rules/ProjectConfig.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang/Basic/SourceManager.h"

namespace spanner_tidy {

/// Clang drops the fixes in a system header. If \p Loc, which must be in user
/// code, is in one, this reclassifies the file as an ordinary header unless it
/// has line directives.
void markAsUserHeader(clang::SourceLocation Loc, clang::SourceManager &Sources);

/// clang-tidy treats the sources in a unity file as headers, and a user's
/// header under -isystem as a system header. It drops their diagnostics unless
/// a note is in the main file.
///
/// \returns the location of the #include for such a note if clang-tidy would
/// wrongly drop a diagnostic at \p Loc, and an invalid location otherwise.
clang::SourceLocation findIncludeNoteLocation(
    clang::SourceLocation Loc, const clang::SourceManager &Sources,
    const ProjectConfig &Config, const clang::tidy::ClangTidyOptions &Options);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_TIDY_HEADERFILTER_H
