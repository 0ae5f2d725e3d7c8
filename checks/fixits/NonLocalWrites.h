//===--- NonLocalWrites.h - Writes to non-local objects ---------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_NONLOCALWRITES_H
#define SPANNER_TIDY_CHECKS_FIXITS_NONLOCALWRITES_H

#include "checks/fixits/SyntaxIndex.h"

namespace spanner_tidy {

/// Returns true if the effects of \p Call are known, because it runs a visible
/// body of user code or a library function that the rules describe.
bool hasKnownEffects(SyntaxIndex &Index, const CallParts &Call);

/// Returns true unless \p Statements, and all code that they run, provably
/// leave every global, member and pointee unchanged. Synchronizing with another
/// thread counts as a write, since it makes the writes of that thread visible.
bool mayWriteNonLocals(SyntaxIndex &Index,
                       llvm::ArrayRef<const clang::Stmt *> Statements);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_NONLOCALWRITES_H
