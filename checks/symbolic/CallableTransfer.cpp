//===--- CallableTransfer.cpp - Callables and callbacks -------------------===//

#include "checks/symbolic/BoundCallable.h"
#include "checks/symbolic/CallEvaluator.h"
#include "checks/symbolic/Constraints.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "checks/symbolic/StoredClosures.h"
#include "checks/symbolic/TransferFunctions.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;
using enum ValueAttributes;

void evalCallable(const ir::CallableInst &Inst, ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  const NodeId Value =
      State.addConstant(ConstantValue::getFunction(Inst.Function));
  if (Inst.IsMethod)
    State[Value].Attributes = Method;
  State.setValue(Dest, Value);
}

void evalCapture(const ir::CaptureInst &Inst, ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  initBoundCallable(State, Dest, Inst.Placeholders);
  setBoundTarget(State, Dest, takeAddress(State, Inst.Callee));
  for (const auto [Index, Argument] : enumerate(Inst.Arguments))
    setBoundArgument(State, Dest, Index, takeAddress(State, Argument));
}

void evalInvoke(ExecutionContext &Context, const ir::InvokeInst &Inst,
                ProgramState State, StateList &Successors) {
  CallArguments Arguments{.Explicit = resolvePaths(State, Inst.Arguments)};
  Arguments.Result = State.resolvePath(Inst.Dest);
  const NodeId Callable = State.resolvePath(Inst.Callee);
  beginClosureInvocation(State, Callable);
  CallEvaluator Evaluator(Context);
  if (!Inst.IsAlternative)
    return Evaluator.invokeCallable(std::move(State), Callable,
                                    std::move(Arguments), CallKind::Ordinary,
                                    Successors);
  // Another alternative may run instead. The model observes this one, but its
  // effects on the state are discarded.
  StateList Discarded;
  Evaluator.invokeCallable(State, Callable, std::move(Arguments),
                           CallKind::Ordinary, Discarded);
  Successors.push_back(std::move(State));
}

void evalThrowIf(ExecutionContext &Context, const ir::ThrowIfInst &Inst,
                 ProgramState State, StateList &Successors) {
  const NodeId Condition = State.resolveValue(Inst.Condition);
  const bool NeedsPath = Context.getInstruction().TryIndex != ir::NoIndex ||
                         Context.getModel().needsExceptionPath(State);
  assumeZero(std::move(State), Condition,
             [&](ProgramState BranchState, bool IsZero) {
               if (!IsZero)
                 BranchState.PendingThrow = Context.getTrace();
               if (IsZero || NeedsPath)
                 Successors.push_back(std::move(BranchState));
             });
}

/// Replaces each counter among the nodes from \p FirstNode on by an unknown
/// value, as if its update had been repeated.
static void widenCounters(ProgramState &State, NodeId FirstNode) {
  for (const NodeId Id : seq<NodeId>(FirstNode, State.Nodes.size())) {
    if (!State[Id].isInteger() || !State[Id].hasAnyAttribute(LoopVariant) ||
        State[Id].hasAnyAttribute(External))
      continue;
    State[Id].setConstant({.Kind = ValueKind::Unknown});
  }
}

/// Marks the counters that the closure at \p Callable updates as differing in
/// each call.
static void markCountersVariant(const ExecutionContext &Context,
                                ProgramState &State, NodeId Callable) {
  const HeapNode *Closure = State.findValue(Callable);
  const LinkedFunction *Callee =
      Closure && Closure->Kind == ValueKind::Function
          ? Context.resolveFunction(Closure->getFunction())
          : nullptr;
  if (!Callee)
    return;
  for (const ir::Instruction &Inst : Callee->Body.Instructions) {
    const auto *Update = Inst.getIf<ir::AppendInst>();
    if (!Update || Update->Dest.Root != ir::ThisVariable)
      continue;
    NodeId Counter = Callable;
    for (const PathElement Element : Update->Dest.Elements)
      if (Counter != NoNode)
        Counter = State[Counter].findEdgeTarget(Element);
    // Other variables may share the value of the counter.
    if (const HeapNode *Value = State.findValue(Counter);
        Value && Value->isInteger()) {
      const NodeId Copy = State.addConstant(Value->getConstant());
      State[Copy].Attributes = LoopVariant;
      State.setValue(Counter, Copy);
    }
  }
}

/// The range is empty on one path. On the others, one call stands for any
/// number.
void evalRepeat(ExecutionContext &Context, const ir::RepeatInst &Inst,
                ProgramState State, StateList &Successors) {
  const NodeId Callable = State.resolvePath(Inst.Callee);
  const NodeId Range = State.resolvePath(Inst.getRange());
  // The range is a container, or an iterator that points to an element.
  const bool IsContainer =
      State[Range].hasEdge(PathElement::Element) || !State.findValue(Range);
  const NodeId Element = State.getOrCreateEdgeTarget(
      Range, IsContainer ? PathElement::Element : PathElement::Deref);
  for (const ir::AccessPath &Argument : Inst.Arguments)
    if (Argument != Inst.Callee)
      escapeNodes(State, State.resolvePath(Argument));
  if (Context.isEntryFunction() && !Context.getEnclosingLoop())
    markLoopInvariant(State);
  State[Element].Attributes |= LoopVariant;
  Successors.push_back(State);
  markCountersVariant(Context, State, Callable);
  Context.getModel().checkRepeatedCall(Context, State, Element);
  CallArguments Arguments{.Explicit = {Element}};
  if (Inst.IsFold)
    Arguments.Explicit = {State.addNode(External | LoopVariant), Element};
  const size_t FirstOutcome = Successors.size();
  const NodeId FirstNewNode = State.Nodes.size();
  CallEvaluator(Context).invokeCallable(std::move(State), Callable,
                                        std::move(Arguments),
                                        CallKind::Ordinary, Successors);
  for (ProgramState &Outcome : drop_begin(Successors, FirstOutcome))
    widenCounters(Outcome,
                  std::min<NodeId>(FirstNewNode, Outcome.Nodes.size()));
}

