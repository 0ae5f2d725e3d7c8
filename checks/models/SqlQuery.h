//===--- SqlQuery.h - Classification of literal SQL -------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_SQLQUERY_H
#define SPANNER_TIDY_CHECKS_MODELS_SQLQUERY_H

#include "llvm/ADT/StringRef.h"

namespace spanner_tidy {

/// Returns true if \p Sql is a query of a table that has no filter, no limit
/// and no aggregate.
bool selectsWholeTable(llvm::StringRef Sql);

/// Returns true if \p Sql is a query of a table that has no aggregate, and so
/// may have no rows.
bool maySelectNoRows(llvm::StringRef Sql);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_SQLQUERY_H
