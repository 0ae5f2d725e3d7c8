//===--- ExecutionFrequency.cpp - How often code runs ---------------------===//

#include "checks/analysis/ExecutionFrequency.h"
#include "checks/analysis/GraphNode.h"
#include "checks/analysis/UseIndex.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

using EdgeKind = CallEdge::Kind;

/// A function in the subgraph of direct calls and task starts. Its data has the
/// edge to each of its successors.
using DirectCallNode = GraphNode<SmallVector<const CallEdge *, 2>>;

/// Returns the identifiers of the functions that code with errors may call.
static StringSet<> collectUnresolvedCallees(const Program &Prog) {
  StringSet<> Identifiers;
  for (const LinkedFunction &Function : Prog.getFunctions())
    for (const std::string &Identifier : Function.Body.SpelledIdentifiers)
      Identifiers.insert(Identifier);
  return Identifiers;
}

bool acquiresLock(const LinkedFunction &Function) {
  return any_of(Function.Body.Instructions, [](const ir::Instruction &Inst) {
    return Inst.getResourceKind() == ir::ResourceKind::Lock;
  });
}

ExecutionFrequency::ExecutionFrequency(const Program &Prog,
                                       const CallGraph &Calls,
                                       BranchConditions &Conditions)
    : Prog(Prog), Calls(Calls), Conditions(Conditions) {
  findRecursiveCalls();

  // A function that replies in a loop is a server, which may set up first.
  for (const LinkedFunction *Function : Calls.getRelevantFunctions())
    for (ProgramPoint Point{Function, 0}; !Point.isExit(); ++Point.Index)
      if (findResponder(Point.getInstruction()) && !Prog.getLoopFor(Point))
        ReplyingFunctions.insert(Function);
  ReachedFromHandler = propagateToCallees([&](const LinkedFunction &Function) {
    return isRequestHandler(Function);
  });

  findRoutes();

  const auto IsCalledRepeatedly = [&](const LinkedFunction &Function) {
    return Cycles.contains(&Function) ||
           any_of(Calls.getIncomingEdges(Function), [&](const CallEdge &Edge) {
             return Edge.EdgeKind == EdgeKind::Repeat ||
                    Prog.getLoopFor(Edge.Source);
           });
  };
  ReachedFromLoop = propagateToCallees(IsCalledRepeatedly);

  const StringSet<> UnresolvedCallees = collectUnresolvedCallees(Prog);
  UseIndex Uses(Prog);
  const auto HasUnknownCaller = [&](const LinkedFunction &Function) {
    using enum ir::FunctionKind;
    // A function with errors may be the only caller, and may run only once.
    if (is_contained({Main, Test, Initializer}, Function.Body.Kind) ||
        UnresolvedCallees.contains(Function.Body.Identifier))
      return false;
    const ArrayRef<CallEdge> Edges = Calls.getIncomingEdges(Function);
    // It may also be the only one to invoke a stored callable.
    if (!UnresolvedCallees.empty() && Edges.empty() &&
        !Uses.findCreationPoints(Function).empty())
      return false;
    const auto IsSelfEdge = [&](const CallEdge &Edge) {
      return Edge.Source.Function == &Function;
    };
    return all_of(Edges, IsSelfEdge) ||
           std::ranges::contains(Edges, EdgeKind::Escaped, &CallEdge::EdgeKind);
  };
  ReachedFromUnknownCaller = propagateToCallees(HasUnknownCaller);
}

bool ExecutionFrequency::isRequestHandler(
    const LinkedFunction &Function) const {
  return Function.Body.Kind == ir::FunctionKind::Handler ||
         ReplyingFunctions.contains(&Function) ||
         std::ranges::contains(Calls.getIncomingEdges(Function),
                               EdgeKind::Handler, &CallEdge::EdgeKind);
}

