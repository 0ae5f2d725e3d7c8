//===--- CallableFlow.cpp - Data flow of callable values ------------------===//

#include "checks/analysis/CallableFlow.h"
#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/ContainerAccess.h"
#include "checks/analysis/TableLookups.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include <optional>

using namespace llvm;

namespace spanner_tidy {

namespace {

/// An instruction that passes the callable on, and so determines how often it
/// runs, however often other code calls the function that receives it.
struct Anchor {
  ProgramPoint Point;
  /// The kind of the edge from Point: Call, Indirect, Queued, Spawn or Repeat.
  CallEdge::Kind EdgeKind = CallEdge::Kind::Call;

  explicit operator bool() const { return static_cast<bool>(Point); }
};

/// A location that holds the callable, and how the callable got there.
struct FlowState {
  UseIndex::Location Loc;
  /// Set while the callable is an argument of a helper.
  Anchor Caller;
  /// Set once the callable has been in a member, a capture or a container. If
  /// that is a queue, the callable runs as often as this instruction.
  Anchor Store;
  /// The object of the method to which the callable was last passed.
  std::optional<UseIndex::Location> Receiver;
  /// Set if Loc holds a lambda that wraps the callable: the instruction of that
  /// lambda which invokes it.
  ProgramPoint WrapperCall;
  /// Set once the callable has been in what may be the entry of a table.
  TableStore Entry;
};

class CallableFlowAnalysis {
public:
  CallableFlowAnalysis(const Program &Prog, UseIndex &Uses,
                       DependencyRecorder &Dependencies,
                       const LinkedFunction &Callee, bool FollowsStores,
                       std::vector<CallEdge> &Edges, unsigned WrapperDepth = 0)
      : Prog(Prog), Uses(Uses), Dependencies(Dependencies), Callee(Callee),
        FollowsStores(FollowsStores), Edges(Edges), WrapperDepth(WrapperDepth),
        Accesses(Uses, Prog, Dependencies), Tables(Uses, Prog, Dependencies) {}

  void run(ProgramPoint CreationPoint);

private:
  bool solve();
  void enqueue(const FlowState &State);
  void visitUse(const FlowState &State, UseIndex::OperandUse Use);
  void visitReturn(FlowState State, const LinkedFunction &Function);
  void visitAssignment(FlowState State, UseIndex::OperandUse Source,
                       const ir::AccessPath &Dest);
  void visitResult(const FlowState &State, ProgramPoint Point);
  void visitAliases(FlowState State, ProgramPoint CallerPoint,
                    const LinkedFunction &Function, const ir::AccessPath &Dest);
  void visitCapture(FlowState State, UseIndex::OperandUse Source);
  ProgramPoint findWrapperCall(const UseIndex::Location &Capture);
  void visitCallOperand(FlowState State, UseIndex::OperandUse Use);
  void visitCallbackArgument(FlowState State, UseIndex::OperandUse Use,
                             uint32_t ArgumentIndex);
  SmallVector<Anchor, 2> findAnchors(const FlowState &State,
                                     UseIndex::OperandUse Use);
  SmallVector<Anchor, 2> restrictToReceiver(const UseIndex::Location &Receiver,
                                            Anchor Access);
  SmallVector<Anchor, 2> restrictToKey(const FlowState &State,
                                       UseIndex::OperandUse Use, Anchor Access,
                                       SmallVector<Anchor, 2> Anchors);
  void addCallEdges(const FlowState &State, UseIndex::OperandUse Invocation,
                    CallEdge::Kind Kind);
  void addEdge(const FlowState &State, ProgramPoint Invocation,
               CallEdge::Kind Kind);

