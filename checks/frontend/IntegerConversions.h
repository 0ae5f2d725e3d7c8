//===--- IntegerConversions.h - Wrapping and truncation ---------*- C++ -*-===//
//
// The integers of the IR are signed and never wrap. These functions emit the
// instructions that keep a value within the range of its C++ type.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_INTEGERCONVERSIONS_H
#define SPANNER_TIDY_CHECKS_FRONTEND_INTEGERCONVERSIONS_H

#include "checks/frontend/IRBuilder.h"
#include "clang/AST/Expr.h"

namespace spanner_tidy {

/// Returns the result of the integral conversion \p Cast for \p Operand.
ExprValue emitIntegralCast(IRBuilder &Builder, const clang::CastExpr &Cast,
                           const ExprValue &Operand);

/// Converts \p Result, which \p Operator has just computed, to \p Type if that
/// type wraps around on overflow.
void emitWraparound(IRBuilder &Builder, const ir::AccessPath &Result,
                    clang::QualType Type, ir::BinaryOperator Operator);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_INTEGERCONVERSIONS_H