void ExecutionFrequency::findRoutes() {
  constexpr unsigned MaxDepth = 8;
  const auto IsUnlockedDispatch = [&](const CallEdge &Dispatch) {
    if (Dispatch.EdgeKind != EdgeKind::Indirect ||
        !ReachedFromHandler.contains(Dispatch.Source.Function))
      return false;
    const CallEdge *Edge = &Dispatch;
    for (unsigned Depth = 0; Edge && Depth != MaxDepth; ++Depth) {
      if (!propagatesFrequency(*Edge) || acquiresLock(*Edge->Source.Function))
        return false;
      Edge = ReachedFromHandler.lookup(Edge->Source.Function);
    }
    return !Edge;
  };
  const auto IsInRequest = [&](ProgramPoint Creation) {
    return ReachedFromHandler.contains(Creation.Function);
  };
  UseIndex Uses(Prog);
  for (const LinkedFunction *Function : Calls.getRelevantFunctions())
    if (any_of(Calls.getIncomingEdges(*Function), IsUnlockedDispatch) &&
        none_of(Uses.findCreationPoints(*Function), IsInRequest))
      Routes.insert(Function);
}

bool ExecutionFrequency::runsAtMostOnce(ProgramPoint Point) {
  return Conditions.isControlledBy(Point, RunsAtMostOnceMask);
}

/// Returns true if the callee of \p Edge runs as often as its caller.
bool ExecutionFrequency::propagatesFrequency(const CallEdge &Edge) {
  return !is_contained({EdgeKind::Once, EdgeKind::Escaped, EdgeKind::Handler},
                       Edge.EdgeKind) &&
         !runsAtMostOnce(Edge.Source) &&
         (Edge.Invocation == Edge.Source || !runsAtMostOnce(Edge.Invocation));
}

ExecutionFrequency::ReachedFunctions ExecutionFrequency::propagateToCallees(
    function_ref<bool(const LinkedFunction &)> IsSeed) {
  ReachedFunctions Reached;
  std::vector<const LinkedFunction *> Queue;
  for (const LinkedFunction *Function : Calls.getRelevantFunctions())
    if (IsSeed(*Function)) {
      Reached[Function] = nullptr;
      Queue.push_back(Function);
    }
  for (size_t Index = 0; Index != Queue.size(); ++Index)
    for (const CallEdge *Edge : Calls.getOutgoingEdges(*Queue[Index]))
      if (propagatesFrequency(*Edge) &&
          Reached.try_emplace(Edge->Callee, Edge).second)
        Queue.push_back(Edge->Callee);
  return Reached;
}

/// Finds the cycles of direct calls and task starts. A decorator's virtual call
/// to the object that it wraps is not a recursion, and neither is a retry after
/// a failure.
void ExecutionFrequency::findRecursiveCalls() {
  const auto IsDirectCall = [&](const CallEdge &Edge) {
    const auto *Call = Edge.Source.getInstruction().getIf<ir::CallInst>();
    return (Edge.EdgeKind == EdgeKind::Spawn ||
            (Edge.EdgeKind == EdgeKind::Call && Call && !Call->IsVirtual)) &&
           propagatesFrequency(Edge);
  };
  std::vector<DirectCallNode> Nodes(Prog.getFunctions().size());
  // The search starts at a synthetic node that reaches every function.
  DirectCallNode EntryNode;
  for (const LinkedFunction *Caller : Calls.getRelevantFunctions()) {
    DirectCallNode &Node = Nodes[Caller->Index];
    EntryNode.Successors.push_back(&Node);
    for (const CallEdge *Edge : Calls.getOutgoingEdges(*Caller))
      if (IsDirectCall(*Edge)) {
        Node.Successors.push_back(&Nodes[Edge->Callee->Index]);
        Node.Data.push_back(Edge);
      }
  }

  for (auto Component = scc_begin(&std::as_const(EntryNode));
       !Component.isAtEnd(); ++Component) {
    if (!Component.hasCycle())
      continue;
    const SmallPtrSet<const DirectCallNode *, 8> Members(Component->begin(),
                                                         Component->end());
    SmallVector<const CallEdge *> Edges;
    for (const DirectCallNode *Node : *Component)
      for (const auto [Callee, Edge] : zip_equal(Node->Successors, Node->Data))
        if (Members.contains(Callee))
          Edges.push_back(Edge);
    const bool IsAsynchronous =
        std::ranges::contains(Edges, EdgeKind::Spawn, &CallEdge::EdgeKind);
    for (const CallEdge *Edge : Edges) {
      CallCycle &Cycle = Cycles[Edge->Source.Function];
      Cycle.Calls.push_back(Edge->Source);
      Cycle.IsAsynchronous = IsAsynchronous;
      Cycle.Representative = Edges.front()->Callee;
    }
  }
}