/// Returns true if the current function may start more than one thread.
static bool maySpawnSeveralThreads(const ExecutionContext &Context) {
  return Context.getEnclosingLoop() ||
         count_if(Context.getBody().Instructions,
                  [](const ir::Instruction &Inst) {
                    return Inst.is<ir::SpawnInst>();
                  }) > 1;
}

/// Returns true if \p Body passes on \p Variable at most once, so that at most
/// one of the threads that it starts outside a loop receives it.
static bool isPassedOnOnce(const ir::Function &Body, ir::VariableId Variable) {
  const auto PassesOn = [&](const ir::Instruction &Inst) {
    const auto *Call = Inst.getIf<ir::CallInst>();
    return any_of(Inst.getSourceOperands(), [&](const ir::AccessPath *Source) {
      return Source->Root == Variable && !(Call && Source == &Call->Object);
    });
  };
  return count_if(Body.Instructions, PassesOn) <= 1;
}

/// Returns the nodes that the threads of the current function have in common.
/// Temporaries, such as the closure, the variables that the enclosing loop
/// declares and the elements of containers belong to one thread, and so do the
/// objects that only they lead to.
static BitVector findThreadSharedNodes(const ExecutionContext &Context,
                                       const ProgramState &State) {
  if (!maySpawnSeveralThreads(Context))
    return {};
  const ir::Function &Body = Context.getBody();
  const Loop *EnclosingLoop = Context.getEnclosingLoop();
  SmallVector<NodeId> Worklist;
  for (const auto [Variable, Location] : State.Variables)
    if (Variable < Body.getFirstLocal() ||
        (Body.isScoped(Variable) &&
         (EnclosingLoop ? Context.isDefinedBeforeLoop(Variable, *EnclosingLoop)
                        : !isPassedOnOnce(Body, Variable))))
      Worklist.push_back(Location);
  BitVector Shared(State.Nodes.size());
  while (!Worklist.empty()) {
    const NodeId Id = Worklist.pop_back_val();
    if (Shared[Id])
      continue;
    Shared.set(Id);
    for (const HeapEdge &Edge : State[Id].Edges)
      if (!Edge.Label.isWeak() &&
          !State[Edge.Target].hasAnyAttribute(SummaryNode))
        Worklist.push_back(Edge.Target);
  }
  return Shared;
}

/// Forgets the numbers that the current path has assigned to global variables.
static void forgetAssignedGlobals(ProgramState &State) {
  for (const auto [Label, Global] :
       to_vector(State[ProgramState::Globals].Edges))
    if (const HeapNode *Value = State.findValue(Global);
        Label.isField() && Label.getPathElement().isMember() && Value &&
        Value->isInteger() && !Value->hasAnyAttribute(External))
      State.setValue(Global, State.addNode(External));
}

/// The thread is executed so that the model observes it. The current function
/// does not wait for it, so there its operands escape, and it may write to
/// global variables.
void evalSpawn(ExecutionContext &Context, const ir::SpawnInst &Inst,
               ProgramState &State) {
  const NodeId Callable = State.resolvePath(Inst.Callee);
  CallArguments Arguments{.Explicit = resolvePaths(State, Inst.Arguments)};
  ProgramState ThreadState = State;
  const BitVector Shared = findThreadSharedNodes(Context, ThreadState);

  // The thread receives a copy of each argument, except the object of a method.
  const bool IsMethod =
      ThreadState[ThreadState.getOrCreateValue(Callable)].hasAnyAttribute(
          Method);
  for (auto [Index, Argument] : enumerate(Arguments.Explicit)) {
    if ((IsMethod && Index == 0) || Inst.ReferenceArguments.contains(Index))
      continue;
    const ObjectSnapshot Object = readObject(ThreadState, Argument);
    Argument = ThreadState.addNode();
    writeObject(ThreadState, Argument, Object);
  }
  for (const unsigned Id : Shared.set_bits())
    ThreadState[Id].Attributes |= ThreadShared;
  Context.getModel().checkThreadStart(ThreadState);

  StateList Discarded;
  CallEvaluator(Context).invokeCallable(std::move(ThreadState), Callable,
                                        std::move(Arguments), CallKind::Thread,
                                        Discarded);
  escapeOperands(Context, State);
  forgetAssignedGlobals(State);
}

void evalRunOnce(ExecutionContext &Context, const ir::RunOnceInst &Inst,
                 ProgramState State, StateList &Successors) {
  const NodeId Flag = State.resolvePath(Inst.Flag);
  const NodeId HasRun = State.getOrCreateValue(Flag);
  assumeZero(std::move(State), HasRun,
             [&](ProgramState BranchState, bool IsFirstCall) {
               if (!IsFirstCall)
                 return Successors.push_back(std::move(BranchState));
               // An external constant looks like a tested value, so opaque code
               // is not assumed to reset it.
               const NodeId True = BranchState.addInteger(1);
               BranchState[True].Attributes = External;
               BranchState.setValue(Flag, True);
               const NodeId Callable = BranchState.resolvePath(Inst.Callee);
               CallArguments Arguments{
                   .Explicit = resolvePaths(BranchState, Inst.Arguments)};
               CallEvaluator(Context).invokeCallable(
                   std::move(BranchState), Callable, std::move(Arguments),
                   CallKind::Ordinary, Successors);
             });
}

} // namespace spanner_tidy
