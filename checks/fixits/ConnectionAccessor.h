//===--- ConnectionAccessor.h - A static for several calls ------*- C++ -*-===//
//
// An accessor is a function without parameters that returns a static
// connection. Equal calls in several functions share one, since a static in
// each of them would leave several connections to one database.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_CONNECTIONACCESSOR_H
#define SPANNER_TIDY_CHECKS_FIXITS_CONNECTIONACCESSOR_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Replaces \p Call, whose arguments are invariant, with a call of an accessor
/// that the translation unit already has for the same expression.
/// \returns false, without editing, if there is none.
bool callExistingAccessor(const FixContext &Context, const clang::Expr &Call);

/// Replaces \p Call, whose arguments are invariant, with a call of a new
/// accessor. The fix-its of equal calls among \p Peers insert the same text at
/// the same offset, so the accessor is defined once.
/// \returns the calls that share the accessor, or none if nothing was edited.
llvm::SmallVector<const clang::Expr *>
callNewAccessor(const FixContext &Context, const clang::Expr &Call,
                llvm::ArrayRef<SourcePosition> Peers);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_CONNECTIONACCESSOR_H