/// Returns the cycle of calls that repeats \p Point, if there is one. A cycle
/// that \p Point leaves is added to \p ExitedCycles, and ignored from then on.
std::optional<Repetition> ExecutionFrequency::findCycle(
    ProgramPoint Point, LoopFilter IsIgnored,
    DenseSet<const LinkedFunction *> &ExitedCycles) const {
  const auto Entry = Cycles.find(Point.Function);
  if (Entry == Cycles.end() ||
      ExitedCycles.contains(Entry->second.Representative))
    return std::nullopt;
  const CallCycle &Cycle = Entry->second;
  const auto Reaches = [&](ProgramPoint Source, ProgramPoint Target) {
    return Prog.getCFG(*Point.Function)
        .findReachableInstructions(Source.Index, {})
        .test(Target.Index);
  };
  // The branch on which a task does not continue runs once, at the end.
  const auto *Call = find_if(Cycle.Calls, [&](ProgramPoint Candidate) {
    return !Cycle.IsAsynchronous || Candidate == Point ||
           Reaches(Point, Candidate) || Reaches(Candidate, Point);
  });
  if (Call == Cycle.Calls.end())
    ExitedCycles.insert(Cycle.Representative);
  if (Call == Cycle.Calls.end() || IsIgnored(*Call, nullptr))
    return std::nullopt;
  return Repetition{Cycle.IsAsynchronous ? Repetition::Kind::Rescheduling
                                         : Repetition::Kind::Recursion,
                    Point.Function, *Call};
}

/// Returns the innermost loop that repeats \p Point, other than as a retry.
const Loop *ExecutionFrequency::findRepeatingLoop(ProgramPoint Point,
                                                  LoopFilter IsIgnored,
                                                  BranchCondition OnceMask) {
  if (Point.Function->Body.Kind == ir::FunctionKind::Test)
    return nullptr;
  const LoopInfo &Loops = Prog.getLoopInfo(*Point.Function);
  const uint32_t BlockIndex = Prog.getBlockIndex(Point);
  for (const Loop *EnclosingLoop = Loops.getLoopFor(BlockIndex); EnclosingLoop;
       EnclosingLoop = Loops.getParentLoop(*EnclosingLoop)) {
    if (Conditions.isControlledBy(
            Point, OnceMask | BranchCondition::OneShotFlag, EnclosingLoop))
      return nullptr;
    if (!Loops.repeatsOnlyOnFailure(*EnclosingLoop, BlockIndex) &&
        !IsIgnored(Point, EnclosingLoop))
      return EnclosingLoop;
  }
  return nullptr;
}

Repetition ExecutionFrequency::traceToRequestHandler(
    const LinkedFunction &Function) const {
  Repetition Result{Repetition::Kind::RequestHandler, &Function};
  while (const CallEdge *Edge = ReachedFromHandler.lookup(Result.Root)) {
    Result.CallChain.push_back(Edge);
    Result.Root = Edge->Source.Function;
  }
  std::ranges::reverse(Result.CallChain);
  for (const CallEdge &Edge : Calls.getIncomingEdges(*Result.Root))
    if (Edge.EdgeKind == EdgeKind::Handler && !Result.Cause)
      Result.Cause = Edge.Source;
  return Result;
}

