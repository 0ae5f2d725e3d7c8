//===--- MissingDefer.cpp - spanner-missing-defer -------------------------===//
//
// Reports a session or a read-write transaction that some path does not
// release.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/LeakReport.h"

namespace spanner_tidy {

constexpr LeakWording SessionWording{
    .Noun = "session",
    .Participle = "released",
    .Advice = "a lost session stays on the server for an hour; release it from "
              "a guard"};

constexpr LeakWording TransactionWording{
    .Noun = "read-write transaction",
    .Participle = "committed or rolled back",
    .Advice = "dropping it sends no rollback, so its locks stay until the "
              "server aborts it"};

void checkMissingDefer(AnalysisManager &Analyses, FindingCollector &Findings) {
  for (const ResourceHistory &History : Analyses.getHistories()) {
    if (History.Kind == ir::ResourceKind::Session)
      reportIfLeaked(Analyses, History, SessionWording, Findings);
    else if (History.Kind == ir::ResourceKind::Transaction)
      reportIfLeaked(Analyses, History, TransactionWording, Findings);
  }
}

} // namespace spanner_tidy
