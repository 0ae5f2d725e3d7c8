//===--- CallGraph.cpp - The callers of relevant functions ----------------===//

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/CallableFlow.h"
#include "checks/analysis/FrequencyDependence.h"
#include "checks/analysis/UseIndex.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include <queue>

using namespace llvm;

namespace spanner_tidy {

bool usesSpanner(const ir::Instruction &Inst) {
  if (const auto *Acquire = Inst.getIf<ir::AcquireInst>())
    return Acquire->Kind != ir::ResourceKind::Lock;
  if (const auto *Begin = Inst.getIf<ir::BeginInst>())
    return !Begin->IsOnlyIfTracked;
  if (const auto *Advance = Inst.getIf<ir::AdvanceInst>())
    return !Advance->IsOnlyIfTracked;
  return Inst
      .is<ir::UseInst, ir::ReleaseInst, ir::StartCallInst, ir::CancelInst,
          ir::QueryInst, ir::RunTransactionInst, ir::ConfigureInst>();
}

bool createsConnection(const ir::Instruction &Inst) {
  const auto *Acquire = Inst.getIf<ir::AcquireInst>();
  return Acquire && isConnection(Acquire->Kind);
}

/// Returns the edges into \p Callee.
static std::vector<CallEdge> findIncomingEdges(const Program &Prog,
                                               UseIndex &Uses,
                                               DependencyRecorder &Dependencies,
                                               const LinkedFunction &Callee,
                                               bool FollowsStores) {
  Dependencies.requestReferences(Callee);
  std::vector<CallEdge> Edges;
  for (const ProgramPoint Call : Uses.findCalls(Callee))
    Edges.push_back({CallEdge::Kind::Call, Call, &Callee, Call});
  for (const ProgramPoint CreationPoint : Uses.findCreationPoints(Callee))
    addCallableEdges(Prog, Uses, Dependencies, CreationPoint, Callee,
                     FollowsStores, Edges);
  return Edges;
}

CallGraph::CallGraph(const Program &Prog, DependencyRecorder &Dependencies)
    : IsRelevant(Prog.getFunctions().size()),
      IncomingEdges(Prog.getFunctions().size()),
      OutgoingEdges(Prog.getFunctions().size()) {
  using enum FrequencyDependence;
  UseIndex Uses(Prog);
  std::vector<FrequencyDependence> Dependences(Prog.getFunctions().size());
  // The strongest dependence comes first, so the edges are computed only once.
  std::priority_queue<std::pair<FrequencyDependence, size_t>> Worklist;
  const auto RaiseDependence = [&](size_t Index, FrequencyDependence Minimum) {
    if (Dependences[Index] >= Minimum)
      return;
    Dependences[Index] = Minimum;
    Worklist.emplace(Minimum, Index);
  };
  for (const auto [Index, Dependence] :
       enumerate(computeFrequencyDependences(Prog, Uses, Dependencies)))
    RaiseDependence(Index, Dependence);

  while (!Worklist.empty()) {
    const auto [Dependence, Index] = Worklist.top();
    Worklist.pop();
    const LinkedFunction &Callee = Prog.getFunctions()[Index];
    if (!IsRelevant[Index])
      IncomingEdges[Index] = findIncomingEdges(Prog, Uses, Dependencies, Callee,
                                               Dependence >= StoredCallables);
    IsRelevant.set(Index);
    const FrequencyDependence OfCallers =
        Dependence == AllCallers ? AllCallers : DirectCalls;
    for (const ProgramPoint CreationPoint : Uses.findCreationPoints(Callee))
      RaiseDependence(CreationPoint.Function->Index, OfCallers);
    // Whether a stored callable runs concurrently depends on its dispatcher.
    for (const CallEdge &Edge : IncomingEdges[Index])
      RaiseDependence(Edge.Source.Function->Index,
                      Edge.EdgeKind == CallEdge::Kind::Indirect &&
                              Dependence == StoredCallables
                          ? AllCallers
                          : OfCallers);
  }

  for (const unsigned Index : IsRelevant.set_bits()) {
    RelevantFunctions.push_back(&Prog.getFunctions()[Index]);
    for (const CallEdge &Edge : IncomingEdges[Index])
      OutgoingEdges[Edge.Source.Function->Index].push_back(&Edge);
  }
}

bool CallGraph::isRelevantCall(const Program &Prog, ProgramPoint Point) const {
  const ir::Instruction &Inst = Point.getInstruction();
  return usesSpanner(Inst) ||
         (Inst.is<ir::CallInst>() &&
          any_of(Prog.getCallTargets(Point), [&](const LinkedFunction *Callee) {
            return isRelevant(*Callee);
          }));
}

std::vector<const LinkedFunction *>
CallGraph::findMainFunctions(const LinkedFunction &Function) const {
  SetVector<const LinkedFunction *> Callers;
  Callers.insert(&Function);
  std::vector<const LinkedFunction *> MainFunctions;
  for (size_t Index = 0; Index != Callers.size(); ++Index) {
    const LinkedFunction *Caller = Callers[Index];
    if (Caller->Body.Kind == ir::FunctionKind::Main)
      MainFunctions.push_back(Caller);
    for (const CallEdge &Edge : getIncomingEdges(*Caller))
      Callers.insert(Edge.Source.Function);
  }
  return MainFunctions;
}

} // namespace spanner_tidy
