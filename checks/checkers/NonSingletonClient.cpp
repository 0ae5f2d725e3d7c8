//===--- NonSingletonClient.cpp - spanner-non-singleton-client ------------===//
//
// Reports a second connection to one database, and a connection that a function
// of unknown frequency opens and drops.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace spanner_tidy {

using CreationsByOrigin = DenseMap<const CallTrace *, const CreationSite *>;

/// Returns the innermost creation site on \p Trace that does not just return
/// the connection, or else the outermost one, or null.
static const CreationSite *findResponsibleSite(const CreationsByOrigin &Sites,
                                               const CallTrace *Trace) {
  const CreationSite *Result = nullptr;
  for (; Trace; Trace = Trace->CalleeTrace)
    if (const CreationSite *Site = Sites.lookup(Trace);
        Site && (!Result || Site->Kind != CreationKind::ReturnedToCaller))
      Result = Site;
  return Result;
}

/// Returns true for a reconnection, a pool, or a cache whose hit is not
/// modeled.
static bool isIntentional(AnalysisManager &Analyses,
                          const DuplicateConnectionEvent &Duplicate,
                          const CreationSite &SecondSite) {
  const BranchCondition Conditions =
      Analyses.Conditions.getConditionsAlong(Duplicate.Trace);
  return hasAny(Conditions, BranchCondition::Failure) ||
         SecondSite.History->hasFlagAtAnyEvent(
             ResourceFlags::SummaryResource) ||
         (Duplicate.FirstCreation->Endpoint == Duplicate.Trace->Endpoint &&
          hasAny(Conditions,
                 BranchCondition::KeyedInit | BranchCondition::CountThreshold));
}

static void checkDuplicate(AnalysisManager &Analyses,
                           const CreationsByOrigin &Sites,
                           const DuplicateConnectionEvent &Duplicate,
                           FindingCollector &Findings) {
  const CallTrace *First = Duplicate.FirstCreation;
  const CallTrace *Second = Duplicate.Trace;
  const CreationSite *FirstSite = findResponsibleSite(Sites, First);
  const CreationSite *SecondSite = findResponsibleSite(Sites, Second);
  if (!FirstSite || !SecondSite)
    return;
  // spanner-per-request-client reports a repetition.
  if (First == Second || FirstSite->Kind == CreationKind::Repeated ||
      SecondSite->Kind == CreationKind::Repeated)
    return;
  // A channel has no database, and an admin connection has no sessions.
  if (SecondSite->History->Kind != ir::ResourceKind::Connection ||
      isIntentional(Analyses, Duplicate, *SecondSite))
    return;

  Finding &Report = Findings.report(
      SecondSite->Point, "a second connection is opened to the same database, "
                         "with the same options");
  const bool IsSameSite = FirstSite->Point == SecondSite->Point;
  if (IsSameSite || First->CallSite.Function != FirstSite->Point.Function)
    addNote(Report, First->CallSite, "the first is opened by this call");
  if (!IsSameSite)
    addNote(Report, FirstSite->Point, "the first is opened here");
  if (Second->CallSite != SecondSite->Point)
    addNote(Report, Second->CallSite, "the second is opened by this call");
  addNote(Report, SecondSite->Point,
          "each has its own sessions, channels and thread; share the first and "
          "build a Client from it");
  if (IsSameSite)
    Report.Fix = planConnectionSharing(Analyses, *SecondSite);
  else if (!First->CalleeTrace && !Second->CalleeTrace)
    Report.Fix = ReuseConnectionFix{FirstSite->Point.getPosition()};
}

/// Returns the suffix of \p Origin that starts in the innermost constructor, or
/// else \p Origin.
static const CallTrace *getTraceInConstructor(const CallTrace *Origin) {
  const CallTrace *Result = Origin;
  for (const CallTrace *Step = Origin; Step; Step = Step->CalleeTrace)
    if (Step->CallSite.Function->Body.Kind == ir::FunctionKind::Constructor)
      Result = Step;
  return Result;
}

static void reportDropped(AnalysisManager &Analyses, const CreationSite &Site,
                          FindingCollector &Findings) {
  // The state that a host receives is meant to be short-lived, so the defect is
  // that it has a connection of its own.
  const CallTrace *Origin = Site.Handoff
                                ? getTraceInConstructor(Site.History->Origin)
                                : Site.History->Origin;
  Finding &Report = Findings.report(
      Site.Handoff ? Origin->CallSite : Site.Point,
      "a Spanner connection is opened and dropped on every call of " +
          Site.Point.Function->getDisplayName());
  addCallTraceNotes(Report, Origin, "it is opened here");
  addCacheNote(Report, Site.Cache);
  if (Site.Handoff)
    addNote(Report, Site.Handoff,
            "it is passed on here, with the callback that destroys it");
  if (!Analyses.isWholeProgram())
    addNote(Report, Site.Point,
            "callers in other files were not seen; 'spanner-tidy' looks at the "
            "whole program");
  addNote(Report, Site.Point,
          "a connection is meant to last as long as the process; take it as a "
          "parameter, or share one");
  Report.Fix = planConnectionSharing(Analyses, Site);
}

void checkNonSingletonClient(AnalysisManager &Analyses,
                             FindingCollector &Findings) {
  CreationsByOrigin Sites;
  for (const CreationSite &Site : Analyses.getCreationSites())
    Sites.try_emplace(Site.History->Origin, &Site);
  for (const auto &Duplicate : Analyses.getEvents<DuplicateConnectionEvent>())
    checkDuplicate(Analyses, Sites, Duplicate, Findings);

  for (const CreationSite &Site : Analyses.getCreationSites())
    if (Site.Kind == CreationKind::Dropped)
      reportDropped(Analyses, Site, Findings);
}

} // namespace spanner_tidy
