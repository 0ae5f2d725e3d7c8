//===--- Quantities.h - Sizes and durations ---------------------*- C++ -*-===//
//
// The IR has only untyped integers. These functions recognize the expressions
// whose integer values have a particular meaning.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_QUANTITIES_H
#define SPANNER_TIDY_CHECKS_FRONTEND_QUANTITIES_H

#include "checks/frontend/RuleMatcher.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"
#include <cstdint>
#include <optional>

namespace spanner_tidy {

/// Returns true if \p Call returns an integer, and the name of its callee marks
/// that as a size, as in `Rows.size()` or `Response.rows_size()`.
bool returnsSize(const clang::CallExpr &Call, const RuleSet &Rules);

/// Returns true if \p E is assumed not to be negative: it is unsigned before or
/// after its conversions, or is a size, or is a local variable that is
/// initialized with such a value.
bool isNonNegative(const clang::Expr &E, const RuleSet &Rules);

/// Returns the variables and fields to which \p Root applies `--`.
llvm::DenseSet<const clang::ValueDecl *>
findCountdowns(const clang::Stmt &Root);

/// Returns the length of \p E in seconds, rounded up, if \p E is a constant
/// duration. That number is the value of a duration in the IR.
std::optional<int64_t> evaluateSeconds(const clang::Expr &E,
                                       RuleMatcher &Rules);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_QUANTITIES_H
