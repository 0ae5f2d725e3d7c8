//===--- Checkers.h - The list of checkers ----------------------*- C++ -*-===//
//
// A checker is a function that turns the results of the analyses into the
// findings of one check. It is defined in the file of the same name, and
// docs/checks describes what it reports.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_CHECKERS_H
#define SPANNER_TIDY_CHECKS_CHECKERS_CHECKERS_H

#include "checks/checkers/AnalysisManager.h"
#include "checks/checkers/FindingCollector.h"

namespace spanner_tidy {

using Checker = void(AnalysisManager &Analyses, FindingCollector &Findings);

// Connections and sessions.
Checker checkPerRequestClient;
Checker checkNonSingletonClient;
Checker checkPerRequestSession;
Checker checkSharedClient;
Checker checkPoolConfig;
Checker checkForkAfterConnect;

// Row streams and RPCs.
Checker checkUnstoppedIterator;
Checker checkStreamMisuse;
Checker checkQueryInLoop;
Checker checkClientContext;

// Transactions.
Checker checkMissingDefer;
Checker checkNestedTransaction;
Checker checkRetryUnsafe;
Checker checkUseAfterFinish;
Checker checkLongTransaction;
Checker checkTransactionMode;

// Statuses and retries.
Checker checkUncheckedStatus;
Checker checkLostAbort;
Checker checkUnretriedTransaction;

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_CHECKERS_H
