//===--- NoLint.h - Queries for NOLINT comments -----------------*- C++ -*-===//
//
// clang-tidy applies NOLINT comments after a check has reported a diagnostic.
// The Spanner checks must know earlier, so that they build no fix for a
// suppressed finding.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_TIDY_NOLINT_H
#define SPANNER_TIDY_CHECKS_TIDY_NOLINT_H

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringRef.h"

namespace spanner_tidy {

/// Returns true if a NOLINT comment suppresses \p CheckName at \p Loc.
bool isSuppressedByNoLint(llvm::StringRef CheckName, clang::SourceLocation Loc,
                          const clang::SourceManager &Sources);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_TIDY_NOLINT_H
