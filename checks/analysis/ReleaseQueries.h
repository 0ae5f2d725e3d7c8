//===--- ReleaseQueries.h - Control flow around releases --------*- C++ -*-===//
//
// Path-insensitive queries about where a resource is released or destroyed.
// They cover paths that the symbolic executor prunes or does not model.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_RELEASEQUERIES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_RELEASEQUERIES_H

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"

namespace spanner_tidy {

/// Returns true if \p Point destroys a named variable, and not a temporary.
bool destroysNamedVariable(ProgramPoint Point);

/// Returns true if \p Point creates an object whose destruction runs code.
bool createsScopeGuard(ProgramPoint Point);

/// Returns true if an instruction of \p Function that is not in
/// \p ReachedInstructions may release a resource, directly or through a call.
bool mayReleaseInUnreachedCode(const Program &Prog, const CallGraph &Calls,
                               const LinkedFunction &Function,
                               const llvm::BitVector &ReachedInstructions);

/// Returns true if a path leads from the block of one of \p Releases to the
/// block of \p Point without passing through the block of \p Acquisition. All
/// points are in one function.
bool isReachableFromRelease(const Program &Prog, ProgramPoint Point,
                            ProgramPoint Acquisition,
                            llvm::ArrayRef<ProgramPoint> Releases);

/// Returns true if the first call of \p Trace reaches the endpoint of \p Trace
/// whenever it returns.
bool alwaysReachesEndpoint(const Program &Prog, const CallTrace &Trace);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_RELEASEQUERIES_H
