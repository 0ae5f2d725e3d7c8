//===--- ReleaseRequests.h - Wrappers around a release ----------*- C++ -*-===//
//
// A function that receives a complete Commit, Rollback or DeleteSession request
// and sends it is a part of the transport. It may fail before it sends, for
// example to obtain credentials. Its caller cannot tell that from a failed RPC,
// which counts as a release, so the resource is not reported as leaked.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_RELEASEREQUESTS_H
#define SPANNER_TIDY_CHECKS_MODELS_RELEASEREQUESTS_H

#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/Footprint.h"

namespace spanner_tidy {

/// If the current call has failed in \p Result, suppresses the leak of each
/// resource that only a release request passes to it, and that another outcome
/// of \p CalleeSummary releases.
void checkFailedRelease(const ExecutionContext &Context,
                        const Summary &CalleeSummary, const Footprint &Call,
                        ProgramState &Result);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_RELEASEREQUESTS_H
