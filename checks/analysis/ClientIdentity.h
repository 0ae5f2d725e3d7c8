//===--- ClientIdentity.h - Whether two clients are the same ----*- C++ -*-===//
//
// The symbolic executor knows that two clients are the same only if it has
// executed the code that copies them. These queries also find the constructors
// and the callers that it has not executed.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_CLIENTIDENTITY_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_CLIENTIDENTITY_H

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/UseIndex.h"

namespace spanner_tidy {

enum class ClientRelation : uint8_t {
  Unknown,
  /// They are copies of one client, or have one key in one container.
  Same,
  /// They are elements of containers, and their keys may differ.
  DistinctElements,
};

/// Compares the client of a RunTransactionInst, at which \p Request starts,
/// with that of the QueryInst at which it ends.
ClientRelation compareClients(const Program &Prog, const CallGraph &Calls,
                              UseIndex &Uses, DependencyRecorder &Dependencies,
                              const CallTrace &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_CLIENTIDENTITY_H
