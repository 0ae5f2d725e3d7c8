//===--- CallEvaluator.cpp - Direct and indirect calls --------------------===//

#include "checks/symbolic/CallEvaluator.h"
#include "checks/symbolic/BoundCallable.h"
#include "checks/symbolic/Footprint.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

SmallVector<NodeId, 4> resolvePaths(ProgramState &State,
                                    ArrayRef<ir::AccessPath> Paths) {
  SmallVector<NodeId, 4> Locations;
  for (const ir::AccessPath &Path : Paths)
    Locations.push_back(State.resolvePath(Path));
  return Locations;
}

const CallTrace *
CallEvaluator::findRelevantThrow(const ProgramState &State) const {
  if (!Context.getInstruction().isUserCall() ||
      !Context.getModel().needsExceptionPath(State))
    return nullptr;
  return Executor.getSideEffects().findEffectAt(Context.getPoint(),
                                                SideEffect::Throw);
}

CallEvaluator::CallTargets
CallEvaluator::resolveTargets(const ir::CallInst &Call,
                              const ProgramState &State, NodeId Object) const {
  const Program &Prog = Context.getProgram();
  const ir::Class *DynamicType = Call.IsVirtual && Object != NoNode
                                     ? Prog.findClass(State[Object].Class)
                                     : nullptr;
  if (DynamicType)
    for (const auto &[Method, Overrider] : DynamicType->Overriders) {
      if (Method != Call.Callee)
        continue;
      // The expectations of a test decide what the method of a mock does.
      const LinkedFunction *Definition = Context.resolveFunction(Overrider);
      const ir::Class *Parent =
          Definition ? Prog.findClass(Definition->Body.ParentClass) : nullptr;
      if (!Definition || (Parent && Parent->IsMock))
        return {.Id = Overrider};
      return {Overrider, {Definition}};
    }
  if (Call.IsVirtual && Executor.isMocked(Call.ReceiverClass))
    return {};
  CallTargets Targets{Call.Callee, Prog.getCallTargets(Context.getPoint()),
                      Call.IsVirtual};
  // An override that calls its own method is a decorator or a composite.
  // Nesting each of them in itself would multiply the paths.
  const auto IsRunning = [&](const LinkedFunction *Target) {
    return Executor.isOnCallStack(*Target);
  };
  Targets.OmitsRunningTarget = any_of(Targets.Definitions, IsRunning) &&
                               !all_of(Targets.Definitions, IsRunning);
  if (Targets.OmitsRunningTarget)
    erase_if(Targets.Definitions, IsRunning);
  return Targets;
}

/// Returns true if \p Call must be followed because it may not return. Finding
/// that out can cost a parse, so this asks only about a likely fatal error: a
/// call without a result that is conditional or receives a false argument.
bool CallEvaluator::mayEndPath(const ir::CallInst &Call,
                               const ProgramState &State,
                               const CallArguments &Arguments) const {
  if (Call.Dest || !Call.IsUserCode || Call.IsVirtual)
    return false;
  const auto IsLikelyFatal = [&] {
    const auto IsFalse = [&](NodeId Argument) {
      const HeapNode *Value = State.findValue(Argument);
      return Value && Value->isZero();
    };
    const ControlFlowGraph &CFG =
        Context.getProgram().getCFG(Context.getFunction());
    const uint32_t BlockIndex = CFG.getBlockIndex(Context.getPoint().Index);
    return any_of(Arguments.Explicit, IsFalse) ||
           any_of(CFG.getPredecessors(BlockIndex), [&](uint32_t Index) {
             return CFG.getBlock(Index).Successors.size() > 1;
           });
  };
  const auto HasLifetime = [&](const HeapNode &Node) {
    return Node.hasAnyTag(State.getTagPolicy().HasLifetime);
  };
  const bool IsLastCallOfHelper =
      !Executor.getCallGraph().isRelevant(Context.getFunction()) &&
      findLastUserCall(Context.getBody()) == &Context.getInstruction();
  if (!IsLastCallOfHelper &&
      (none_of(State.Nodes, HasLifetime) || !IsLikelyFatal()))
    return false;
  Executor.getDependencies().requestOwnDefinition(Call.Callee);
  const LinkedFunction *Callee = Context.resolveFunction(Call.Callee);
  return Callee && Executor.getFunctionInfo().mayEndPath(*Callee);
}

/// Returns the locations in \p Member whose values have a constraint.
static SmallVector<NodeId> findKnownValues(const ProgramState &State,
                                           NodeId Member) {
  SmallVector<NodeId> Locations;
  for (const NodeId Location : State.getSubobjects(Member))
    if (const HeapNode *Value = State.findValue(Location);
        Value && !hasIdentity(State, *Value) &&
        (Value->Kind != ValueKind::Unknown ||
         any_of(Value->Edges,
                [](HeapEdge Edge) { return Edge.Label.isWeak(); })))
      Locations.push_back(Location);
  return Locations;
}

