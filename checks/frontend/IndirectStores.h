//===--- IndirectStores.h - Stores that no path describes -------*- C++ -*-===//
//
// Some stores change a location other than the one that their access path
// names, or store another value than their operand. These functions invalidate
// the numbers that may have changed, so that no feasible path is ruled out.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_INDIRECTSTORES_H
#define SPANNER_TIDY_CHECKS_FRONTEND_INDIRECTSTORES_H

#include "checks/frontend/Environment.h"
#include "clang/AST/ParentMap.h"

namespace spanner_tidy {

/// Invalidates the numbers in the object of \p Type at \p Path. Its pointers
/// and resources stay as they are.
void invalidateNumbers(IRBuilder &Builder, Environment &Env,
                       const ir::AccessPath &Path, clang::QualType Type);

/// Invalidates the other members of \p Object if \p Access names a member of a
/// union, and may modify it.
void invalidateUnionMembers(IRBuilder &Builder, Environment &Env,
                            const clang::MemberExpr &Access,
                            const ir::AccessPath &Object,
                            const clang::ParentMap &Parents);

/// Invalidates the fields that the operator `.*` or `->*` may modify.
void invalidateMemberPointees(IRBuilder &Builder, Environment &Env,
                              const clang::BinaryOperator &Access,
                              const clang::ParentMap &Parents);

/// Invalidates \p Target if it is a bit-field that may have truncated \p
/// Source. That is null for an update such as `+=`.
void invalidateBitField(IRBuilder &Builder, Environment &Env,
                        const clang::Expr &Target, const clang::Expr *Source);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_INDIRECTSTORES_H
