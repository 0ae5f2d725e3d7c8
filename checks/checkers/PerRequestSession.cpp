//===--- PerRequestSession.cpp - spanner-per-request-session --------------===//
//
// Reports a raw session that is created in code that runs repeatedly.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/GuardPlanning.h"
#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"

namespace spanner_tidy {

void checkPerRequestSession(AnalysisManager &Analyses,
                            FindingCollector &Findings) {
  for (const CreationSite &Creation : Analyses.getCreationSites()) {
    if (Creation.Kind != CreationKind::Repeated ||
        Creation.History->Kind != ir::ResourceKind::Session)
      continue;
    Finding &Report = Findings.report(
        Creation.Point, std::format("a new Spanner session is created {}",
                                    describeRepetition(*Creation.Repeats)));
    addRepetitionNotes(Report, *Creation.Repeats);
    addCallTraceNotes(Report, Creation.History->Origin, "it is created here");
    addCacheNote(Report, Creation.Cache);
    addNote(Report, Creation.Point,
            "creating a session is a slow call; borrow one from a pool, such "
            "as spanner_runtime::SessionPool, or use spanner::Client");
    if (Creation.Point == Creation.History->getAcquisitionPoint() &&
        !Creation.Cache)
      Report.Fix = planBorrowing(Analyses, *Creation.History);
  }
}

} // namespace spanner_tidy