/// An opaque call is assumed to preserve globals and the fields that were only
/// tested. This forgets those that the callee \p CalleeId visibly writes.
void CallEvaluator::invalidateWrittenMembers(
    ir::FunctionId CalleeId, ProgramState &State,
    const CallArguments &Arguments) const {
  SmallVector<NodeId, 8> Roots = Arguments.getInputs();
  Roots.push_back(ProgramState::Globals);
  const BitVector Reachable = State.computeReachableSet(Roots);
  SmallVector<NodeId> Written;
  for (const unsigned Id : Reachable.set_bits())
    for (const auto [Label, Member] : State[Id].Edges) {
      if (!Label.isField() || !Label.getPathElement().isMember())
        continue;
      const SmallVector<NodeId> Locations = findKnownValues(State, Member);
      if (Locations.empty())
        continue;
      Executor.getDependencies().requestOwnDefinition(CalleeId);
      const LinkedFunction *Callee = Context.resolveFunction(CalleeId);
      if (!Callee || Callee->Body.Kind == ir::FunctionKind::Constructor)
        return;
      if (Executor.getFunctionInfo().mayWriteMember(*Callee,
                                                    Label.getPathElement()))
        append_range(Written, Locations);
    }
  for (const NodeId Location : Written) {
    State.removeEdge(Location, ir::PathElement::Deref);
    State[State.getOrCreateValue(Location)].addTaint({.IsLoopVariant = true});
  }
}

void CallEvaluator::evalCall(const ir::CallInst &Call, ProgramState State,
                             StateList &Successors) {
  Model &LibraryModel = Context.getModel();
  CallArguments Arguments{.Explicit = resolvePaths(State, Call.Arguments)};
  Arguments.Result = State.resolvePath(Call.Dest);
  if (Call.Object)
    Arguments.Object = State.resolvePath(Call.Object);
  if (!mayCaptureOperands(Call))
    return LibraryModel.evalOpaqueCall(Context, std::move(State), Arguments,
                                       Successors);
  LibraryModel.checkPreCall(Context, State);

  FunctionInfoCache &FunctionInfo = Executor.getFunctionInfo();
  const auto [CalleeId, Callees, IsUnresolved, OmitsRunningTarget] =
      resolveTargets(Call, State, Arguments.Object);
  // Whether a small validation function throws depends on its arguments, and a
  // helper that never fails causes no early return.
  const bool IsNeeded =
      LibraryModel.needsCalleeBody(Context, State, Arguments) ||
      (Callees.size() == 1 && findRelevantThrow(State) &&
       FunctionInfo.isSmall(*Callees.front())) ||
      (Callees.size() == 1 && Call.ReturnsStatus && !Call.IsVirtual &&
       isParsedWithCaller(*Callees.front(), Context.getFunction()) &&
       LibraryModel.needsExceptionPath(State)) ||
      mayEndPath(Call, State, Arguments);
  const auto IsRelevant = [&](const LinkedFunction *Callee) {
    return Executor.getCallGraph().isRelevant(*Callee);
  };
  if (IsNeeded && IsUnresolved)
    Executor.getDependencies().requestDefinition(CalleeId);
  else if (IsNeeded)
    Executor.getDependencies().requestOwnDefinition(CalleeId);
  // The omitted target may release a resource, so no guard is provably safe.
  if (IsNeeded && OmitsRunningTarget)
    Context.markWidened();

  // The files of the overrides that are not needed may not have been parsed.
  bool AreAllFollowed = !Callees.empty() && (IsNeeded || !IsUnresolved);
  for (const LinkedFunction *Callee : Callees)
    AreAllFollowed &=
        (IsNeeded || IsRelevant(Callee) ||
         (!Call.IsVirtual &&
          FunctionInfo.isTrivialCallee(*Callee, Context.getFunction()))) &&
        applySummary(State, *Callee, Arguments, CallKind::Ordinary, Successors,
                     IsUnresolved);
  if (AreAllFollowed)
    return;
  if (Call.IsUserCode && !IsUnresolved)
    invalidateWrittenMembers(CalleeId, State, Arguments);
  LibraryModel.evalOpaqueCall(Context, std::move(State), Arguments, Successors);
}

