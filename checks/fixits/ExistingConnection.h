//===--- ExistingConnection.h - Uses a connection in scope ------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_EXISTINGCONNECTION_H
#define SPANNER_TIDY_CHECKS_FIXITS_EXISTINGCONNECTION_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Replaces the factory call \p Call with the only connection or client that
/// the function already has: a parameter, a capture, a member or a global. Its
/// database is not proven to be that of \p Call, so this adds an assumption.
/// \returns false, without editing, if there is none that is likely to fit.
bool useExistingConnection(const FixContext &Context, const clang::Expr &Call);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_EXISTINGCONNECTION_H
