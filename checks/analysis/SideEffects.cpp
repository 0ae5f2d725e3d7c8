//===--- SideEffects.cpp - Transitive side effects of calls ---------------===//
//
// The solver is a depth-first search with an explicit stack. When the search
// reaches a function that is already on the stack, it provisionally assumes
// that the function lacks the effect, and records the dependent callers. If the
// effect is later found in the function, those callers are searched again.
// A trace that was found is never revised, so each strongly connected component
// of the call graph reaches a fixed point before any caller outside it
// continues.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/SideEffects.h"
#include "checks/analysis/CallableFlow.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"
#include <cassert>
#include <optional>
#include <vector>

using namespace llvm;

namespace spanner_tidy {

/// Answers one query, and every goal that it depends on.
class SideEffectAnalysis::Solver {
public:
  explicit Solver(SideEffectAnalysis &Analysis)
      : Analysis(Analysis), Prog(Analysis.Prog) {}

  const CallTrace *solveInstruction(ProgramPoint Point, SideEffect Effect);
  const CallTrace *solveGoal(Goal RootGoal);

private:
  /// The resumable search for an effect of one instruction.
  struct InstructionSearch {
    ProgramPoint Point;
    /// The effect that is searched for in the targets of a call.
    SideEffect CalleeEffect;
    SmallVector<const LinkedFunction *, 2> Targets;
    size_t NextTarget = 0;
    /// The trace from Point, if one has been found.
    const CallTrace *Trace = nullptr;
  };

  /// The resumable search for an effect of one function.
  struct FunctionSearch {
    Goal TheGoal;
    uint32_t NextIndex = 0;
    std::optional<InstructionSearch> Current;
    /// The try blocks in which an exception is thrown and caught.
    SmallVector<const ir::TryBlock *, 2> CatchingTryBlocks;
    /// The search has relied on a solution that is not final.
    bool IsProvisional = false;
  };

  bool awaitsOpaqueTask(ProgramPoint Point, ir::FunctionId Task) const;
  bool hasDirectEffect(ProgramPoint Point, SideEffect Effect) const;
  InstructionSearch beginSearch(ProgramPoint Point, SideEffect Effect);
  std::optional<Goal> resumeSearch(InstructionSearch &Search,
                                   FunctionSearch *Caller);
  bool reachesCaller(FunctionSearch &Search, const CallTrace &Trace);
  void pushGoal(Goal NewGoal);
  void stepSearch();
  void finishSearch(const CallTrace *Trace);

