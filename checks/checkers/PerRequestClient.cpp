//===--- PerRequestClient.cpp - spanner-per-request-client ----------------===//
//
// Reports a connection that is opened in code that runs repeatedly.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"

namespace spanner_tidy {

/// Returns a fix that reuses an equal connection from earlier in the function.
/// Sharing each of the two separately would still leave two connections.
static std::optional<FixRequest> planReuse(const AnalysisManager &Analyses,
                                           const CreationSite &Creation) {
  std::optional<FixRequest> Fix;
  for (const auto &[Second, First] :
       Analyses.getEvents<DuplicateConnectionEvent>())
    if (Second == Creation.History->Origin && First != Second &&
        !First->CalleeTrace && !Second->CalleeTrace &&
        First->CallSite.Index < Creation.Point.Index)
      Fix = ReuseConnectionFix{First->CallSite.getPosition()};
  return Fix;
}

void checkPerRequestClient(AnalysisManager &Analyses,
                           FindingCollector &Findings) {
  for (const CreationSite &Creation : Analyses.getCreationSites()) {
    if (Creation.Kind != CreationKind::Repeated ||
        !isConnection(Creation.History->Kind))
      continue;
    const bool IsChannel = Creation.History->Kind == ir::ResourceKind::Channel;
    Finding &Report = Findings.report(
        Creation.Point, std::format("a new {} is opened {}",
                                    IsChannel ? "gRPC channel to Spanner"
                                              : "Spanner connection",
                                    describeRepetition(*Creation.Repeats)));
    addRepetitionNotes(Report, *Creation.Repeats);
    addCallTraceNotes(Report, Creation.History->Origin, "it is opened here");
    addCacheNote(Report, Creation.Cache);
    addNote(
        Report, Creation.Point,
        IsChannel
            ? "each channel connects and authenticates anew; share one and "
              "make stubs from it"
            : "each connection blocks to create sessions and starts a thread; "
              "share one for each database, and build a Client from it");
    Report.Fix = planConnectionSharing(Analyses, Creation);
    if (!IsChannel && !Creation.Cache)
      if (std::optional<FixRequest> Reuse = planReuse(Analyses, Creation))
        Report.Fix = std::move(Reuse);
  }
}

} // namespace spanner_tidy
