//===--- EditFormatting.h - Merging and formatting of edits -----*- C++ -*-===//
//
// These functions prepare textual edits for a file. They serve both the fix-it
// builder, for the edits of one fix-it, and the driver, for those of many.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_EDITFORMATTING_H
#define SPANNER_TIDY_CHECKS_FIXITS_EDITFORMATTING_H

#include "clang/Format/Format.h"
#include "clang/Tooling/Core/Replacement.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace spanner_tidy {

/// Returns \p Text with the line ending that the file contents \p Code use.
std::string convertLineEndings(llvm::StringRef Text, llvm::StringRef Code);

/// Sorts \p Edits, which belong to one file, and merges those that start at the
/// same offset. Insertions keep their relative order and precede a replacement.
/// At most one edit at each offset may have a nonzero length.
std::vector<clang::tooling::Replacement>
mergeEditsAtSameOffset(std::vector<clang::tooling::Replacement> Edits);

/// Returns \p Edits, merged by \c mergeEditsAtSameOffset, as a set of
/// replacements, or an error if two of them overlap.
llvm::Expected<clang::tooling::Replacements>
combineEdits(std::vector<clang::tooling::Replacement> Edits);

/// Returns \p Edits, extended to format the lines of \p Code that they touch.
/// If \p ShouldCleanUp is true, the result also removes what the edits leave
/// redundant, such as a dangling comma, as clang-tidy does.
llvm::Expected<clang::tooling::Replacements>
formatEdits(llvm::StringRef Code, clang::tooling::Replacements Edits,
            const clang::format::FormatStyle &Style, bool ShouldCleanUp);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_EDITFORMATTING_H