  SideEffectAnalysis &Analysis;
  const Program &Prog;
  std::vector<FunctionSearch> Stack;
  /// For each goal that is not final, the goals that assumed it has no trace.
  DenseMap<Goal, SmallSetVector<Goal, 2>> Dependents;
  /// The goals whose search ended without a trace, but may be repeated.
  std::vector<Goal> ProvisionalGoals;
};

/// Returns true if the last call of \p Task before \p Point has no body in the
/// program. In a part of a program, another file may define it.
bool SideEffectAnalysis::Solver::awaitsOpaqueTask(ProgramPoint Point,
                                                  ir::FunctionId Task) const {
  while (Analysis.IsWholeProgram && Point.Index-- != 0)
    if (const auto *Call = Point.getInstruction().getIf<ir::CallInst>();
        Call && Call->Callee == Task) {
      Analysis.Dependencies.requestDefinition(Task);
      return !Call->IsRetrySafe && Prog.getCallTargets(Point).empty();
    }
  return false;
}

bool SideEffectAnalysis::Solver::hasDirectEffect(ProgramPoint Point,
                                                 SideEffect Effect) const {
  const ir::Instruction &Inst = Point.getInstruction();
  switch (Effect) {
  case SideEffect::Throw:
    return Inst.is<ir::ThrowInst>();
  case SideEffect::Block: {
    const auto *Wait = Inst.getIf<ir::WaitInst>();
    return Wait && (!Wait->Task || awaitsOpaqueTask(Point, Wait->Task));
  }
  case SideEffect::Query:
    return Inst.is<ir::QueryInst>() && !Inst.isRollback();
  case SideEffect::QueryInLoop:
    return Inst.is<ir::QueryInst>() && Prog.getLoopFor(Point);
  case SideEffect::RunUntilShutdown: {
    const Loop *EnclosingLoop = Prog.getLoopFor(Point);
    return Inst.is<ir::ListenInst>() ||
           (EnclosingLoop && EnclosingLoop->RunsUntilShutdown);
  }
  case SideEffect::StopIterator:
    return Inst.is<ir::ReleaseInst>() &&
           Inst.getResourceKind() == ir::ResourceKind::Iterator;
  }
  std::unreachable();
}

SideEffectAnalysis::Solver::InstructionSearch
SideEffectAnalysis::Solver::beginSearch(ProgramPoint Point, SideEffect Effect) {
  InstructionSearch Search{.Point = Point, .CalleeEffect = Effect};
  if (hasDirectEffect(Point, Effect)) {
    Search.Trace = Prog.getCallTrace(Point);
    return Search;
  }
  if (Point.getInstruction().is<ir::InvokeInst>() &&
      (Effect == SideEffect::Block || Effect == SideEffect::Query))
    if (const LinkedFunction *Lambda =
            findInvokedLambda(Prog, Analysis.Uses, Point))
      Search.Targets.push_back(Lambda);
  const auto *Call = Point.getInstruction().getIf<ir::CallInst>();
  if (!Call || Call->IsRetrySafe)
    return Search;
  // A function that sends a statement is relevant, so it is already parsed.
  if (Effect != SideEffect::Query && Effect != SideEffect::QueryInLoop)
    Analysis.Dependencies.requestDefinition(Call->Callee);
  Search.Targets = Prog.getCallTargets(Point);
  if (Effect == SideEffect::StopIterator && Search.Targets.empty() &&
      Call->IsUserCode)
    Search.Trace = Prog.getCallTrace(Point);
  if (Effect == SideEffect::QueryInLoop && Prog.getLoopFor(Point))
    Search.CalleeEffect = SideEffect::Query;
  return Search;
}

/// Examines the remaining targets of \p Search, on behalf of \p Caller if that
/// is not null.
/// \returns a goal that must be solved before resuming, or nothing at the end.
std::optional<SideEffectAnalysis::Goal>
SideEffectAnalysis::Solver::resumeSearch(InstructionSearch &Search,
                                         FunctionSearch *Caller) {
  // A virtual call throws or blocks only if every target does, since a single
  // override may belong to a mock.
  const bool RequiresAllTargets = Search.CalleeEffect == SideEffect::Throw ||
                                  Search.CalleeEffect == SideEffect::Block;
  for (; Search.NextTarget != Search.Targets.size(); ++Search.NextTarget) {
    const Goal CalleeGoal(Search.Targets[Search.NextTarget],
                          Search.CalleeEffect);
    const auto Entry = Analysis.Solutions.find(CalleeGoal);
    if (Entry == Analysis.Solutions.end())
      return CalleeGoal;
    const Solution Callee = Entry->second;
    if (!Callee.IsFinal) {
      assert(Caller && "every solution is final while the stack is empty");
      Caller->IsProvisional = true;
      Dependents[CalleeGoal].insert(Caller->TheGoal);
    }
    if (!Callee.Trace && RequiresAllTargets) {
      Search.Trace = nullptr;
      break;
    }
    if (Callee.Trace && !Search.Trace)
      Search.Trace = Prog.getCallTrace(Search.Point, Callee.Trace);
  }
  return std::nullopt;
}

/// Returns true if the effect that \p Trace leads to is an effect of the whole
/// function of \p Search.
bool SideEffectAnalysis::Solver::reachesCaller(FunctionSearch &Search,
                                               const CallTrace &Trace) {
  const auto [Function, Effect] = Search.TheGoal;
  const ProgramPoint Point = Trace.CallSite;
  if (Effect == SideEffect::Query)
    return !Analysis.Conditions.isControlledBy(
        Point, RunsAtMostOnceMask | BranchCondition::KeyedInit |
                   BranchCondition::CountThreshold);
  if (Effect != SideEffect::Throw)
    return true;

  // A catch clause is assumed to run only if a known exception reaches it.
  const auto IsInDeadHandler = [&](const ir::TryBlock &Try) {
    return !Try.CatchTypes.empty() &&
           !is_contained(Search.CatchingTryBlocks, &Try) &&
           Prog.getDominatorTree(*Point.Function)
               .dominates(Try.DispatchBlock, Prog.getBlockIndex(Point));
  };
  if (any_of(Function->Body.TryBlocks, IsInDeadHandler))
    return false;
  const ir::ExceptionHandler Handler = Function->Body.findExceptionHandler(
      Point.getInstruction().TryIndex,
      Trace.Endpoint.getInstruction().get<ir::ThrowInst>());
  if (Handler.Try && !is_contained(Search.CatchingTryBlocks, Handler.Try))
    Search.CatchingTryBlocks.push_back(Handler.Try);
  return !Handler.Try;
}

void SideEffectAnalysis::Solver::pushGoal(Goal NewGoal) {
  const auto [Function, Effect] = NewGoal;
  const bool IsImpossible =
      Effect == SideEffect::Throw && Function->Body.IsNoexcept;
  Analysis.Solutions[NewGoal] = {.IsFinal = IsImpossible};
  if (!IsImpossible)
    Stack.push_back({.TheGoal = NewGoal});
}

/// Continues the search on top of the stack, until it ends or needs a callee.
void SideEffectAnalysis::Solver::stepSearch() {
  FunctionSearch &Search = Stack.back();
  const auto [Function, Effect] = Search.TheGoal;
  // A goal can be scheduled for repetition by several of its callees.
  if (Analysis.Solutions.lookup(Search.TheGoal).Trace)
    return Stack.pop_back();

  for (; Search.NextIndex != Function->Body.Instructions.size();
       ++Search.NextIndex) {
    if (!Search.Current)
      Search.Current = beginSearch({Function, Search.NextIndex}, Effect);
    if (const std::optional<Goal> CalleeGoal =
            resumeSearch(*Search.Current, &Search))
      return pushGoal(*CalleeGoal);
    const CallTrace *Trace = Search.Current->Trace;
    Search.Current.reset();
    if (Trace && reachesCaller(Search, *Trace))
      return finishSearch(Trace);
  }
  finishSearch(nullptr);
}

/// Ends the search on top of the stack with the result \p Trace.
void SideEffectAnalysis::Solver::finishSearch(const CallTrace *Trace) {
  const Goal FinishedGoal = Stack.back().TheGoal;
  const bool IsFinal = Trace || !Stack.back().IsProvisional;
  Stack.pop_back();
  Analysis.Solutions[FinishedGoal] = {Trace, IsFinal};
  if (!IsFinal)
    ProvisionalGoals.push_back(FinishedGoal);
  if (!Trace)
    return;
  if (const auto Entry = Dependents.find(FinishedGoal);
      Entry != Dependents.end())
    for (const Goal &Dependent : Entry->second)
      Stack.push_back({.TheGoal = Dependent});
}

const CallTrace *SideEffectAnalysis::Solver::solveGoal(Goal RootGoal) {
  pushGoal(RootGoal);
  while (!Stack.empty())
    stepSearch();
  for (const Goal &ProvisionalGoal : ProvisionalGoals)
    Analysis.Solutions[ProvisionalGoal].IsFinal = true;
  ProvisionalGoals.clear();
  Dependents.clear();
  return Analysis.Solutions.lookup(RootGoal).Trace;
}

const CallTrace *
SideEffectAnalysis::Solver::solveInstruction(ProgramPoint Point,
                                             SideEffect Effect) {
  InstructionSearch Search = beginSearch(Point, Effect);
  while (const std::optional<Goal> CalleeGoal =
             resumeSearch(Search, /*Caller=*/nullptr))
    solveGoal(*CalleeGoal);
  return Search.Trace;
}

const CallTrace *SideEffectAnalysis::findEffectAt(ProgramPoint Point,
                                                  SideEffect Effect) {
  return Solver(*this).solveInstruction(Point, Effect);
}

const CallTrace *
SideEffectAnalysis::findEffectIn(const LinkedFunction &Function,
                                 SideEffect Effect) {
  const Goal RootGoal(&Function, Effect);
  if (const auto Entry = Solutions.find(RootGoal); Entry != Solutions.end())
    return Entry->second.Trace;
  return Solver(*this).solveGoal(RootGoal);
}

} // namespace spanner_tidy
