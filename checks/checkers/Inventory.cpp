//===--- Inventory.cpp - The list of connections and sessions -------------===//

#include "checks/checkers/Inventory.h"
#include "checks/checkers/Notes.h"
#include "checks/support/Format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <ranges>

using namespace llvm;

namespace spanner_tidy {

static InventoryEntry::ResourceKind getResourceKind(ir::ResourceKind Kind) {
  switch (Kind) {
  case ir::ResourceKind::Connection:
    return InventoryEntry::ResourceKind::Connection;
  case ir::ResourceKind::AdminConnection:
    return InventoryEntry::ResourceKind::AdminConnection;
  case ir::ResourceKind::Channel:
    return InventoryEntry::ResourceKind::Channel;
  default:
    assert(Kind == ir::ResourceKind::Session && "not a kind of creation site");
    return InventoryEntry::ResourceKind::Session;
  }
}

static InventoryEntry::FrequencyKind
computeFrequency(AnalysisManager &Analyses, const CreationSite &Creation) {
  using enum InventoryEntry::FrequencyKind;
  if (Creation.Repeats)
    return Repeated;
  if (Analyses.Conditions.isControlledBy(Creation.History->Origin,
                                         RunsAtMostOnceMask))
    return Once;
  // A benign creation may still be repeated, as when a loop fills a pool.
  if (Analyses.Frequency.findRepetition(Creation.Point))
    return Repeated;
  return Analyses.Frequency.hasUnknownFrequency(Creation.Point) ? Unknown
                                                                : Once;
}

static std::string describeReason(const CreationSite &Creation) {
  if (Creation.Repeats)
    return std::format("it runs {}, from {}",
                       describeRepetition(*Creation.Repeats),
                       Creation.Repeats->Root->getDisplayName());
  if (Creation.Kind == CreationKind::Dropped)
    return "it is used and dropped, and no caller was found";
  return Creation.Reason.str();
}

/// Returns the check of the first of \p Findings at \p Position.
static std::optional<CheckId> findCheckAt(ArrayRef<Finding> Findings,
                                          const SourcePosition &Position) {
  const auto *Match =
      std::ranges::lower_bound(Findings, Position, {}, &Finding::Position);
  if (Match == Findings.end() || Match->Position != Position)
    return std::nullopt;
  return Match->Check;
}

static InventoryEntry buildEntry(AnalysisManager &Analyses,
                                 const CreationSite &Creation,
                                 ArrayRef<Finding> Findings) {
  const LinkedFunction &Function = *Creation.Point.Function;
  const ResourceHistory &History = *Creation.History;
  InventoryEntry Entry{
      .Position = Creation.Point.getPosition(),
      .FunctionName = Function.Body.Name,
      .Resource = getResourceKind(History.Kind),
      .Database = join(
          Analyses.Symbolic.Databases.lookup(History.Origin->Endpoint), ", "),
      .Frequency = computeFrequency(Analyses, Creation),
      .Reason = describeReason(Creation)};
  Entry.Check = findCheckAt(Findings, Entry.Position);
  for (const LinkedFunction *Main : Analyses.Calls.findMainFunctions(Function))
    Entry.Programs.push_back(Main->Module.getMainFile());
  sort(Entry.Programs);
  return Entry;
}

std::vector<InventoryEntry> buildInventory(AnalysisManager &Analyses,
                                           ArrayRef<Finding> Findings) {
  std::map<SourcePosition, InventoryEntry> Entries;
  for (const CreationSite &Creation : Analyses.getCreationSites()) {
    // The callers of a factory are listed instead of the factory.
    if (Creation.Kind == CreationKind::ReturnedToCaller &&
        !Analyses.Calls.getIncomingEdges(*Creation.Point.Function).empty())
      continue;
    if (const auto [Entry, IsNew] =
            Entries.try_emplace(Creation.Point.getPosition());
        IsNew)
      Entry->second = buildEntry(Analyses, Creation, Findings);
  }
  return Entries | std::views::values | std::ranges::to<std::vector>();
}

} // namespace spanner_tidy
