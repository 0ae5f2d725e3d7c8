//===--- AttemptCounters.cpp - Counters of attempts -----------------------===//

#include "checks/analysis/AttemptCounters.h"
#include "checks/analysis/DataFlow.h"
#include "checks/analysis/PathQueries.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns true if each call of its function reaches \p Point, unless it fails
/// before its first statement.
static bool runsInEveryCall(const Program &Prog,
                            SideEffectAnalysis &SideEffects,
                            ProgramPoint Point) {
  const ir::Function &Body = Point.Function->Body;
  const uint32_t BlockIndex = Prog.getBlockIndex(Point);
  if (BlockIndex == 0)
    return true;
  BitVector FollowsStatement(Body.Blocks.size());
  for (const uint32_t Index : seq(Point.Index))
    if (const ProgramPoint Earlier{Point.Function, Index};
        SideEffects.findEffectAt(Earlier, SideEffect::Query))
      FollowsStatement |=
          findReachableBlocks(Body, Prog.getBlockIndex(Earlier),
                              [](uint32_t, uint32_t) { return true; });
  const BitVector Bypasses = findReachableBlocks(
      Body, 0, [&](uint32_t, uint32_t Target) { return Target != BlockIndex; });
  return all_of(Bypasses.set_bits(), [&](uint32_t Bypass) {
    const ReturnKind Kind = classifyReturn(Body, Bypass);
    return Kind == ReturnKind::None ||
           (Kind == ReturnKind::Failure && !FollowsStatement[Bypass]);
  });
}

bool countsAttempts(const Program &Prog, BranchConditions &Conditions,
                    SideEffectAnalysis &SideEffects, const CallTrace *Trace) {
  const auto *Step = Trace->Endpoint.getInstruction().getIf<ir::AppendInst>();
  if (!Step || !Step->IsUnitStep)
    return false;
  if (Conditions.isControlledBy(Trace, BranchCondition::Failure))
    return true;
  for (; Trace; Trace = Trace->CalleeTrace)
    if (const ProgramPoint Point = Trace->CallSite;
        Prog.getLoopFor(Point) || Point.getInstruction().is<ir::RepeatInst>() ||
        !runsInEveryCall(Prog, SideEffects, Point))
      return false;
  return true;
}

namespace {

/// Follows the value of a counter into callees and back to callers.
class CounterFlow {
public:
  CounterFlow(const Program &Prog, DependencyRecorder &Dependencies)
      : Prog(Prog), Dependencies(Dependencies) {}

  /// Returns the flow in the first function of \p Trace.
  DataFlow followTrace(const CallTrace *Trace);

  bool ReachesStatement = false;

private:
  void followFunction(const LinkedFunction &Function, DataFlow &Flow);
  void followCall(ProgramPoint Call, DataFlow &Flow);

  const Program &Prog;
  DependencyRecorder &Dependencies;
  DataFlow::MemberSet Members;
  unsigned CallDepth = 0;
  /// Bounds the search, which repeats a callee for each of its calls.
  unsigned RemainingCalls = 1000;
};

} // namespace

static ArrayRef<ir::AccessPath> getCallArguments(const ir::Instruction &Inst) {
  if (const auto *Call = Inst.getIf<ir::CallInst>())
    return Call->Arguments;
  if (const auto *Invoke = Inst.getIf<ir::InvokeInst>())
    return Invoke->Arguments;
  return {};
}

/// Taints the result and the arguments of \p Call that \p Callee has tainted.
static void returnTaint(const LinkedFunction &Callee,
                        const DataFlow &CalleeFlow, ProgramPoint Call,
                        DataFlow &Flow) {
  const ir::Instruction &Inst = Call.getInstruction();
  if (Inst.is<ir::CallInst, ir::InvokeInst>() &&
      CalleeFlow.isTainted(ir::AccessPath(ir::ResultVariable)))
    Flow.addTaint(Inst.getPrimaryOperand());
  for (const auto [Index, Argument] :
       enumerate(getCallArguments(Inst).take_front(Callee.Body.ParameterCount)))
    if (CalleeFlow.isTainted(ir::AccessPath(ir::getParameterVariable(Index))))
      Flow.addTaint(Argument);
}

void CounterFlow::followCall(ProgramPoint Call, DataFlow &Flow) {
  constexpr unsigned MaxDepth = 4;
  const auto &Inst = Call.getInstruction().get<ir::CallInst>();
  if (!Inst.IsUserCode || Inst.IsNoEscape)
    return Flow.propagateThroughCall(Call);
  // Another method may read a counter that is a member.
  if (Inst.IsRetrySafe || CallDepth == MaxDepth ||
      (!Flow.hasTaintedSource(Call.getInstruction()) &&
       Inst.Object.Root != ir::ThisVariable))
    return;
  Dependencies.requestDefinition(Inst.Callee);
  for (const LinkedFunction *Callee : Prog.getCallTargets(Call)) {
    if (RemainingCalls == 0)
      return;
    --RemainingCalls;
    DataFlow CalleeFlow(*Callee, Members);
    if (Flow.isTainted(Inst.Object))
      CalleeFlow.addTaint(ir::AccessPath(ir::ThisVariable));
    for (const auto [Index, Argument] : enumerate(
             ArrayRef(Inst.Arguments).take_front(Callee->Body.ParameterCount)))
      if (Flow.isTainted(Argument))
        CalleeFlow.addTaint(ir::AccessPath(ir::getParameterVariable(Index)));
    ++CallDepth;
    followFunction(*Callee, CalleeFlow);
    --CallDepth;
    returnTaint(*Callee, CalleeFlow, Call, Flow);
  }
}

void CounterFlow::followFunction(const LinkedFunction &Function,
                                 DataFlow &Flow) {
  Flow.propagate([&](ProgramPoint Call) { followCall(Call, Flow); });
  for (const ir::Instruction &Inst : Function.Body.Instructions)
    if (const auto *Query = Inst.getIf<ir::QueryInst>())
      for (const ir::AccessPath &Contents : Query->Contents)
        ReachesStatement |= Flow.isTainted(Contents);
}

DataFlow CounterFlow::followTrace(const CallTrace *Trace) {
  const ProgramPoint Point = Trace->CallSite;
  DataFlow Flow(*Point.Function, Members);
  if (const CallTrace *CalleeTrace = Trace->CalleeTrace)
    returnTaint(*CalleeTrace->CallSite.Function, followTrace(CalleeTrace),
                Point, Flow);
  else
    Flow.addTaint(Point.getInstruction().getPrimaryOperand());
  followFunction(*Point.Function, Flow);
  return Flow;
}

bool flowsIntoRequest(const Program &Prog, DependencyRecorder &Dependencies,
                      const CallTrace *Trace) {
  CounterFlow Counter(Prog, Dependencies);
  // The callback returns the mutations to commit.
  const bool ReachesMutation =
      Counter.followTrace(Trace).isTainted(ir::AccessPath(ir::ResultVariable));
  return ReachesMutation || Counter.ReachesStatement;
}

} // namespace spanner_tidy
