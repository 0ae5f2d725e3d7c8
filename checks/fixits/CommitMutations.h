//===--- CommitMutations.h - Commits that are retried -----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_COMMITMUTATIONS_H
#define SPANNER_TIDY_CHECKS_FIXITS_COMMITMUTATIONS_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Removes the transaction from the reported commit, and its variable if it has
/// one, so that the overload for mutations runs:
/// \code
///   client.Commit(spanner::Mutations{mutation});
/// \endcode
/// Neither the transaction nor the commit may have options.
bool buildEdits(const FixContext &Context, const CommitMutationsFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_COMMITMUTATIONS_H
