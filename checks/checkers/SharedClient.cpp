//===--- SharedClient.cpp - optin-spanner-shared-client -------------------===//
//
// Reports a Client object that several threads use without a lock.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ThreadSharing.h"
#include "checks/analysis/UseIndex.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns true if each request reaches \p Point. Its function need not be
/// relevant.
static bool runsForEachRequest(AnalysisManager &Analyses, ProgramPoint Point) {
  if (Analyses.Conditions.isControlledBy(Point, CacheMissMask))
    return false;
  if (Analyses.Frequency.isRequestHandler(*Point.Function))
    return true;
  const auto IsCacheMiss = [&](const CallEdge *Edge) {
    return Analyses.Conditions.isControlledBy(Edge->Source, CacheMissMask);
  };
  const auto Repeats = Analyses.Frequency.findRepetition(Point);
  return Repeats && none_of(Repeats->CallChain, IsCacheMiss) &&
         (Repeats->Reason == Repetition::Kind::RequestHandler ||
          Repeats->Reason == Repetition::Kind::Rescheduling);
}

/// Returns true if each request constructs an object that has \p Member, as it
/// does a session, a reactor or the state of an asynchronous call.
static bool belongsToRequest(AnalysisManager &Analyses, UseIndex &Uses,
                             ir::PathElement Member) {
  constexpr size_t MaxPoints = 64;
  Analyses.Dependencies.requestReferences(Member);
  SmallSetVector<ProgramPoint, 8> Constructions;
  for (const auto [Point, Operand] : Uses.getUses({nullptr, Member}))
    if (const ir::Instruction &Inst = Point.getInstruction();
        Inst.is<ir::CopyInst, ir::MoveInst>() &&
        Operand == &Inst.getPrimaryOperand() &&
        (Point.Function->Body.Kind == ir::FunctionKind::Constructor ||
         Operand->Root >= Point.Function->Body.getFirstLocal()))
      Constructions.insert(Point);
  for (size_t Index = 0; Index < Constructions.size() && Index < MaxPoints;
       ++Index) {
    const ProgramPoint Point = Constructions[Index];
    if (Point.Function->Body.Kind == ir::FunctionKind::Constructor) {
      Analyses.Dependencies.requestReferences(*Point.Function);
      for (const ProgramPoint Call : Uses.findCalls(*Point.Function))
        Constructions.insert(Call);
    } else if (runsForEachRequest(Analyses, Point)) {
      return true;
    }
  }
  return false;
}

static void reportSharedClient(AnalysisManager &Analyses, ProgramPoint Query,
                               FindingCollector &Findings) {
  Finding &Report = Findings.report(
      Query,
      "this Client object may be in use on other threads at the same time");
  if (const auto Repeats = Analyses.Frequency.findRepetition(Query))
    addRepetitionNotes(Report, *Repeats);
  addNote(Report, Query,
          "the SDK promises thread safety only for copies, which are cheap");
  Report.Fix = CopyClientFix{};
}

/// Returns the loop or the algorithm that calls the function in which \p Edge
/// starts one thread, if there is one.
static std::optional<Repetition> findRepeatedStart(AnalysisManager &Analyses,
                                                   const CallEdge &Edge) {
  if (Edge.EdgeKind != CallEdge::Kind::Spawn ||
      !Edge.Source.getInstruction().is<ir::SpawnInst>())
    return std::nullopt;
  std::optional<Repetition> Repeats =
      Analyses.Frequency.findRepetition(Edge.Source);
  if (!Repeats || Repeats->CallChain.empty() ||
      !is_contained({Repetition::Kind::Loop, Repetition::Kind::Algorithm},
                    Repeats->Reason))
    return std::nullopt;
  return Repeats;
}

void checkSharedClient(AnalysisManager &Analyses, FindingCollector &Findings) {
  UseIndex Uses(Analyses.Prog);
  DenseMap<ir::PathElement, bool> RequestMembers;
  // The executor assumes that all requests share the object of a handler.
  const auto IsOwnedByRequest = [&](const ir::AccessPath &Client) {
    if (Client.Elements.empty() || !Client.Elements.back().isMember() ||
        Client.Root == ir::GlobalsVariable)
      return false;
    const auto [Entry, IsNew] =
        RequestMembers.try_emplace(Client.Elements.back());
    if (IsNew)
      Entry->second = belongsToRequest(Analyses, Uses, Entry->first);
    return Entry->second;
  };
  for (const auto &Use : Analyses.getEvents<SharedClientUseEvent>())
    if (const ProgramPoint Query = Use.Trace->CallSite;
        !IsOwnedByRequest(Query.getInstruction().getPrimaryOperand()))
      reportSharedClient(Analyses, Query, Findings);

  for (const LinkedFunction *Function : Analyses.Calls.getRelevantFunctions())
    for (const CallEdge &Edge : Analyses.Calls.getIncomingEdges(*Function))
      if (const auto Repeats = findRepeatedStart(Analyses, Edge))
        for (const ProgramPoint Query : findQueriesOnSharedClients(
                 Analyses.Prog, Analyses.Calls, Uses, *Repeats, Edge))
          reportSharedClient(Analyses, Query, Findings);
}

} // namespace spanner_tidy
