//===--- Destructors.cpp - The end of an object's lifetime ----------------===//

#include "checks/symbolic/Destructors.h"
#include "checks/symbolic/CallEvaluator.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <utility>
#include <variant>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;
using enum ValueAttributes;

Reachability::Reachability(const ProgramState &State, ArrayRef<NodeId> Tracked)
    : Live(State.computeLiveSet()), Tracked(Tracked) {
  SmallVector<NodeId> EscapedRoots;
  SmallVector<NodeId> LeakedRoots;
  const auto AddChildren = [](const HeapNode &Node,
                              SmallVectorImpl<NodeId> &Roots) {
    for (const HeapEdge &Edge : Node.Edges)
      if (!Edge.Label.isWeak() && !Edge.Label.isEmbedding())
        Roots.push_back(Edge.Target);
  };
  for (const NodeId Id : seq<NodeId>(State.InputCount, State.Nodes.size())) {
    if (Live[Id])
      continue;
    const HeapNode &Node = State[Id];
    if (Node.hasAnyAttribute(External))
      AddChildren(Node, EscapedRoots);
    if (!Node.hasAnyAttribute(HeapAllocated) || Node.hasAnyAttribute(Owned))
      continue;
    LeakedRoots.push_back(Id);
    if (Node.hasAnyAttribute(AddressEscaped))
      EscapedRoots.push_back(Id);
  }
  Escaped = State.computeReachableSet(EscapedRoots);
  Leaked = State.computeReachableSet(LeakedRoots);
}

bool hasDestructor(const Program &Prog, const HeapNode &Object) {
  if (Object.hasEdge(PathElement::Deferred))
    return true;
  const ir::Class *Class =
      Object.Class ? Prog.findClass(Object.Class) : nullptr;
  return Class && !Class->Destructors.empty();
}

BitVector findNodesNeedingCleanup(const ExecutionContext &Context,
                                  const ProgramState &State) {
  const Model &LibraryModel = State.getModel();
  return State.findNodesLeadingTo([&](const HeapNode &Node) {
    return (Node.hasAnyTag(LibraryModel.getTagPolicy().Tracked) &&
            LibraryModel.needsCleanup(Node)) ||
           hasDestructor(Context.getProgram(), Node);
  });
}

namespace {

/// The nodes of a state whose death may have an effect. They are few, and one
/// pass finds them all.
struct LifetimeNodes {
  /// The first node whose destruction is pending, or NoNode.
  NodeId Pending = NoNode;
  SmallVector<NodeId> Destructible;
  SmallVector<NodeId> Tracked;
  /// Whether a node has one of TagPolicy::HasLifetime.
  bool HasModelObject = false;

  LifetimeNodes(const Program &Prog, const ProgramState &State) {
    const TagPolicy &Policy = State.getTagPolicy();
    for (const NodeId Id : State.getNodeIds()) {
      const HeapNode &Node = State[Id];
      if (Node.hasAnyAttribute(PendingDestruction) && Pending == NoNode)
        Pending = Id;
      if (hasDestructor(Prog, Node))
        Destructible.push_back(Id);
      if (!Node.hasAnyTag(Policy.Tracked))
        continue;
      Tracked.push_back(Id);
      HasModelObject |= Node.hasAnyTag(Policy.HasLifetime);
    }
  }

  bool isEmpty() const {
    return Pending == NoNode && Destructible.empty() && !HasModelObject;
  }
};

} // namespace

/// Returns a dead object among \p Candidates, or NoNode. An owner is returned
/// before the objects that it owns.
static NodeId findDeadObject(const ProgramState &State,
                             ArrayRef<NodeId> Candidates,
                             const Reachability &Nodes) {
  NodeId Outermost = NoNode;
  for (const NodeId Id : Candidates)
    if (!Nodes.Live[Id] && !Nodes.Escaped[Id] && !Nodes.Leaked[Id] &&
        (Outermost == NoNode || State.computeReachableSet(Id)[Outermost]))
      Outermost = Id;
  return Outermost;
}

/// Returns the object whose destructor runs next. If there is none, returns the
/// reachability of the nodes instead. It clears the dying objects whose
/// destructors have all run, and keeps \p Objects up to date with \p State.
static std::variant<NodeId, Reachability>
advanceToNextDestructor(const Program &Prog, ProgramState &State,
                        LifetimeNodes &Objects) {
  while (true) {
    if (Objects.Pending == NoNode) {
      Reachability Nodes(State, Objects.Tracked);
      Objects.Pending = findDeadObject(State, Objects.Destructible, Nodes);
      if (Objects.Pending == NoNode)
        return Nodes;
      State[Objects.Pending].Attributes |= PendingDestruction;
    }
    const NodeId Object = Objects.Pending;
    for (const NodeId Subobject : State.getSubobjects(Object))
      if (hasDestructor(Prog, State[Subobject]))
        return Subobject;
    clearLocation(State, Object);
    State[Object].Attributes &= ~PendingDestruction;
    State[Object].removeTags(State.getTagPolicy().ClearedByWrite);
    Objects = LifetimeNodes(Prog, State);
  }
}

