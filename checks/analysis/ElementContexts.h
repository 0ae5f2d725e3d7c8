//===--- ElementContexts.h - RPC contexts in containers ---------*- C++ -*-===//
//
// The engine has one value for all elements of a container. This query decides
// whether two RPCs that start with that value have the same element.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_ELEMENTCONTEXTS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_ELEMENTCONTEXTS_H

#include "checks/analysis/UseIndex.h"

namespace spanner_tidy {

/// Returns true if the StartCallInst of \p Second has the context of the one of
/// \p First. The traces start in one function, and the container has not been
/// modified between them.
bool startsWithSameElement(const Program &Prog, UseIndex &Uses,
                           const CallTrace &First, const CallTrace &Second);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_ELEMENTCONTEXTS_H
