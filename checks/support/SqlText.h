//===--- SqlText.h - The kind of an SQL statement ---------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_SQLTEXT_H
#define SPANNER_TIDY_CHECKS_SUPPORT_SQLTEXT_H

#include "llvm/ADT/StringRef.h"

namespace spanner_tidy {

/// Returns \p Sql without its leading whitespace, comments and statement hints.
llvm::StringRef skipCommentsAndHints(llvm::StringRef Sql);

/// Returns true if \p Sql, which may be only a prefix of a statement, is an
/// INSERT, an UPDATE or a DELETE.
bool isDml(llvm::StringRef Sql);

/// Returns true if \p Sql is an UPDATE that evidently changes a row again each
/// time that it is applied, as `SET x = x + 1` does.
bool isNonIdempotentDml(llvm::StringRef Sql);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SUPPORT_SQLTEXT_H
