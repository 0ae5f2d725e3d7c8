//===--- AddGuard.h - Releases a resource on every path ---------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_ADDGUARD_H
#define SPANNER_TIDY_CHECKS_FIXITS_ADDGUARD_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Declares a scope guard that releases the resource, and disarms the guard
/// wherever the resource is released, returned or stored:
/// \code
///   absl::Cleanup stop_rows = [&] { rows.Stop(); };
/// \endcode
/// A guard that comes too late is moved instead. Where no guard fits, or a
/// smaller edit suffices, the release is inserted before each leak.
bool buildEdits(const FixContext &Context, const AddGuardFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_ADDGUARD_H