void CallEvaluator::invokeCallable(ProgramState State, NodeId Callable,
                                   CallArguments Arguments, CallKind Kind,
                                   StateList &Successors) {
  Callable = unwrapBoundCallable(State, Callable, Arguments.Explicit);
  const NodeId Value = State.getOrCreateValue(Callable);
  Arguments.Object = Callable;
  if (State[Value].hasAnyAttribute(ValueAttributes::Method) &&
      !Arguments.Explicit.empty()) {
    Arguments.Object = Arguments.Explicit.front();
    Arguments.Explicit.erase(Arguments.Explicit.begin());
  }

  if (State[Value].Kind == ValueKind::Function) {
    const ir::FunctionId CalleeId = State[Value].getFunction();
    const LinkedFunction *Callee = Context.resolveFunction(CalleeId);
    const bool IsNeeded =
        Kind != CallKind::Ordinary ||
        Context.getModel().needsCalleeBody(Context, State, Arguments);
    if (IsNeeded)
      Executor.getDependencies().requestDefinition(CalleeId);
    if (Callee &&
        (IsNeeded || Executor.getCallGraph().isRelevant(*Callee) ||
         Executor.getFunctionInfo().isTrivialCallee(*Callee,
                                                    Context.getFunction())) &&
        applySummary(State, *Callee, Arguments, Kind, Successors))
      return;
    invalidateWrittenMembers(CalleeId, State, Arguments);
  }

  // An opaque callable has no signature, so it may write through any pointer.
  escapeNodes(State, Arguments.getInputs());
  for (const NodeId Argument : Arguments.Explicit)
    if (const NodeId Pointee = State.findValueId(Argument);
        Pointee != NoNode && State[Pointee].Kind == ValueKind::NonZero)
      invalidateLocation(State, Pointee, {.IsLoopVariant = true});
  Successors.push_back(std::move(State));
}

/// Returns a location for each variable of \p Callee up to its last parameter.
/// Surplus arguments escape, and missing ones are unknown.
static SmallVector<NodeId, 8> bindArguments(ProgramState &State,
                                            const LinkedFunction &Callee,
                                            const CallArguments &Arguments) {
  SmallVector<NodeId, 8> Locations{ProgramState::Globals, Arguments.Result,
                                   Arguments.Object};
  append_range(Locations, Arguments.Explicit);
  const size_t VariableCount = Callee.Body.getFirstLocal().getValue();
  if (Locations.size() > VariableCount)
    escapeNodes(State, ArrayRef(Locations).drop_front(VariableCount));
  Locations.resize(VariableCount, NoNode);
  for (NodeId &Location : Locations)
    if (Location == NoNode)
      Location = State.addNode(ValueAttributes::External);
  return Locations;
}

bool CallEvaluator::applySummary(const ProgramState &State,
                                 const LinkedFunction &Callee,
                                 const CallArguments &Arguments, CallKind Kind,
                                 StateList &Successors, bool IsUnresolved) {
  Model &LibraryModel = Context.getModel();
  ProgramState CallerState = State.copyWithCapacity();
  const SmallVector<NodeId, 8> Locations =
      bindArguments(CallerState, Callee, Arguments);
  Footprint Call{
      .Callee = Callee,
      .Globals = Executor.getFunctionInfo().getAccessedGlobals(Callee),
      .IncludesGlobalFacts = Executor.getCallGraph().isRelevant(Callee) ||
                             Context.getInstruction().returnsDescriptor()};
  ProgramState Input = Call.extractInput(CallerState, Locations);
  LibraryModel.abstractCalleeInput(Context, CallerState, Input);
  const CallImportance Importance = LibraryModel.getImportance(Input);
  const Summary *CalleeSummary = Executor.getOrComputeSummary(
      Context.getPoint(), Callee, Importance, std::move(Input),
      [&](ProgramState &ExactInput) { Call.generalizeInput(ExactInput); });
  if (CalleeSummary ? CalleeSummary->IsWidened
                    : Importance == CallImportance::Essential)
    Context.markWidened();
  if (!CalleeSummary)
    return false;

  Context.setShortensTraces(IsUnresolved || CalleeSummary->IsRecursive ||
                            Executor.isOnCallStack(Callee));
  LibraryModel.applySummary(Context, CallerState, *CalleeSummary, Call, Kind);
  for (const ProgramState &Outcome : CalleeSummary->Outcomes) {
    // An exception that leaves a destructor terminates the program.
    if ((Outcome.PendingThrow && Kind == CallKind::Destructor) ||
        !Call.isFeasible(Outcome, CallerState))
      continue;
    ProgramState &Result = Successors.emplace_back(
        CallerState.copyWithCapacity(Outcome.Nodes.size()));
    Call.copyOutcome(Outcome, Result);
    Result.PendingThrow =
        Context.rebaseTrace(Outcome.PendingThrow, Result.PendingThrow);
    LibraryModel.applyOutcome(Context, CallerState, *CalleeSummary, Outcome,
                              Call, Result);
  }
  Context.setShortensTraces(false);
  return true;
}

} // namespace spanner_tidy
