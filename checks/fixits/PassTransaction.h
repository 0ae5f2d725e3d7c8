//===--- PassTransaction.h - Reads in the open transaction ------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_PASSTRANSACTION_H
#define SPANNER_TIDY_CHECKS_FIXITS_PASSTRANSACTION_H

#include "checks/fixits/FixContext.h"

namespace spanner_tidy {

/// Passes the transaction parameter of the enclosing callback to a read:
/// \code
///   client.ExecuteQuery(txn, statement);
/// \endcode
/// An unnamed parameter is given a name.
bool buildEdits(const FixContext &Context, const PassTransactionFix &Request);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_PASSTRANSACTION_H
