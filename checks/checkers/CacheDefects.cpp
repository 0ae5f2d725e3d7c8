//===--- CacheDefects.cpp - Caches that cannot hit ------------------------===//

#include "checks/checkers/CacheDefects.h"

using namespace llvm;

namespace spanner_tidy {

static std::optional<CacheDefect> makeDefect(CacheDefect::Kind Reason,
                                             ProgramPoint Point) {
  if (!Point)
    return std::nullopt;
  return CacheDefect{Reason, Point};
}

/// Returns one of the defects if each guard along \p Origin has one.
std::optional<CacheDefect>
CacheDefectAnalysis::findDefectInAllGuards(const CallTrace *Origin,
                                           GuardPredicate FindDefect) {
  constexpr unsigned MaxDepth = 8;
  std::optional<CacheDefect> Defect;
  for (unsigned Depth = 0; Conditions.isControlledBy(Origin, CacheMissMask);
       Origin = Origin->CalleeTrace) {
    if (++Depth > MaxDepth)
      return std::nullopt;
    for (const CacheGuard &Guard :
         Conditions.findCacheGuards(Origin->CallSite)) {
      Defect = FindDefect(Guard);
      if (!Defect)
        return std::nullopt;
    }
  }
  return Defect;
}

std::optional<CacheDefect>
CacheDefectAnalysis::findDefect(const ResourceHistory &History) {
  using enum CacheDefect::Kind;
  const ProgramPoint Point = History.getAcquisitionPoint();
  const bool MayBeRetained = History.outlivesFunction() ||
                             History.hasFlagAtAnyEvent(ResourceFlags::Escaped);
  // The executor does not know which element of a container is erased.
  const bool AlwaysSurvives =
      History.getEndEvents().empty() &&
      !History.hasFlagAtAnyEvent(ResourceFlags::SummaryResource);
  return findDefectInAllGuards(History.Origin, [&](const CacheGuard &Guard) {
    if (Guard.Miss.Function != Point.Function)
      return makeDefect(Reset, Caches.findResetAfterCall(Guard, Point));
    // A resource that survives the reset of its cache belongs to the caller.
    const ProgramPoint Store = Caches.findStore(Point, Guard);
    if (const ProgramPoint ResetPoint = Caches.findResetAfterMiss(Guard);
        ResetPoint && !(Store && AlwaysSurvives))
      return makeDefect(Reset, ResetPoint);
    if (const ProgramPoint ResetPoint =
            Store ? Caches.findResetBeforeTest(Guard) : ProgramPoint())
      return makeDefect(Reset, ResetPoint);
    return makeDefect(NotRetained, MayBeRetained ? ProgramPoint() : Store);
  });
}

std::optional<CacheDefect>
CacheDefectAnalysis::findDefectInCaller(const ResourceHistory &History,
                                        ProgramPoint Call) {
  return findDefectInAllGuards(History.Origin, [&](const CacheGuard &Guard) {
    return makeDefect(CacheDefect::Kind::Reset,
                      Caches.findResetAfterCall(Guard, Call));
  });
}

std::optional<EagerCreation>
CacheDefectAnalysis::findEagerCreation(const CallTrace *Origin) {
  if (!Origin)
    return std::nullopt;
  if (const auto Entry = EagerCreations.find(Origin);
      Entry != EagerCreations.end())
    return Entry->second;
  std::optional<EagerCreation> Result = findEagerCreation(Origin->CalleeTrace);
  if (!Result)
    if (const auto Store = Caches.findConditionalStore(Origin->CallSite))
      Result = EagerCreation{Origin, *Store};
  return EagerCreations[Origin] = Result;
}

} // namespace spanner_tidy
