//===--- TransactionOptions.h - The locking of a transaction ----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_TRANSACTIONOPTIONS_H
#define SPANNER_TIDY_CHECKS_MODELS_TRANSACTIONOPTIONS_H

#include "checks/models/Resource.h"
#include "checks/symbolic/ProgramState.h"

namespace spanner_tidy {

/// Returns ResourceFlags::Optimistic if the statements of a transaction with
/// \p LockMode and \p IsolationLevel are known to take no locks. Either path
/// may be absent.
ResourceFlags getLockingFlags(ProgramState &State,
                              const ir::AccessPath &LockMode,
                              const ir::AccessPath &IsolationLevel);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_TRANSACTIONOPTIONS_H
