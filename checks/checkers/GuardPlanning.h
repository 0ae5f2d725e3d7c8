//===--- GuardPlanning.h - Whether a scope guard fixes a leak ---*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_GUARDPLANNING_H
#define SPANNER_TIDY_CHECKS_CHECKERS_GUARDPLANNING_H

#include "checks/checkers/AnalysisManager.h"
#include "checks/diagnostics/FixRequest.h"
#include <optional>

namespace spanner_tidy {

/// Returns true if the exit of \p Leak is also reached by a path on which the
/// resource of \p History does not leak.
bool isMixedExit(const Program &Prog, const ResourceHistory &History,
                 const Event &Leak);

/// Returns a request for a scope guard that removes \p Leaks, or nothing if a
/// guard might release the resource too early, or leave a leak.
std::optional<AddGuardFix> planGuard(const AnalysisManager &Analyses,
                                     const ResourceHistory &History,
                                     llvm::ArrayRef<const Event *> Leaks);

/// Returns a request for a destructor that releases the resource of \p History,
/// or nothing unless a constructor acquires it and no destructor releases it.
std::optional<ReleaseInDestructorFix>
planReleaseInDestructor(const AnalysisManager &Analyses,
                        const ResourceHistory &History);

/// Returns a request to borrow the session of \p History from a pool, or
/// nothing unless its function creates it, and no use of it outlives that
/// function.
std::optional<BorrowSessionFix> planBorrowing(const AnalysisManager &Analyses,
                                              const ResourceHistory &History);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_GUARDPLANNING_H