  const Program &Prog;
  UseIndex &Uses;
  DependencyRecorder &Dependencies;
  const LinkedFunction &Callee;
  const bool FollowsStores;
  std::vector<CallEdge> &Edges;
  /// The number of enclosing analyses that are examining a wrapper.
  const unsigned WrapperDepth;
  ContainerAccessAnalysis Accesses;
  TableLookupAnalysis Tables;
  /// Some lookup does not find the callable, because it has another key.
  bool HasExcludedLookup = false;
  SmallVector<FlowState> Worklist;
  /// The Loc, the anchors and the entry of each state that was enqueued.
  DenseSet<std::tuple<UseIndex::Location, ProgramPoint, ProgramPoint, unsigned,
                      ProgramPoint>>
      Visited;
};

} // namespace

void CallableFlowAnalysis::enqueue(const FlowState &State) {
  const unsigned EdgeKinds = std::to_underlying(State.Caller.EdgeKind) << 8U |
                             std::to_underlying(State.Store.EdgeKind);
  if (Visited
          .insert({State.Loc, State.Caller.Point, State.Store.Point, EdgeKinds,
                   State.Entry.Point})
          .second)
    Worklist.push_back(State);
}

/// Processes the worklist. Returns false if the callable reaches too many
/// locations.
bool CallableFlowAnalysis::solve() {
  constexpr size_t MaxStates = 4096;
  while (!Worklist.empty() && Visited.size() <= MaxStates) {
    const FlowState State = Worklist.pop_back_val();
    const auto &[Owner, Name] = State.Loc;
    if (!Owner)
      Dependencies.requestReferences(std::get<ir::PathElement>(Name));
    for (const UseIndex::OperandUse Use : Uses.getUses(State.Loc))
      visitUse(State, Use);
    if (Owner && State.Loc == UseIndex::Location(Owner, ir::ResultVariable))
      visitReturn(State, *Owner);
  }
  return Worklist.empty();
}

void CallableFlowAnalysis::run(ProgramPoint CreationPoint) {
  visitResult({}, CreationPoint);
  if (!solve())
    addEdge({}, CreationPoint, CallEdge::Kind::Escaped);
  // Without any edge, the frequency of the callee would count as unknown.
  else if (HasExcludedLookup)
    addEdge({}, CreationPoint, CallEdge::Kind::Once);
}

//===----------------------------------------------------------------------===//
// Anchors and edges
//===----------------------------------------------------------------------===//

/// Returns the location of \p Object if no other location denotes that object.
static std::optional<UseIndex::Location>
getDistinctObject(const LinkedFunction &Function,
                  const ir::AccessPath &Object) {
  if (!Object ||
      !(Object.Elements.empty() ? Function.Body.getVariableKind(Object.Root) ==
                                      ir::VariableKind::Local
                                : Object.Elements.back().isMember()))
    return std::nullopt;
  return UseIndex::getLocation(Function, Object);
}

/// Replaces \p Access, which is in a method, by the calls of that method on
/// \p Receiver, if other objects of the class receive calls too.
SmallVector<Anchor, 2>
CallableFlowAnalysis::restrictToReceiver(const UseIndex::Location &Receiver,
                                         Anchor Access) {
  const LinkedFunction &Method = *Access.Point.Function;
  Dependencies.requestReferences(Method);
  const std::vector<ProgramPoint> Calls = Uses.findCalls(Method);
  const CallEdge::Kind Kind = Prog.getLoopFor(Access.Point)
                                  ? CallEdge::Kind::Repeat
                                  : CallEdge::Kind::Call;
  SmallVector<Anchor, 2> Anchors;
  for (const ProgramPoint Call : Calls) {
    const ir::AccessPath *Object =
        findArgument(Call.getInstruction(), ir::ThisVariable);
    const std::optional<UseIndex::Location> Other =
        Object ? getDistinctObject(*Call.Function, *Object) : std::nullopt;
    // An object may be moved between a member and a variable, or between the
    // variables of two functions.
    if (!Other || Other->first != Receiver.first || *Other == Receiver)
      Anchors.push_back({Call, Kind});
  }
  if (Anchors.size() == Calls.size())
    return {Access};
  return Anchors;
}

/// Restricts \p Anchors, which stand for \p Access, to the lookups whose key
/// may be that of the callable.
SmallVector<Anchor, 2>
CallableFlowAnalysis::restrictToKey(const FlowState &State,
                                    UseIndex::OperandUse Use, Anchor Access,
                                    SmallVector<Anchor, 2> Anchors) {
  if (!State.Entry.Point || !Use.Operand ||
      Access.Point.Function != Use.Point.Function)
    return Anchors;
  const auto Lookups =
      Tables.findMatchingLookups(State.Entry, Use, Access.Point);
  if (!Lookups)
    return Anchors;
  HasExcludedLookup = true;
  SmallVector<Anchor, 2> Matches;
  for (const Anchor Candidate : Anchors) {
    const bool IsCallOfAccess = is_contained(
        Prog.getCallTargets(Candidate.Point), Access.Point.Function);
    // A more distant call is not related to the calls in Lookups.
    if (!IsCallOfAccess && Candidate.Point != Access.Point) {
      if (!Lookups->empty())
        Matches.push_back(Candidate);
      continue;
    }
    for (const auto [Point, InnermostCall] : *Lookups)
      if (!IsCallOfAccess || InnermostCall == Candidate.Point)
        Matches.push_back({Point, Candidate.EdgeKind == CallEdge::Kind::Call
                                      ? CallEdge::Kind::Indirect
                                      : Candidate.EdgeKind});
  }
  return Matches;
}

/// Returns the instructions that determine how often \p Use has the callable as
/// its operand.
SmallVector<Anchor, 2>
CallableFlowAnalysis::findAnchors(const FlowState &State,
                                  UseIndex::OperandUse Use) {
  using enum ContainerAccess::Kind;
  SmallVector<ContainerAccess, 1> Sources{{.Point = Use.Point}};
  if (State.Store && Use.Operand && State.Caller)
    Sources = {Accesses.classifyUse(Use)};
  else if (State.Store && Use.Operand)
    Sources = Accesses.classifyUseInCallers(Use);

  SmallVector<Anchor, 2> Anchors;
  for (const auto &[Kind, Point, IsInThisObject] : Sources) {
    // Each insertion adds an element, which runs at some later time.
    if (Kind == Removal || Kind == Iteration)
      Anchors.push_back(
          {State.Store.Point, State.Store.EdgeKind == CallEdge::Kind::Repeat
                                  ? CallEdge::Kind::Repeat
                                  : CallEdge::Kind::Spawn});
    if (Kind == Removal)
      continue;
    const Anchor Access{Point, Kind == Iteration ? CallEdge::Kind::Queued
                                                 : CallEdge::Kind::Call};
    SmallVector<Anchor, 2> OfAccess{Access};
    if (State.Caller && Prog.getLoopFor(Point))
      OfAccess = {{State.Caller.Point, CallEdge::Kind::Repeat}};
    else if (State.Caller)
      OfAccess = {State.Caller};
    else if (State.Receiver && IsInThisObject && Kind != None)
      OfAccess = restrictToReceiver(*State.Receiver, Access);
    append_range(Anchors,
                 restrictToKey(State, Use, Access, std::move(OfAccess)));
  }
  return Anchors;
}

/// Adds the edges for \p Invocation, whose \p Kind is Call or Spawn.
void CallableFlowAnalysis::addCallEdges(const FlowState &State,
                                        UseIndex::OperandUse Invocation,
                                        CallEdge::Kind Kind) {
  using enum CallEdge::Kind;
  for (auto [Source, EdgeKind] : findAnchors(State, Invocation)) {
    if (Kind == Spawn && EdgeKind != Repeat)
      EdgeKind = Spawn;
    else if (EdgeKind == Call && State.Store && Source == Invocation.Point)
      EdgeKind = Indirect;
    Edges.push_back({EdgeKind, Source, &Callee, Invocation.Point});
  }
}

/// Adds the edge for \p Invocation, which hands the callable to a library.
void CallableFlowAnalysis::addEdge(const FlowState &State,
                                   ProgramPoint Invocation,
                                   CallEdge::Kind Kind) {
  // A handler is the wrapper, and not what it calls.
  if (State.WrapperCall && Kind == CallEdge::Kind::Handler)
    Edges.push_back({CallEdge::Kind::Indirect, State.WrapperCall, &Callee,
                     State.WrapperCall});
  else
    Edges.push_back({Kind, State.Caller ? State.Caller.Point : Invocation,
                     &Callee, Invocation});
}

//===----------------------------------------------------------------------===//
// Assignments
//===----------------------------------------------------------------------===//

/// Follows the callable into the destination of the instruction at \p Point,
/// which creates or returns it.
void CallableFlowAnalysis::visitResult(const FlowState &State,
                                       ProgramPoint Point) {
  visitAssignment(State, {Point, nullptr},
                  Point.getInstruction().getPrimaryOperand());
}

/// Follows the callable that \p Function returns into its callers.
void CallableFlowAnalysis::visitReturn(FlowState State,
                                       const LinkedFunction &Function) {
  Dependencies.requestReferences(Function);
  const FlowState InHelper = State;
  State.Caller = {};
  // A callable that was an argument returns only to the call that passed it.
  SmallVector<const LinkedFunction *, 2> Helpers;
  if (InHelper.Caller)
    Helpers = Prog.getCallTargets(InHelper.Caller.Point);
  if (is_contained(Helpers, &Function))
    return visitResult(State, InHelper.Caller.Point);
  const std::vector<ProgramPoint> Calls = Uses.findCalls(Function);
  const auto IsInHelper = [&](ProgramPoint Call) {
    return is_contained(Helpers, Call.Function);
  };
  const bool ReturnsToHelper = any_of(Calls, IsInHelper);
  for (const ProgramPoint Call : Calls)
    if (IsInHelper(Call) == ReturnsToHelper)
      visitResult(ReturnsToHelper ? InHelper : State, Call);
}

void CallableFlowAnalysis::visitAssignment(FlowState State,
                                           UseIndex::OperandUse Source,
                                           const ir::AccessPath &Dest) {
  if (!Dest)
    return;
  if (Source.Point.getInstruction().isCapture())
    return visitCapture(State, Source);
  const LinkedFunction &Function = *Source.Point.Function;
  State.Loc = UseIndex::getLocation(Function, Dest);
  const bool IsMember =
      std::holds_alternative<ir::PathElement>(State.Loc.second);
  const FlowState AtSource = State;
  // A later assignment to a member copies the table, and not the entry.
  if (isInMappedValue(Dest) || (IsMember && !State.Entry.Point))
    State.Entry = {Source.Point, State.Caller.Point};
  if (!IsMember && !Dest.contains(ir::PathElement::Element)) {
    // An assignment to an output parameter changes a variable of the caller.
    if (Dest.Root > ir::ThisVariable &&
        Dest.Root < Function.Body.getFirstLocal())
      return visitAliases(State, State.Caller.Point, Function, Dest);
    return enqueue(State);
  }

  if (!FollowsStores)
    return addEdge(State, Source.Point, CallEdge::Kind::Escaped);
  for (const Anchor Store : findAnchors(AtSource, Source)) {
    FlowState Stored{.Loc = State.Loc,
                     .Store = Store,
                     .WrapperCall = State.WrapperCall,
                     .Entry = State.Entry};
    if (State.Caller)
      Stored.Receiver = State.Receiver;
    enqueue(Stored);
    visitAliases(Stored, State.Caller.Point, Function, Dest);
  }
}

/// Follows the callable from \p Dest into the objects to which \p Dest may
/// refer. \p CallerPoint is the call that passed the callable, if any.
void CallableFlowAnalysis::visitAliases(FlowState State,
                                        ProgramPoint CallerPoint,
                                        const LinkedFunction &Function,
                                        const ir::AccessPath &Dest) {
  constexpr size_t MaxAliases = 32;
  SmallVector<UseIndex::ValueSource> Aliases{{&Function, Dest}};
  bool IsPointee = false;
  for (size_t Index = 0; Index < Aliases.size() && Index < MaxAliases;
       ++Index) {
    const LinkedFunction &Owner = *Aliases[Index].Function;
    const ir::VariableId Root = Aliases[Index].Path.Root;
    IsPointee |= Aliases[Index].Path.contains(ir::PathElement::Deref);
    State.Loc = UseIndex::getLocation(Owner, Aliases[Index].Path);
    if (&Owner != &Function)
      State.Caller = {};
    enqueue(State);
    if (std::holds_alternative<ir::PathElement>(State.Loc.second))
      continue;
    if (Root < ir::ThisVariable || Root >= Owner.Body.getFirstLocal()) {
      for (UseIndex::ValueSource &Source :
           Uses.findSources(Owner, Root, Dependencies))
        if (Source.IsAlias || IsPointee)
          Aliases.push_back(std::move(Source));
      continue;
    }
    Dependencies.requestReferences(Owner);
    std::vector<ProgramPoint> Calls = Uses.findCalls(Owner);
    if (is_contained(Calls, CallerPoint))
      Calls = {CallerPoint};
    for (const ProgramPoint Call : Calls)
      if (const auto *Argument = findArgument(Call.getInstruction(), Root))
        Aliases.push_back({Call.Function, *Argument});
  }
}

//===----------------------------------------------------------------------===//
// Captures
//===----------------------------------------------------------------------===//

/// Returns the lambda whose closure \p Closure is initialized at \p Point, or
/// null.
static const LinkedFunction *findCapturingLambda(const Program &Prog,
                                                 ProgramPoint Point,
                                                 ir::VariableId Closure) {
  for (const ir::Instruction &Inst :
       drop_begin(Point.Function->Body.Instructions, Point.Index))
    if (const auto *Callable = Inst.getIf<ir::CallableInst>();
        Callable && Callable->Dest.Root == Closure)
      return Prog.resolveFunction(Callable->Function, *Point.Function);
  return nullptr;
}

static bool writesCaptureOrGlobal(const ir::Instruction &Inst) {
  const ir::VariableId Root = Inst.getPrimaryOperand().Root;
  return Inst.is<ir::SetInst, ir::CopyInst, ir::MoveInst>() &&
         (Root == ir::ThisVariable || Root == ir::GlobalsVariable);
}

/// Returns the instruction at which a lambda invokes \p Capture, if the
/// callable in that capture runs as often as the lambda does. Otherwise returns
/// null.
ProgramPoint
CallableFlowAnalysis::findWrapperCall(const UseIndex::Location &Capture) {
  constexpr unsigned MaxDepth = 2;
  if (WrapperDepth == MaxDepth)
    return {};
  std::vector<CallEdge> Invocations;
  CallableFlowAnalysis InWrapper(Prog, Uses, Dependencies, Callee,
                                 FollowsStores, Invocations, WrapperDepth + 1);
  InWrapper.enqueue({.Loc = Capture});
  if (!InWrapper.solve() || Invocations.empty())
    return {};
  // A lambda that has state may skip the call, and return an earlier result.
  const LinkedFunction &Wrapper = *Capture.first;
  const bool HasState =
      any_of(Wrapper.Body.Instructions, writesCaptureOrGlobal);
  const auto RunsWithWrapper = [&](const CallEdge &Edge) {
    return Edge.EdgeKind == CallEdge::Kind::Call &&
           Edge.Source.Function == &Wrapper && !Prog.getLoopFor(Edge.Source) &&
           (!HasState || Prog.getDominatorTree(Wrapper).dominates(
                             Prog.getBlockIndex(Edge.Source),
                             Wrapper.Body.Blocks.size() - 1));
  };
  return all_of(Invocations, RunsWithWrapper) ? Invocations.front().Source
                                              : ProgramPoint();
}

void CallableFlowAnalysis::visitCapture(FlowState State,
                                        UseIndex::OperandUse Source) {
  const LinkedFunction &Function = *Source.Point.Function;
  const ir::AccessPath &Dest =
      Source.Point.getInstruction().getPrimaryOperand();
  const UseIndex::Location Capture{
      findCapturingLambda(Prog, Source.Point, Dest.Root),
      UseIndex::getLocation(Function, Dest).second};
  if (!Capture.first)
    return addEdge(State, Source.Point, CallEdge::Kind::Escaped);
  // A helper's lambda wraps the callables of all its callers. Following the
  // closure, instead of entering the lambda, keeps those apart.
  if (const ProgramPoint Call =
          State.Caller ? findWrapperCall(Capture) : ProgramPoint()) {
    State.Loc = {&Function, Dest.Root};
    if (!State.WrapperCall)
      State.WrapperCall = Call;
    return enqueue(State);
  }
  for (const Anchor Store : findAnchors(State, Source))
    enqueue({.Loc = Capture,
             .Store = State.Store ? State.Store : Store,
             .WrapperCall = State.WrapperCall});
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

void CallableFlowAnalysis::visitCallOperand(FlowState State,
                                            UseIndex::OperandUse Use) {
  const auto &Call = Use.Point.getInstruction().get<ir::CallInst>();
  if (Use.Operand == &Call.Dest || Call.IsNoEscape)
    return;
  const auto Targets = Prog.getCallTargets(Use.Point);
  // A call on a lambda object names its body, so it is a direct edge already,
  // but not to a callable that the lambda wraps.
  if (Use.Operand == &Call.Object) {
    if (State.WrapperCall && Targets.size() == 1 &&
        Targets.front()->Body.Kind == ir::FunctionKind::Lambda)
      addCallEdges(State, Use, CallEdge::Kind::Call);
    return;
  }
  Dependencies.requestDefinition(Call.Callee);
  // A function with errors may run the callable only once.
  const auto IsCalleeWithErrors = [&](const ir::Function &Body) {
    return Body.Id == Call.Callee && Body.Blocks.empty();
  };
  if (Targets.empty())
    return addEdge(
        State, Use.Point,
        Call.IsUserCode &&
                any_of(Use.Point.Function->Module.Functions, IsCalleeWithErrors)
            ? CallEdge::Kind::Once
            : CallEdge::Kind::Escaped);

  const SmallVector<Anchor, 2> Callers = findAnchors(State, Use);
  if (!State.Caller || !Call.Object.isVariable(ir::ThisVariable))
    State.Receiver = getDistinctObject(*Use.Point.Function, Call.Object);
  const ir::VariableId Parameter =
      ir::getParameterVariable(Use.Operand - Call.Arguments.data());
  for (const Anchor Caller : Callers)
    for (const LinkedFunction *Target : Targets) {
      State.Caller = Caller;
      State.Loc = {Target, Parameter};
      enqueue(State);
    }
}

/// Returns the instruction that creates the callable which the SpawnInst or
/// RepeatInst at \p Point runs, or null if it is not in the same function.
static const ir::CallableInst *findCallback(ProgramPoint Point) {
  const ir::AccessPath *Path = &Point.getInstruction().getPrimaryOperand();
  for (const ir::Instruction &Inst :
       reverse(ArrayRef(Point.Function->Body.Instructions)
                   .take_front(Point.Index))) {
    if (const auto *Copy = Inst.getIf<ir::CopyInst>();
        Copy && Copy->Dest == *Path)
      Path = &Copy->Source;
    else if (const auto *Callable = Inst.getIf<ir::CallableInst>();
             Callable && Callable->Dest == *Path)
      return Callable;
  }
  return nullptr;
}

/// Follows the callable into the callback of a thread or of an algorithm, which
/// receives it as the argument at \p ArgumentIndex.
void CallableFlowAnalysis::visitCallbackArgument(FlowState State,
                                                 UseIndex::OperandUse Use,
                                                 uint32_t ArgumentIndex) {
  const ir::CallableInst *Callable = findCallback(Use.Point);
  if (!Callable)
    return addEdge(State, Use.Point, CallEdge::Kind::Escaped);
  Dependencies.requestDefinition(Callable->Function);
  const LinkedFunction *Target =
      Prog.resolveFunction(Callable->Function, *Use.Point.Function);
  if (!Target)
    return addEdge(State, Use.Point, CallEdge::Kind::Escaped);

  if (!Callable->IsMethod)
    State.Loc = {Target, ir::getParameterVariable(ArgumentIndex)};
  else if (ArgumentIndex == 0)
    State.Loc = {Target, ir::ThisVariable};
  else
    State.Loc = {Target, ir::getParameterVariable(ArgumentIndex - 1)};
  for (const Anchor Caller : findAnchors(State, Use)) {
    State.Caller = Caller;
    enqueue(State);
  }
}

void CallableFlowAnalysis::visitUse(const FlowState &State,
                                    UseIndex::OperandUse Use) {
  using Kind = CallEdge::Kind;
  const ir::Instruction &Inst = Use.Point.getInstruction();
  const ir::AccessPath &Primary = Inst.getPrimaryOperand();
  const bool IsPrimary = Use.Operand == &Primary;
  switch (Inst.getOpcode()) {
  case ir::Opcode::AddressOf:
  case ir::Opcode::Allocate:
  case ir::Opcode::Bind:
  case ir::Opcode::Capture:
  case ir::Opcode::Copy:
  case ir::Opcode::Move:
    if (!IsPrimary)
      visitAssignment(State, Use, Primary);
    break;
  case ir::Opcode::Swap:
    visitAssignment(State, Use, IsPrimary ? Inst.getSourceOperand(0) : Primary);
    break;
  case ir::Opcode::Call:
    visitCallOperand(State, Use);
    break;
  case ir::Opcode::Defer:
  case ir::Opcode::Invoke:
  case ir::Opcode::Own:
  case ir::Opcode::RunTransaction:
    // Each of these invokes its first source operand.
    if (Use.Operand == &Inst.getSourceOperand(0))
      addCallEdges(State, Use, Kind::Call);
    else if (!IsPrimary)
      addEdge(State, Use.Point, Kind::Escaped);
    break;
  case ir::Opcode::RegisterHandler:
    if (IsPrimary)
      addEdge(State, Use.Point, Kind::Handler);
    break;
  case ir::Opcode::Repeat:
    if (IsPrimary)
      addEdge(State, Use.Point, Kind::Repeat);
    else if (State.Store && Primary && *Use.Operand != Primary &&
             Use.Operand == &Inst.get<ir::RepeatInst>().getRange())
      visitCallbackArgument(State, Use, 0);
    break;
  case ir::Opcode::Spawn:
    if (IsPrimary)
      addCallEdges(State, Use, Kind::Spawn);
    else
      visitCallbackArgument(
          State, Use, Use.Operand - Inst.get<ir::SpawnInst>().Arguments.data());
    break;
  case ir::Opcode::RunOnce:
    if (Use.Operand != &Inst.get<ir::RunOnceInst>().Callee)
      break;
    if (hasLocalOnceFlag(Prog, Use.Point))
      addCallEdges(State, Use, Kind::Call);
    else
      addEdge(State, Use.Point, Kind::Once);
    break;
  case ir::Opcode::Escape:
    if (Inst.get<ir::EscapeInst>().MayCall)
      addEdge(State, Use.Point, Kind::Escaped);
    break;
  default:
    break;
  }
}

void addCallableEdges(const Program &Prog, UseIndex &Uses,
                      DependencyRecorder &Dependencies,
                      ProgramPoint CreationPoint, const LinkedFunction &Callee,
                      bool FollowsStores, std::vector<CallEdge> &Edges) {
  CallableFlowAnalysis(Prog, Uses, Dependencies, Callee, FollowsStores, Edges)
      .run(CreationPoint);
}

const LinkedFunction *findInvokedLambda(const Program &Prog, UseIndex &Uses,
                                        ProgramPoint Point) {
  const LinkedFunction &Function = *Point.Function;
  SmallVector<ir::FunctionId, 1> Callables;
  SmallSetVector<ir::VariableId, 4> Variables;
  if (const ir::AccessPath &Callee =
          Point.getInstruction().get<ir::InvokeInst>().Callee)
    Variables.insert(Callee.Root);
  for (size_t Index = 0; Index != Variables.size(); ++Index) {
    if (Variables[Index] < Function.Body.getFirstLocal())
      return nullptr;
    for (const auto [Write, Operand] :
         findVariableWrites(Uses, Function, Variables[Index])) {
      const ir::Instruction &Inst = Write.getInstruction();
      if (Inst.is<ir::CallInst, ir::InvokeInst, ir::SwapInst>())
        return nullptr;
      if (Operand != &Inst.getPrimaryOperand() || Inst.isCapture())
        continue;
      if (Inst.is<ir::CallableInst>())
        Callables.push_back(Inst.getReferencedFunction());
      else if (Inst.is<ir::CopyInst, ir::MoveInst, ir::BindInst,
                       ir::AddressOfInst>() &&
               Inst.getSourceOperand(0))
        Variables.insert(Inst.getSourceOperand(0).Root);
    }
  }
  const LinkedFunction *Callee =
      Callables.size() == 1 ? Prog.resolveFunction(Callables.front(), Function)
                            : nullptr;
  return Callee && Callee->Body.Kind == ir::FunctionKind::Lambda ? Callee
                                                                 : nullptr;
}

} // namespace spanner_tidy