/// Runs the destructor \p Id on \p Object.
static void callDestructor(ExecutionContext &Context, ProgramState State,
                           ir::FunctionId Id, NodeId Object,
                           StateList &Successors) {
  SymbolicExecutor &Executor = Context.getExecutor();
  const CallArguments Arguments{.Object = Object};
  const bool IsNeeded =
      Context.getModel().needsCalleeBody(Context, State, Arguments);
  if (IsNeeded)
    Executor.getDependencies().requestOwnDefinition(Id);
  const LinkedFunction *Destructor = Context.resolveFunction(Id);
  // Opaque code may have changed a heap object whose address it has.
  const bool IsEscapedAllocation =
      State[Object].hasAnyAttribute(AddressEscaped) &&
      State[Object].hasAnyAttribute(HeapAllocated);
  if (Destructor &&
      (IsNeeded || Executor.getCallGraph().isRelevant(*Destructor) ||
       Executor.getFunctionInfo().isTrivialCallee(*Destructor,
                                                  Context.getFunction())) &&
      !IsEscapedAllocation &&
      CallEvaluator(Context).applySummary(State, *Destructor, Arguments,
                                          CallKind::Destructor, Successors))
    return;
  Context.getModel().evalOpaqueDestructor(Context, State, Object);
  Successors.push_back(std::move(State));
}

/// Runs the destructors of \p Object and its bases, but not those of its
/// fields.
static void destroyObject(ExecutionContext &Context, ProgramState State,
                          NodeId Object, StateList &Successors) {
  if (const NodeId Callable =
          State[Object].findEdgeTarget(PathElement::Deferred);
      Callable != NoNode) {
    State.removeEdge(Object, PathElement::Deferred);
    return CallEvaluator(Context).invokeCallable(
        std::move(State), Callable, {}, CallKind::Destructor, Successors);
  }
  const ir::Class *Class =
      Context.getProgram().findClass(std::exchange(State[Object].Class, {}));
  assert(Class && "the object has no destructor");
  StateList States;
  States.push_back(std::move(State));
  for (const ir::FunctionId Id : Class->Destructors) {
    StateList NextStates;
    for (ProgramState &Current : States)
      callDestructor(Context, std::move(Current), Id, Object, NextStates);
    States = std::move(NextStates);
  }
  for (ProgramState &Current : States)
    Successors.push_back(std::move(Current));
}

void runPendingDestructors(ExecutionContext &Context, ProgramState State,
                           DeathReason Reason, StateList &Successors) {
  const Program &Prog = Context.getProgram();
  LifetimeNodes Objects(Prog, State);
  if (Objects.isEmpty())
    return Successors.push_back(std::move(State));

  StateList Worklist;
  while (Context.consumeSteps(State.Nodes.size())) {
    const auto Next = advanceToNextDestructor(Prog, State, Objects);
    if (const NodeId *Object = std::get_if<NodeId>(&Next)) {
      destroyObject(Context, std::move(State), *Object, Worklist);
    } else {
      if (Objects.HasModelObject)
        Context.getModel().checkDeadValues(
            Context, State, std::get<Reachability>(Next), Reason);
      Successors.push_back(std::move(State));
    }
    if (Worklist.empty())
      return;
    State = Worklist.pop_back_val();
    Objects = LifetimeNodes(Prog, State);
  }
}

void destroyLocals(ExecutionContext &Context, ProgramState State,
                   ir::VariableId FirstVariable, DeathReason Reason,
                   StateList &Successors) {
  const ir::Function &Body = Context.getBody();
  FirstVariable = std::max(FirstVariable, Body.getFirstLocal());
  StateList Worklist;
  Worklist.push_back(std::move(State));
  while (!Worklist.empty()) {
    ProgramState Current = Worklist.pop_back_val();
    assert(!Current.Variables.empty() && "the inputs must stay bound");
    // Variables are unbound up to the first whose death may have an effect.
    const BitVector NeedsCleanup = findNodesNeedingCleanup(Context, Current);
    bool HasEffect = false;
    while (!HasEffect && Current.Variables.back().Variable >= FirstVariable) {
      const auto [Variable, Location] = Current.Variables.pop_back_val();
      HasEffect = NeedsCleanup[Location];
      if (HasEffect &&
          Body.getVariableKind(Variable) == ir::VariableKind::Local)
        Current[Location].Attributes |= PendingDestruction;
    }
    runPendingDestructors(Context, std::move(Current), Reason,
                          HasEffect ? Worklist : Successors);
  }
}

} // namespace spanner_tidy