/// Searches the callers of the function of \p Point breadth-first for the
/// nearest reason.
std::optional<Repetition>
ExecutionFrequency::findRepetitionInCallers(ProgramPoint Point,
                                            LoopFilter IsIgnored) {
  using Kind = Repetition::Kind;
  // Maps each visited caller to its edge on the way to Point.
  MapVector<const LinkedFunction *, const CallEdge *> NextEdges;
  NextEdges[Point.Function] = nullptr;
  DenseSet<const LinkedFunction *> ExitedCycles;
  const auto AddCallChain = [&](Repetition Result, const CallEdge *Edge) {
    for (; Edge; Edge = NextEdges.lookup(Edge->Callee))
      Result.CallChain.push_back(Edge);
    return Result;
  };
  const auto IsRepeatedByAlgorithm = [&](const CallEdge &Edge) {
    return Edge.EdgeKind == EdgeKind::Repeat &&
           Edge.Source.Function->Body.Kind != ir::FunctionKind::Test &&
           !IsIgnored(Edge.Source, nullptr) &&
           (Edge.Invocation == Edge.Source ||
            !Prog.getLoopFor(Edge.Invocation) ||
            findRepeatingLoop(Edge.Invocation, IsIgnored));
  };

  for (size_t Index = 0; Index != NextEdges.size(); ++Index) {
    const auto [Callee, NextEdge] = NextEdges.begin()[Index];
    if (!ReachedFromLoop.contains(Callee))
      continue;
    if (std::optional<Repetition> Cycle = findCycle(
            NextEdge ? NextEdge->Source : Point, IsIgnored, ExitedCycles))
      return AddCallChain(std::move(*Cycle), NextEdge);
    for (const CallEdge &Edge : Calls.getIncomingEdges(*Callee)) {
      if (is_contained({EdgeKind::Once, EdgeKind::Escaped}, Edge.EdgeKind))
        continue;
      const LinkedFunction *Caller = Edge.Source.Function;
      if (IsRepeatedByAlgorithm(Edge))
        return AddCallChain({Kind::Algorithm, Caller, Edge.Source}, &Edge);
      if (const Loop *EnclosingLoop = findRepeatingLoop(Edge.Source, IsIgnored))
        return AddCallChain({Kind::Loop, Caller, Edge.Source, EnclosingLoop},
                            &Edge);
      if (propagatesFrequency(Edge))
        NextEdges.try_emplace(Caller, &Edge);
    }
  }
  return std::nullopt;
}

std::optional<Repetition>
ExecutionFrequency::findRepetition(ProgramPoint Point, LoopFilter IsIgnored,
                                   BranchCondition OnceMask) {
  const bool RunsOnEachCall = !Conditions.isControlledBy(Point, OnceMask);
  if (RunsOnEachCall && ReachedFromHandler.contains(Point.Function))
    return traceToRequestHandler(*Point.Function);
  if (const Loop *EnclosingLoop = findRepeatingLoop(Point, IsIgnored, OnceMask))
    return Repetition{Repetition::Kind::Loop, Point.Function, Point,
                      EnclosingLoop};
  if (!RunsOnEachCall)
    return std::nullopt;
  return findRepetitionInCallers(Point, IsIgnored);
}

std::optional<Repetition>
ExecutionFrequency::findRepetition(ProgramPoint Point) {
  return findRepetition(Point,
                        [](ProgramPoint, const Loop *) { return false; });
}

bool ExecutionFrequency::hasUnknownFrequency(ProgramPoint Point,
                                             BranchCondition OnceMask) {
  return ReachedFromUnknownCaller.contains(Point.Function) &&
         !Conditions.isControlledBy(Point, OnceMask);
}

} // namespace spanner_tidy
